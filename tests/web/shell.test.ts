import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { button, openWeb, paneOn, runCommand, test, watchPanes } from '../rig/browser.ts';
import { createInstance } from '../rig/instance.ts';
import { fillNew, fromHeader, setFields } from '../rig/navigation.ts';
import { installStandIns } from '../rig/web-agents.ts';

test('the palette reaches panes, workspaces and commands, and none of its keys reach a program', async () => {
  const paddock = createInstance();
  const near = await paddock.recorder('', '--name', 'near');
  const far = await paddock.recorder('', '--name', 'far', '--cwd', paddock.home);
  const page = await openWeb(paddock);
  await paneOn(page, near).click();
  await page.keyboard.press('Control+Shift+/');
  await page.getByRole('dialog').getByText('Ctrl+Shift+K').waitFor();
  await page.keyboard.press('Escape');
  await paneOn(page, near).inControl();

  await page.keyboard.press('Control+Shift+K');
  await page.keyboard.type('far\n');
  await paneOn(page, far).inControl();
  await page.keyboard.type('f');
  await runCommand(page, 'project');
  await paneOn(page, near).inControl();
  await page.keyboard.type('n');
  await expect.poll(() => [near.received(), far.received()]).toEqual(['n', 'f']);

  await runCommand(page, 'light theme');
  await expect
    .poll(() => page.evaluate(() => getComputedStyle(document.body).backgroundColor))
    .toBe('rgb(252, 252, 251)');
  await page.keyboard.press('Control+Shift+\\');
  await button(page.locator('.rail'), 'far').click();
  await paneOn(page, far).inControl();
  const { cols } = await paddock.pane(far);
  await (await paddock.client()).api.settings.set({ key: ['appearance', 'font_size'], value: 26 });
  await expect.poll(async () => (await paddock.pane(far)).cols).toBeLessThan(0.6 * cols);
  expect(readFileSync(join(paddock.data, 'config.toml'), 'utf8')).toContain('navigation = "rail"');
});

test('the folder picker browses by keyboard, starts nothing, and remembers', async () => {
  const paddock = createInstance();
  mkdirSync(join(paddock.home, 'code', 'api'), { recursive: true });
  const page = await openWeb(paddock);
  await runCommand(page, 'open a workspace');
  await page.keyboard.type('~/co');
  for (const folder of ['code', 'api']) {
    await expect.poll(() => page.locator('.suggestion').allTextContents()).toEqual([folder, 'Up one folder']);
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
  }
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'api', level: 1 }).waitFor();
  expect(await paddock.json('ls')).toEqual([]);

  await button(page, 'Close api').click();
  await button(page, 'Open a workspace').click();
  await page.getByRole('dialog').getByRole('button', { name: /^api/ }).click();
  await page.getByRole('heading', { name: 'api', level: 1 }).waitFor();
});

test('launchers offer visible agents, favourite models, a typed id and a first prompt, as each agent allows', async () => {
  const config =
    '[agents.claude]\nfavourite_models = ["opus", "sonnet"]\n[agents.codex]\nvisible = false\n[agents.mine]\nname = "Mine"\ncommand = "mine"';
  const paddock = createInstance({ config });
  installStandIns(paddock, ['claude', 'codex', 'mine']);
  const panes = await watchPanes(paddock);
  const page = await openWeb(paddock);
  await expect
    .poll(() => page.locator('header .launchers .button').allTextContents())
    .toEqual(['Claude Code', 'Shell']);

  const form = await fillNew(page, { Agent: 'Mine' });
  await form.getByText('not in a git repository').waitFor();
  expect(await form.getByLabel('Model').count()).toBe(0);
  await setFields(form, { Agent: 'Claude Code', Model: 'sonnet-next', Prompt: 'say hello' });
  expect(await form.locator('datalist option').evaluateAll((all) => all.slice(0, 2).map(({ value }) => value))).toEqual(
    ['opus', 'sonnet'],
  );
  await page.keyboard.press('Enter');
  await expect.poll(() => panes.all().length).toBe(1);
  await paneOn(page, panes.all()[0]).inControl();
  await expect
    .poll(() => paddock.read(panes.all()[0]).then((text) => text.replaceAll('\n', '')))
    .toMatch(/sonnet-next.*say hello/);

  await button(page.locator('header'), 'Launch Shell').dblclick();
  await expect.poll(() => panes.all().length).toBeGreaterThan(1);
  await fromHeader(page, 'Launch Mine');
  await expect.poll(() => panes.all().map(({ agent }) => agent)).toEqual(['claude', null, 'mine']);
  expect(await page.locator('header button').count()).toBeLessThanOrEqual(8);
});

