import { expect } from 'vitest';
import { audit, button, paneOn, runCommand, test } from '../../rig/browser.ts';
import { fromHeader } from '../../rig/navigation.ts';
import { openProject } from './helpers.ts';

const LINES = Array.from({ length: 32 }, (_, index) => `line ${index + 1}`);
const fileWith = (changed) => LINES.map((line, index) => `${changed[index + 1] ?? line}\r\n`).join('');
const editorIn = (page) => page.getByRole('textbox', { name: 'a.txt', exact: true });

async function choose(page) {
  await page.keyboard.press('Control+Shift+O');
  await page.getByRole('combobox').fill('a.txt:2');
  await page.getByRole('option', { name: /a\.txt/ }).click();
}

async function open(page) {
  await choose(page);
  await editorIn(page).and(page.locator(':focus')).waitFor();
}

test("edits merge with an agent's, undo stays in place, and only an overlap asks", async () => {
  const { page, read, write } = await openProject({ 'a.txt': fileWith({}) });
  const saved = async (changed) => {
    await editorIn(page).press('Control+s');
    await expect.poll(() => read('a.txt')).toBe(fileWith(changed));
  };
  await open(page);
  await page.keyboard.type('my ');
  write('a.txt', fileWith({ 30: 'agent' }));
  await saved({ 2: 'my line 2', 30: 'agent' });

  write('a.txt', fileWith({ 1: 'first', 2: 'my line 2', 30: 'last' }));
  await editorIn(page).getByText('first').waitFor();
  await page.keyboard.press('Control+z');
  await saved({ 1: 'first', 30: 'last' });

  await page.keyboard.type('mine ');
  for (const key of [...Array(7).fill('ArrowDown'), 'Home']) await page.keyboard.press(key);
  await page.keyboard.type('mine ');
  const theirs = { 1: 'first', 2: 'their 2', 9: 'their 9', 20: 'their 20', 30: 'last' };
  write('a.txt', fileWith(theirs));
  await page.getByText('the same lines in 2 places').waitFor();
  await page.keyboard.press('Control+s');
  await audit(page, 'files-overlap');
  await page.keyboard.press('Control+End');
  await page.keyboard.type('end');

  page.on('dialog', (dialog) => dialog.accept());
  await page.reload();
  await button(page, 'Use theirs').last().click();
  expect(read('a.txt')).toBe(fileWith(theirs));
  await button(page, 'Keep mine').first().click();
  await page.keyboard.press('Control+s');
  await expect.poll(() => read('a.txt')).toBe(`${fileWith({ ...theirs, 2: 'mine line 2' })}end`);
});

test('keys that are meant for a file reach no terminal, while it loads or after a click on its buttons', async () => {
  const { paddock, page, read, write } = await openProject({ 'a.txt': fileWith({}) });
  const recorder = await paddock.recorder();
  await paneOn(page, recorder).click();
  const held = [];
  await page.route('**/assets/project-*.js', (route) => held.push(route));
  await choose(page);
  await page.keyboard.type('early\n');
  await expect.poll(() => held.length).toBe(1);
  await held[0].continue();
  await editorIn(page).and(page.locator(':focus')).waitFor();

  await page.keyboard.type('mine ');
  write('a.txt', fileWith({ 2: 'theirs' }));
  await button(page, 'Use all theirs').waitFor();
  await page.keyboard.press('Control+Home');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Control+End');
  await page.keyboard.type('kept');
  await button(page, 'Use all theirs').click();
  await button(page, 'Save').click();
  await expect.poll(() => read('a.txt')).toBe(`\r\n${fileWith({ 2: 'theirs' })}kept`);
  await page.keyboard.type('!');
  await editorIn(page).getByText('kept!').waitFor();

  await button(page, 'Close a.txt, which has unsaved edits').click();
  await button(page, 'Discard edits').click();
  await page.getByText('No file is open').waitFor();
  await page.keyboard.press('Control+z');
  await paneOn(page, recorder).click();
  await page.keyboard.type('only this');
  await expect.poll(recorder.received).toBe('only this');
});

test('unsaved edits outlast a second tab that follows the disk, closing their tab, and closing the workspace', async () => {
  const { paddock, page, read, write } = await openProject({ 'a.txt': fileWith({}) });
  await open(page);
  const second = await page.context().newPage();
  await second.goto(page.url());
  await editorIn(second).waitFor();
  await page.keyboard.type('unsaved ');
  await page.waitForFunction(() => JSON.stringify({ ...localStorage }).includes('unsaved'));
  write('a.txt', fileWith({ 9: 'agent' }));
  await editorIn(second).getByText('agent').waitFor();
  expect(await editorIn(second).textContent()).not.toContain('unsaved');

  await page.close();
  await expect.poll(() => second.evaluate(async () => (await navigator.locks.query()).held.length)).toBe(1);
  for (const _toggle of ['hide', 'show']) await fromHeader(second, 'Files');
  await editorIn(second).getByText('unsaved').waitFor();

  await runCommand(second, 'close workspace');
  await editorIn(second).waitFor({ state: 'detached' });
  await second.close();
  const { workspaces } = (await paddock.client()).api;
  await workspaces.open({ path: paddock.project });
  const third = await page.context().newPage();
  await third.goto(new URL(page.url()).origin);
  await editorIn(third).getByText('agent').waitFor();
  await editorIn(third).press('Control+s');
  await expect.poll(() => read('a.txt')).toBe(fileWith({ 2: 'unsaved line 2', 9: 'agent' }));
});
