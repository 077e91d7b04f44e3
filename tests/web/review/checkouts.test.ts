import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { audit, button, killAndReload, openWeb, paneOn, runCommand, test } from '../../rig/browser.ts';
import { commit, contentOf, createRepository, git, initRepository, write } from '../../rig/git.ts';
import { createInstance } from '../../rig/instance.ts';
import { fillNew, setFields } from '../../rig/navigation.ts';
import { installStandIns } from '../../rig/web-agents.ts';
import { choose, dialogOf, openBoard, reviewOn, source } from './helpers.ts';

test("an attended task gets the project's settings only once they are trusted", async () => {
  const settings = '[worktrees]\nsetup = "touch prepared"\nports = 2\n';
  const paddock = createRepository({ 'paddock.toml': settings, '.gitignore': 'prepared\n' });
  installStandIns(paddock);
  const page = await openWeb(paddock);
  const form = dialogOf(page, 'New');
  const started = async () => {
    await button(form, 'Start').click();
    await form.waitFor({ state: 'detached' });
    const pane = (await paddock.json('ls')).at(-1);
    await paneOn(page, pane).shows('arguments');
    return pane;
  };

  await fillNew(page, { 'Runs in': 'attended', Branch: 'no good' });
  expect(await form.locator('pre').textContent()).toBe('setup = "touch prepared"\nports = 2');
  await button(form, 'Start').click();
  await form.getByText('"no good" cannot be a branch').waitFor();
  await audit(page, 'isolate');
  await setFields(form, { Branch: 'wary', Prompt: 'Fix it' });
  const wary = await started();
  await paneOn(page, wary).shows('Fix it');
  expect(existsSync(join(wary.cwd, 'prepared'))).toBe(false);

  commit(wary.cwd, { 'a.txt': 'a\n' });
  await fillNew(page, { Branch: 'trusting', Base: 'wary' });
  await form.getByLabel('Trust these settings').check();
  const trusting = await started();
  expect(['prepared', 'a.txt'].map((file) => existsSync(join(trusting.cwd, file)))).toEqual([true, true]);

  await button(page, 'Board').click();
  await page.locator('.task-open', { hasText: 'trusting' }).click();
  const entry = page.getByRole('region', { name: 'Checkout', exact: true });
  await expect.poll(() => entry.textContent()).toMatch(/level with wary.*ports \d+–\d+/);
  await choose(page, 'Actions for trusting', 'Change the base…');
  await page.getByLabel('Base', { exact: true }).fill('main');
  await page.keyboard.press('Enter');
  await entry.getByText('1 ahead of main').waitFor();
});

test('one prompt fans out, the diffs go side by side, and only a conflict with other work shows', async () => {
  const paddock = createRepository({ 'login.ts': source(12) });
  installStandIns(paddock, ['claude', 'codex']);
  const page = await openWeb(paddock);
  await page.setViewportSize({ width: 1280, height: 800 });
  const form = await fillNew(page, { Prompt: 'Fix the login', 'Runs in': 'attended', Branch: 'fix' });
  await button(form, 'Add an agent').click();
  await button(form, 'Add an agent').click();
  await setFields(form, { 'Model 3': 'opus' });
  await audit(page, 'fan-out');
  await button(form, 'Start 3 tasks').click();
  await form.waitFor({ state: 'detached' });
  await button(await fillNew(page), 'Start').waitFor();
  await button(form, 'Close').click();
  const panes = await paddock.json('ls');
  for (const [index, pane] of panes.entries()) {
    await paddock.waitForText(pane, 'Fix the login');
    write(pane.cwd, { 'login.ts': source(12, { 6: `attempt${index % 2}();` }) });
  }

  await button(page, 'Board').click();
  await page.getByText('1 uncommitted').nth(1).waitFor();
  expect(await page.getByText('would conflict').count()).toBe(0);
  write(await paddock.isolate('other'), { 'login.ts': source(12, { 6: 'attempt0();' }) });
  await page.getByText('login.ts would conflict: fix-codex and other').waitFor();
  await audit(page, 'checkouts');
  await choose(page, 'Actions for fix-codex', 'Compare');
  for (const [index, name] of ['Claude Code', 'Codex'].entries())
    await reviewOn(page.getByRole('region', { name, exact: true }).first()).shows(`attempt${index}`);
  await audit(page, 'comparison');
  expect(await page.locator('.comparison').evaluate((all) => all.scrollWidth - all.clientWidth)).toBe(0);

  await runCommand(page, 'project');
  await killAndReload(paddock, page);
  await page
    .locator('.header')
    .getByRole('button', { name: /would conflict/ })
    .waitFor();
  await audit(page, 'conflict-warning');
  expect(await page.locator('header button').count()).toBe(8);

  await page.goBack();
  await button(page.getByRole('region', { name: 'Codex', exact: true }), 'Keep this one').click();
  await button(page, 'Keep it').click();
  await page.getByText('2 alternatives went to the trash').waitFor();
  expect((await paddock.json('task', 'ls')).map(({ branch }) => branch)).toEqual(['fix-codex', 'other']);
});

