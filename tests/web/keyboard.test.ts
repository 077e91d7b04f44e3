import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { button, openWeb, paneOn, test, watchPanes } from '../rig/browser.ts';
import { createInstance } from '../rig/instance.ts';

test('keys reach the active pane after a rename, a reload, a copy, a drag, a close and a change of workspace', async () => {
  const paddock = createInstance();
  const [other, recorder] = [await paddock.recorder(), await paddock.recorder('', '--name', 'kept')];
  const elsewhere = await paddock.recorder('', '--cwd', paddock.home);
  const shell = await paddock.json('new');
  const page = await openWeb(paddock);
  let pane = paneOn(page, recorder);
  let expected = '';
  const arrives = async (text) => {
    await page.keyboard.type(text);
    expected += text;
    await expect.poll(recorder.received).toBe(expected);
  };

  await pane.tab.getByText('kept').dblclick();
  await page.getByRole('dialog').getByLabel('Name').fill('renamed');
  await page.keyboard.press('Enter');
  await arrives('Renamed x');
  await page.keyboard.press('Backspace');
  expected += '\x7f';
  pane = paneOn(page, { name: 'renamed' });

  await page.reload();
  await pane.shows('ready');
  await arrives(' reloaded');

  await page.mouse.dblclick(...(await pane.cell(2, 0)));
  await button(page, 'Actions for renamed').click();
  await page.getByRole('menuitem', { name: 'Copy' }).click();
  await arrives(' copied');

  await pane.dragOnto(paneOn(page, other));
  await arrives(' dragged');

  await paneOn(page, shell).tab.hover();
  await page.getByTitle(`Close ${shell.name}`).click();
  await paneOn(page, shell).tab.waitFor({ state: 'detached' });
  await arrives(' closed');

  await paneOn(page, elsewhere).row.click();
  await page.keyboard.type('at once');
  await expect.poll(elsewhere.received).toBe('at once');
  await page.getByRole('navigation').getByText('project', { exact: true }).click();
  await arrives(' back');
  expect(other.received()).toBe('');
});

test('a command typed straight after a split runs whole, in the directory of the pane that was split', async () => {
  const paddock = createInstance();
  const panes = await watchPanes(paddock);
  const folder = join(paddock.project, 'deep');
  mkdirSync(folder);
  const shell = await paddock.json('new');
  const page = await openWeb(paddock);
  const pane = paneOn(page, shell);
  await pane.region.click();
  await pane.run('cd deep && echo In$((1 + 1))');
  await pane.shows('In2');

  await page.keyboard.press('Control+Shift+D');
  await pane.run('echo Whole "$PWD" > typed; echo Done$((1 + 1))');
  await expect.poll(() => panes.all().length).toBe(2);
  await paneOn(page, panes.all().at(-1)).shows('Done2');
  expect(readFileSync(join(folder, 'typed'), 'utf8')).toBe(`Whole ${folder}\n`);

  rmSync(folder, { recursive: true });
  await page.keyboard.press('Control+Shift+D');
  await expect.poll(() => panes.all()[2]?.cwd).toBe(paddock.project);
});

test('typing takes an idle pane whole, and does not go on in the next pane when its own is closed', async () => {
  const paddock = createInstance();
  const [next, closed] = [await paddock.recorder(), await paddock.recorder()];
  const { api } = await paddock.client();
  await api.panes.takeControl({ pane: closed.id, idle: true });
  // Keys that the test types follow each other without a pause, however slow the machine is.
  const page = await openWeb(paddock, undefined, (page) =>
    page.addInitScript(() => Object.defineProperty(KeyboardEvent.prototype, 'timeStamp', { value: 0 })),
  );
  await paneOn(page, closed).region.click();
  await page.keyboard.type('echo ');
  await expect.poll(closed.received).toBe('echo ');

  await api.panes.stop({ pane: closed.id });
  await paneOn(page, closed).tab.waitFor({ state: 'detached' });
  await paneOn(page, next).run('rm -rf build');
  await paneOn(page, next).click();
  await page.keyboard.type('anew');
  await expect.poll(next.received).toBe('anew');
});

test('a picture on the real clipboard is attached by the shortcut, before the keys that follow, and by the menu', async () => {
  const paddock = createInstance();
  const recorder = await paddock.recorder();
  const page = await openWeb(paddock);
  await paneOn(page, recorder).click();
  await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(4, 4);
    canvas.getContext('2d');
    await navigator.clipboard.write([new ClipboardItem({ 'image/png': await canvas.convertToBlob() })]);
  });
  const attached = () => recorder.received().match(/\/\S+?\.png/g) ?? [];
  await page.keyboard.press('Control+Shift+V');
  await page.keyboard.press('Enter');
  await expect.poll(recorder.received).toMatch(/^\S+\.png ?\r$/);
  await button(page, `Actions for ${recorder.name}`).click();
  await page.getByRole('menuitem', { name: 'Paste' }).click();
  await expect.poll(attached).toHaveLength(2);
  for (const file of attached()) expect(readFileSync(file, 'latin1')).toMatch(/^\x89PNG/);
});
