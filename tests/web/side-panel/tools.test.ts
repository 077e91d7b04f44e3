import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { audit, button, openWeb, test } from '../../rig/browser.ts';
import { fromHeader } from '../../rig/navigation.ts';
import { openProject } from './helpers.ts';

const DEV_SERVER = `http.createServer((request, response) => {
  response.writeHead(200, { 'content-type': 'text/html', ...(request.url === '/private' && { 'x-frame-options': 'DENY' }) });
  response.end('<!doctype html><title>App</title><input aria-label="Kept">');
}).listen(0, '127.0.0.1', function () { console.log('port', this.address().port) })`;

test("the browser panel offers a pane's port, keeps its page, and is kept apart from the credential", async () => {
  const { page, paddock } = await openProject();
  const pane = await paddock.json('new', '--name', 'web', '--', 'node', '-e', DEV_SERVER);
  await paddock.waitForText(pane, 'port');
  const [port] = /\d+/.exec(await paddock.read(pane));
  await fromHeader(page, 'Browser');
  await button(page, `${port} web`).click();
  const field = page.frameLocator('iframe').getByLabel('Kept');
  await field.fill('still here');
  await audit(page, 'browser');
  const reach = () => {
    try {
      return parent.localStorage.length;
    } catch {
      return [localStorage.length, document.cookie];
    }
  };
  expect(await field.evaluate(reach)).toEqual([0, '']);

  const widthNow = async () => (await page.locator('.side-panel').boundingBox()).width;
  const width = await widthNow();
  await page.getByRole('separator', { name: 'Width of the side panel' }).press('ArrowLeft');
  expect(await widthNow()).toBeGreaterThan(width);

  const other = await paddock.json('new', '--cwd', paddock.home, '--name', 'elsewhere');
  for (const { name } of [other, pane]) await page.locator('.pane-row', { hasText: name }).click();
  for (const tool of ['Notes', 'Browser']) await fromHeader(page, tool);
  expect(await field.inputValue()).toBe('still here');

  const tab = page.context().waitForEvent('page');
  await page.getByLabel('Address').fill(`${port}/private`);
  await page.getByLabel('Address').press('Enter');
  await (await tab).waitForURL(`http://127.0.0.1:${port}/private`);
});

test('notes follow another window, and two that write at once lose and repeat nothing', async () => {
  const { page, paddock } = await openProject();
  const second = await openWeb(paddock);
  const notesIn = (window) => window.getByLabel('Notes on project');
  for (const window of [page, second]) {
    await fromHeader(window, 'Notes');
    await notesIn(window).click();
  }
  await page.keyboard.type('shared\n');
  await expect.poll(() => notesIn(second).inputValue()).toBe('shared\n');
  await audit(page, 'notes');
  await Promise.all([page.keyboard.insertText('from one\n'), second.keyboard.insertText('from two\n')]);
  const linesIn = (window) => async () => (await notesIn(window).inputValue()).trim().split('\n').sort();
  for (const window of [page, second]) await expect.poll(linesIn(window)).toEqual(['from one', 'from two', 'shared']);

  await page.keyboard.press('Control+Home');
  await second.keyboard.press('Control+End');
  await second.keyboard.insertText('last');
  await expect.poll(linesIn(page)).toContain('last');
  await page.keyboard.insertText('still ');
  await expect.poll(() => notesIn(second).inputValue()).toMatch(/^still .*last$/s);
  await page.reload();
  await expect.poll(() => notesIn(page).inputValue()).toBe(await notesIn(second).inputValue());
});

test("a repository's recipe is shown before it runs, and panes can be saved as one", async () => {
  const { page, paddock, at } = await openProject({
    'paddock.toml': '[recipes.dev]\npanes = [{ command = "touch ran; cat" }, {}]\n',
  });
  const choose = async (name) => {
    await fromHeader(page, 'Recipes');
    await page.getByRole('option', { name }).click();
  };
  await choose('Run dev');
  await page.getByRole('dialog').getByText('touch ran; cat').waitFor();
  expect(await paddock.json('ls')).toEqual([]);
  await button(page, 'Trust and run').click();
  await expect.poll(() => existsSync(at('ran'))).toBe(true);
  await expect.poll(() => page.locator('.pane-row').count()).toBe(2);

  await choose('Save these panes');
  await page.getByLabel('Name', { exact: true }).fill('mine');
  await button(page, 'Save').click();
  await expect
    .poll(() => paddock.json('recipe', 'ls'))
    .toMatchObject([{ name: 'mine', panes: [{ command: 'touch ran; cat' }, {}] }, { name: 'dev' }]);
  expect(await paddock.json('recipe', 'run', 'mine')).toHaveLength(2);
});

test("settings are saved beside the user's comments, and a bad value is explained", async () => {
  const { page, paddock } = await openProject({}, { config: '# Mine.\n[notifications]\nsound = false # at work\n' });
  const saved = () => readFileSync(join(paddock.data, 'config.toml'), 'utf8');
  await page.keyboard.press('Control+Shift+Comma');
  await page.getByLabel('Sound', { exact: true }).click();
  await page.getByLabel('Theme').selectOption('light');
  await page.getByLabel('Terminal font size').fill('400');
  await page.keyboard.press('Enter');
  await page.getByRole('alert').getByText('font_size').waitFor();
  await audit(page, 'settings');

  await button(page.getByRole('dialog'), 'Codex').click();
  await page.getByLabel('Favourite models').fill('one, two');
  await audit(page, 'settings-agent');
  await page.keyboard.press('Escape');
  await expect
    .poll(saved)
    .toBe(
      '# Mine.\n[notifications]\nsound = true # at work\n\n[appearance]\ntheme = "light"\n\n[agents.codex]\nfavourite_models = ["one", "two"]\n',
    );
});
