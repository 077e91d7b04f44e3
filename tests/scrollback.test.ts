import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { test as browserTest, openWeb, paneOn } from './rig/browser.ts';
import { createInstance } from './rig/instance.ts';
import { showInXterm } from './rig/xterm.ts';

const ROWS = 24;
const numbered = (word, count) => Array.from({ length: count }, (_, n) => `${word} ${n}`);
const printed = (lines) => lines.map((line) => `${line}\r\n`).join('');
const OLD = numbered('old', 30);
const FRAME = numbered('frame', ROWS - 1);
const LOG = numbered('log', 200);
const PROMPT = '\x1b]133;A\x07$ \x1b]133;B\x07';
const redraws = (erase) => `${erase}${printed(FRAME)}status`.repeat(50);

/** What a program prints once `OLD` has scrolled off, and all the lines that there should then be. */
const CASES = {
  'ED 2 redraws': [redraws('\x1b[H\x1b[2J'), [...OLD, ...FRAME, 'status']],
  'ED 2 redraws with ED 3': [redraws('\x1b[H\x1b[2J\x1b[3J'), [...FRAME, 'status']],
  'ED 2 redraws after a prompt mark': [PROMPT + redraws('\x1b[2J\x1b[H'), [...OLD, ...FRAME, 'status']],
  'ED 2 redraws that end in a prompt': [`\x1b[H\x1b[2J${printed(FRAME)}${PROMPT}`.repeat(50), [...OLD, ...FRAME, '$']],
  'home-and-erase redraws': [redraws('\x1b[H\x1b[J'), [...OLD, ...FRAME, 'status']],
  'the alternate screen': [`\x1b[?1049h${printed(LOG)}\x1b[?1049l`.repeat(20), OLD],
  'a region at the top': [`\x1b[24Hbox\x1b[1;20r${printed(LOG)}\x1b[r`, [...OLD, ...LOG, 'box']],
  'SU in a region at the top': [
    `\x1b[24Hbox\x1b[1;20r${LOG.map((line) => `\x1b[20H${line}\x1b[S`).join('')}\x1b[99S\x1b[r`,
    [...OLD, ...LOG, 'box'],
  ],
  'a region below the top': [
    `\x1b[Hhead\x1b[2;5r\x1b[2H${printed(LOG)}\x1b[S\x1b[r`,
    [...OLD, 'head', ...LOG.slice(-2)],
  ],
};

const linesOf = (text) => text.split('\n').flatMap((line) => line.trim() || []);

test('scrollback keeps each line once, in the engine and in a browser that watched or came later', async () => {
  const instance = createInstance();
  const client = await instance.client();
  for (const [name, [output, lines]] of Object.entries(CASES)) {
    writeFileSync(join(instance.project, 'output'), `${printed(OLD)}${'\n'.repeat(ROWS - 1)}\x1b[H${output}`);
    const pane = await instance.script('stty -echo -opost; printf "ready\\r"; read go; cat output; exec sleep 100');
    const watching = showInXterm(client, pane, { size: { cols: 80, rows: ROWS } });
    await expect.poll(watching.text).toBe('ready');
    await expect.poll(() => watching.terminal.rows).toBe(ROWS);
    await instance.ok('send', pane.id, '', '--enter');
    await expect.poll(() => linesOf(watching.text({ history: true })), { message: name }).toEqual(lines);
    await expect.poll(async () => linesOf(await instance.read(pane, '--history')), { message: name }).toEqual(lines);
    const later = showInXterm(client, pane);
    await expect.poll(() => linesOf(later.text({ history: true })), { message: name }).toEqual(lines);
  }
});

browserTest('in Chromium, a line that SU scrolls away can be scrolled back to', async () => {
  const instance = createInstance();
  const record = await instance.script('echo first; read go; printf "\\033[Ssecond"; exec sleep 100');
  const page = await openWeb(instance);
  const pane = paneOn(page, record);
  await pane.click();
  await pane.shows('first');
  await page.keyboard.press('Enter');
  await expect.poll(async () => (await pane.text()).trim()).toBe('second');
  await page.keyboard.press('Shift+PageUp');
  await pane.shows('first');
});
