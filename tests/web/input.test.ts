import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { button, openWeb, paneOn, test } from '../rig/browser.ts';
import { createInstance } from '../rig/instance.ts';

const readClipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
const writeClipboard = (page, text) => page.evaluate((text) => navigator.clipboard.writeText(text), text);

async function typingInto(prelude) {
  const paddock = createInstance();
  const recorder = await paddock.recorder(prelude);
  const page = await openWeb(paddock);
  const pane = paneOn(page, recorder);
  await pane.shows('ready');
  await pane.click();
  return { paddock, recorder, page, pane };
}

test('Shift+Enter under the kitty keyboard protocol is the same before and after reattaching', async () => {
  const { recorder, page, pane } = await typingInto('\\033[>1u');
  await page.keyboard.press('Shift+Enter');
  await expect.poll(recorder.received).toBe('\x1b[13;2u');
  await page.reload();
  await pane.shows('ready');
  await pane.click();
  await page.keyboard.press('Shift+Enter');
  await expect.poll(recorder.received).toBe('\x1b[13;2u\x1b[13;2u');
});

test('Enter while an IME composes the last Korean syllable sends the text once, before the newline', async () => {
  const { recorder, page } = await typingInto();
  const ime = await page.context().newCDPSession(page);
  const compose = (text) => ime.send('Input.imeSetComposition', { text, selectionStart: 1, selectionEnd: 1 });
  const commit = (text) => ime.send('Input.insertText', { text });
  const enter = (windowsVirtualKeyCode) =>
    ime.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', code: 'Enter', windowsVirtualKeyCode });

  // Systems differ in what they send, and a busy page gets it all in one burst.
  const endings = [
    () => [enter(229), commit('글'), enter(13)],
    () => [commit('글'), enter(13)],
    () => [enter(13), commit('글')],
  ];
  let expected = '';
  for (const burst of [false, true]) {
    for (const ending of endings) {
      const composing = Promise.all([
        ...['ㅎ', '하', '한'].map(compose),
        commit('한'),
        ...['ㄱ', '그', '글'].map(compose),
      ]);
      if (!burst) await expect.poll(() => page.locator('.composition-view.active').allTextContents()).toEqual(['글']);
      await Promise.all([composing, ...ending()]);
      await page.keyboard.press('.');
      expected += '한글\r.';
      await expect.poll(recorder.received).toBe(expected);
    }
  }

  await Promise.all([enter(229), compose('ㅎ'), compose(''), enter(229), commit('。')]);
  await page.keyboard.press('.');
  await expect.poll(recorder.received).toBe(`${expected}。.`);
});

test('1 MB of mixed scripts reaches a slow reader as one paste, which an end marker cannot close', async () => {
  const paddock = createInstance();
  const file = join(paddock.root, 'pasted');
  const slowReader = `while :; do dd bs=1024 count=64 2>/dev/null >> ${file}; sleep 0.02; done`;
  const reader = await paddock.script(`stty raw -echo; : > ${file}; printf '\\033[?2004hready'; ${slowReader}`);
  const page = await openWeb(paddock);
  const pane = paneOn(page, reader);
  await pane.shows('ready');
  await pane.click();

  const half = 'héllo 世界 привет 🐎\tend\n'.repeat(15_000);
  expect(Buffer.byteLength(half) * 2).toBeGreaterThan(1e6);
  await writeClipboard(page, `${half}\x1b[201~${half}`);
  await page.keyboard.press('Control+Shift+V');
  await page.keyboard.press('.');
  const expected = Buffer.from(`\x1b[200~${half}${half}\x1b[201~.`);
  await expect.poll(() => readFileSync(file).length).toBe(expected.length);
  expect(readFileSync(file).equals(expected)).toBe(true);
});

test('a selection is copied, and the menu pastes', async () => {
  const { recorder, page, pane } = await typingInto('chestnut ');
  await page.mouse.dblclick(...(await pane.cell(3, 0)));
  await page.keyboard.press('Control+Shift+C');
  await expect.poll(() => readClipboard(page)).toBe('chestnut');
  await button(page, `Actions for ${recorder.name}`).click();
  await page.getByRole('menuitem', { name: 'Paste' }).click();
  await expect.poll(recorder.received).toBe('chestnut');
});