test("a shell's footer follows it, and it closes without asking only at its prompt", async () => {
  const paddock = createInstance();
  execFileSync('git', ['init', '-q', '-b', 'topic', join(paddock.project, 'inner')], { env: paddock.env });
  const shell = await paddock.json('new', '--name', 'ada');
  const page = await openWeb(paddock);
  const pane = paneOn(page, shell);
  const footer = () => pane.region.locator('dl > :not([title^="Memory"]) dd').allTextContents();
  await pane.click();
  await expect.poll(footer).toEqual([expect.stringMatching(/project$/), '–', expect.stringMatching(/sh$/)]);
  await pane.run('cd inner; sleep 600');
  await expect.poll(footer).toEqual([expect.stringMatching(/inner$/), 'topic', 'sleep']);

  await page.getByTitle('Close ada').click();
  await button(page, 'Cancel').click();
  await pane.click();
  await page.keyboard.press('Control+c');
  await expect.poll(footer).toContainEqual(expect.stringMatching(/sh$/));
  await page.getByTitle('Close ada').click();
  await page.getByText('No panes yet').waitFor();
});

test('a pasted image and a dropped file become private files whose paths are typed, not submitted', async () => {
  const paddock = createInstance();
  const recorder = await paddock.recorder();
  const page = await openWeb(paddock);
  const pane = paneOn(page, recorder);
  const give = (how, name, size = 0) =>
    pane.region.locator('textarea').evaluate(
      (target, [how, name, size]) => {
        const data = new DataTransfer();
        data.items.add(new File([`bytes of ${name}`, new Uint8Array(size)], name));
        const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
        target.dispatchEvent(how === 'paste' ? new ClipboardEvent(how, options) : new DragEvent(how, options));
      },
      [how, name, size],
    );
  await pane.shows('ready');
  await give('drop', 'notes.txt');
  await expect.poll(recorder.received).toMatch(/notes\.txt $/);
  await give('drop', 'film.mov', 17 * 2 ** 20);
  await page.getByText('film.mov is over the upload limit').waitFor();
  await give('paste', 'image.png');
  await expect.poll(recorder.received).toMatch(/^\S+ \S+image\.png $/);
  expect(
    recorder
      .received()
      .trim()
      .split(' ')
      .map((path) => readFileSync(path, 'utf8')),
  ).toEqual(['bytes of notes.txt', 'bytes of image.png']);
});

test('a path with a line is a link, also after wide characters', async () => {
  const paddock = createInstance();
  writeFileSync(join(paddock.project, 'retry.ts'), 'first\nsecond line of the file\n');
  const printer = await paddock.script('echo "世界世界世界 retry.ts:2"; sleep 600');
  const page = await openWeb(paddock);
  const pane = paneOn(page, printer);
  await pane.shows('retry.ts:2');
  await page.mouse.move(...(await pane.cell(22, 0)));
  await expect.poll(() => pane.region.locator('.xterm').getAttribute('title')).toBe('retry.ts:2\nCtrl-click to open');
  await page.keyboard.down('Control');
  await page.mouse.click(...(await pane.cell(22, 0)));
  await page.getByText('second line of the file').waitFor();
});

test('the page has a manifest that Chromium accepts, with icons that load', async () => {
  const page = await openWeb(createInstance());
  const { errors, data } = await (await page.context().newCDPSession(page)).send('Page.getAppManifest');
  const { display, icons } = JSON.parse(data);
  expect([errors, display]).toEqual([[], 'standalone']);
  const widthOf = async (src) => (await createImageBitmap(await (await fetch(src)).blob())).width;
  expect(await Promise.all(icons.map(({ src }) => page.evaluate(widthOf, src)))).toEqual([192, 512]);
});
