import { rmSync, truncateSync } from 'node:fs';
import { expect } from 'vitest';
import { audit, button, test } from '../../rig/browser.ts';
import { fromHeader } from '../../rig/navigation.ts';
import { openProject } from './helpers.ts';

const editorOf = (page, path) => page.getByRole('textbox', { name: path, exact: true });
const item = (page, name) => page.getByRole('treeitem', { name, exact: true });

async function openFromTree(page, ...names) {
  await fromHeader(page, 'Files');
  for (const name of names) await item(page, name).click();
}

test('a file is found by keyboard, highlighted, edited and saved with its own line ends and mark', async () => {
  const { page, read } = await openProject({ 'src/app.ts': '\ufeffconst one = 1;\r\n', 'readme.md': '' });
  await fromHeader(page, 'Files');
  await item(page, 'src').waitFor();
  await page.getByRole('tree').focus();
  for (const key of ['ArrowDown', 'ArrowRight']) await page.keyboard.press(key);
  await item(page, 'app.ts').waitFor();
  for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key);
  await page.locator('.code-keyword', { hasText: 'const' }).waitFor();
  await audit(page, 'files');

  await editorOf(page, 'src/app.ts').press('Control+End');
  await page.keyboard.type('two\n');
  await page.keyboard.press('Control+s');
  await expect.poll(() => read('src/app.ts')).toBe('\ufeffconst one = 1;\r\ntwo\r\n');
  await button(page, 'Close app.ts').click();
  await page.getByText('No file is open').waitFor();
});

test("a file follows an agent's change, and edits outlast its deletion", async () => {
  const { page, read, write, at } = await openProject({ 'a.txt': 'one' });
  await openFromTree(page, 'a.txt');
  const editor = editorOf(page, 'a.txt');
  await editor.waitFor();
  write('a.txt', 'two');
  write('new.txt', '');
  await expect.poll(() => editor.textContent()).toBe('two');
  await item(page, 'new.txt').waitFor();

  await editor.fill('mine again');
  rmSync(at('a.txt'));
  await button(page, 'Save it again').click();
  await expect.poll(() => read('a.txt')).toBe('mine again');
});

test('unsaved edits outlast a reload and a kill of the server, and closing them asks', async () => {
  const { page, paddock, read } = await openProject({ 'a.txt': 'one' });
  await openFromTree(page, 'a.txt');
  await editorOf(page, 'a.txt').fill('unsaved');
  await page.waitForFunction(() => JSON.stringify({ ...localStorage }).includes('unsaved'));
  page.on('dialog', (dialog) => dialog.accept());
  await page.reload();
  await expect.poll(() => editorOf(page, 'a.txt').textContent()).toBe('unsaved');
  await button(page, 'Close a.txt, which has unsaved edits').click();
  await button(page, 'Cancel').click();

  await paddock.kill();
  await expect
    .poll(async () => {
      await editorOf(page, 'a.txt').press('Control+s');
      return read('a.txt');
    })
    .toBe('unsaved');
});

test('quick open goes to a line, other kinds of file are named, and a long folder costs few rows', async () => {
  const many = Object.fromEntries(Array.from({ length: 2000 }, (_, index) => [`many/file-${index}`, '']));
  const { page, at } = await openProject({
    ...many,
    'deep/er/target.py': 'a\nb\nthird\n',
    'logo.png': Buffer.from([0x89, 0]),
    huge: '',
  });
  truncateSync(at('huge'), 17 * 2 ** 20);
  await page.keyboard.press('Control+Shift+O');
  await page.getByRole('combobox').fill('dtarg:3');
  await page.getByRole('option', { name: /target\.py/ }).click();
  await expect.poll(() => page.locator('.cm-activeLine').textContent()).toBe('third');

  await item(page, 'logo.png').click();
  await page.getByText('This is a binary file').waitFor();
  await item(page, 'huge').click();
  await page.getByText('This file is too large').waitFor();
  await item(page, 'many').click();
  await item(page, 'file-2').waitFor();
  expect(await page.getByRole('treeitem').count()).toBeLessThan(100);
});