test('OSC 52 reaches the clipboard of the client in control alone, and not again on reattach', async () => {
  const paddock = createInstance();
  const copy = `\\033]52;c;${Buffer.from('héllo 世界').toString('base64')}\\007`;
  const copier = await paddock.script(`while read line; do printf '${copy}'; echo "copied $line"; done`);
  const [page, observer] = [await openWeb(paddock), await openWeb(paddock)];
  // Profiles share the clipboard, so the observer's writes are counted.
  await observer.evaluate(() => {
    window.writes = 0;
    navigator.clipboard.writeText = async () => window.writes++;
  });
  const pane = paneOn(page, copier);
  await pane.click();
  await pane.run('once');
  await expect.poll(() => readClipboard(page)).toBe('héllo 世界');
  await paneOn(observer, copier).shows('copied once');
  expect(await observer.evaluate(() => window.writes)).toBe(0);

  await writeClipboard(page, 'mine');
  await page.reload();
  await pane.click();
  await pane.shows('copied once');
  expect(await readClipboard(page)).toBe('mine');

  await page.evaluate(() => {
    navigator.clipboard.writeText = () => {
      delete navigator.clipboard.writeText;
      return Promise.reject(new DOMException('No gesture.', 'NotAllowedError'));
    };
  });
  await pane.run('refused');
  await button(pane.region, 'Copy').click();
  await expect.poll(() => readClipboard(page)).toBe('héllo 世界');
});

test('with three browsers attached, each query is answered once', async () => {
  const paddock = createInstance();
  const file = join(paddock.root, 'replies');
  const queries = '\\033[c\\033[>c\\033[6n\\033[?u\\033[>q\\033[?2026$p\\033]11;?\\007\\033]4;1;?\\007\\033[5n';
  const asker = await paddock.script(`read line; stty raw -echo; printf '${queries}asked'; exec cat > ${file}`);
  const pages = [await openWeb(paddock), await openWeb(paddock), await openWeb(paddock)];
  await paneOn(pages[0], asker).click();
  await pages[0].keyboard.press('Enter');
  for (const page of pages) await paneOn(page, asker).shows('asked');
  await pages[0].keyboard.press('.');

  await expect.poll(() => readFileSync(file, 'utf8')).toMatch(/\.$/);
  const replies = readFileSync(file, 'utf8');
  for (const reply of [
    /\[\?[\d;]+c/g,
    /\[>[\d;]+c/g,
    /\d+R/g,
    /\[\?0u/g,
    /P>\|/g,
    /\$y/g,
    /\]11;/g,
    /\]4;/g,
    /\[0n/g,
  ]) {
    expect(replies.match(reply), String(reply)).toHaveLength(1);
  }
});

test('a program gets mouse reports, and the shell gets none once that program is killed', async () => {
  const paddock = createInstance();
  const shell = await paddock.json('new');
  const page = await openWeb(paddock);
  const pane = paneOn(page, shell);
  await pane.click();
  await pane.run(`sh -c 'printf "\\033[?1003h\\033[?1006hpid=%s." $$; exec sleep 600'`);
  await expect.poll(pane.text).toMatch(/pid=\d+\./);
  await page.mouse.move(...(await pane.cell(9, 9)));
  await pane.shows('^[[<35;10;10M');
  await page.keyboard.press('Control+u');

  process.kill(Number(/pid=(\d+)/.exec(await pane.text())[1]), 'SIGKILL');
  await pane.shows('Killed');
  await page.mouse.move(...(await pane.cell(30, 20)), { steps: 10 });
  await page.mouse.click(...(await pane.cell(30, 20)));
  await pane.run('echo clean$((1 + 1))');
  await pane.shows('\nclean2');
  expect((await pane.text()).split('Killed')[1]).not.toContain('[<');
});