test("a worktree of the user's own is listed, takes a shell, and has its tree, quick open and links", async () => {
  const paddock = createInstance();
  const page = await openBoard(paddock);
  await page.getByRole('heading', { name: 'No tasks yet' }).waitFor();
  initRepository(paddock.project, { 'src/app.ts': 'main\n' });
  await page.reload();
  await button(page, 'Review main').waitFor();
  await audit(page, 'checkouts-empty');

  const own = join(paddock.root, 'own');
  git(paddock.project, 'worktree', 'add', '-q', '-b', 'mine', own);
  commit(own, { 'src/app.ts': 'one\nmine\n', 'src/only.ts': 'only here\n' });
  commit(paddock.project, { 'src/app.ts': 'moved on\n' });
  expect(() => git(own, 'merge', 'main')).toThrow();
  await expect
    .poll(() => page.getByRole('listitem', { name: 'mine' }).locator('.standing span').allTextContents())
    .toEqual(['merge in progress', '1 ahead, 1 behind main', '1 uncommitted']);
  git(own, 'merge', '--abort');

  await choose(page, 'Launch in mine', 'Shell');
  await expect.poll(paddock.panes).toMatchObject([{ cwd: own }]);
  const pane = paneOn(page, (await paddock.json('ls'))[0]);
  await pane.inControl();
  await pane.run("clear; printf 'src/%s\\n' app.ts:2");
  await expect.poll(async () => (await pane.lines())[0]).toBe('src/app.ts:2');
  const [{ cols: wide }] = await paddock.json('ls');
  await page.keyboard.press('Control+Shift+O');
  await page.keyboard.type('only');
  await page.getByRole('option', { name: /only\.ts/ }).click();
  await page.locator('.cm-content', { hasText: 'only here' }).waitFor();
  await page.getByRole('treeitem', { name: 'only.ts' }).waitFor();

  await page.getByLabel('Checkout', { exact: true }).selectOption('main');
  await page.getByRole('treeitem', { name: 'only.ts' }).waitFor({ state: 'detached' });
  // The files have narrowed the pane. The click would resize it, and the repaint would drop the link under the pointer.
  await pane.click();
  await expect
    .poll(async () => {
      for (const column of [20, 3]) await page.mouse.move(...(await pane.cell(column, 0)));
      const [{ cols }] = await paddock.json('ls');
      return cols < wide && (await pane.region.locator('.xterm-cursor-pointer').count()) > 0;
    })
    .toBe(true);
  await page.keyboard.down('Control');
  await page.mouse.click(...(await pane.cell(3, 0)));
  await page.keyboard.up('Control');
  await page.locator('.cm-focused .cm-activeLine', { hasText: 'mine' }).waitFor();
  await page.getByRole('treeitem', { name: 'only.ts' }).waitFor();
  await audit(page, 'worktree-files');
  await page.keyboard.type('x');
  await page.keyboard.press('Control+s');
  await expect.poll(() => contentOf(own, 'src/app.ts')).toBe('one\nxmine\n');
});
