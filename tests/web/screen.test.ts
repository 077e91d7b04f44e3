import { execFileSync } from 'node:child_process';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { TERMINAL_COLORS } from '../../src/protocol/colors.ts';
import { newPage, openWeb, paneOn, signInLink, test, watchPanes } from '../rig/browser.ts';
import { createInstance } from '../rig/instance.ts';

/** A pane on a page, which prints whatever the test gives it. */
async function printingPane() {
  const paddock = createInstance();
  const pipe = join(paddock.root, 'pipe');
  execFileSync('mkfifo', [pipe]);
  const record = await paddock.script(`exec cat ${pipe}`);
  const writer = await open(pipe, 'w');
  onTestFinished(() => writer.close());
  const page = await openWeb(paddock);
  const pane = paneOn(page, record);
  await pane.click();
  return { paddock, record, page, pane, print: (text) => writer.writeFile(text) };
}

const numbered = (from, to, tail = '') =>
  Array.from({ length: to - from }, (_, index) => `line ${from + index}${tail}\n`).join('');

/** Notes the terminal's text at every frame, and gives a function that lists those that differed. */
async function filmFrames({ region }) {
  const frames = await region.evaluateHandle((pane) => {
    const frames = [];
    const film = () => {
      const text = pane.querySelector('.xterm-rows').textContent.trim();
      if (text !== frames.at(-1)) frames.push(text);
    };
    // A ResizeObserver runs after every animation callback of its frame, just before the paint.
    const observer = new ResizeObserver(film);
    const everyFrame = () => {
      observer.disconnect();
      observer.observe(document.body);
      requestAnimationFrame(everyFrame);
    };
    everyFrame();
    film();
    return frames;
  });
  return () => frames.jsonValue();
}

test('a reader who has scrolled up keeps their place through output, a resize and a crash', async () => {
  const { paddock, record, page, pane, print } = await printingPane();
  const tail = ` ${'-'.repeat(100)}`;
  const topLine = async () => /line \d+/.exec((await pane.lines())[0])?.[0];
  await print(numbered(0, 500, tail));
  await pane.shows('line 499');
  const { length: rows } = await pane.lines();
  for (let pages = 0; pages < 4; pages++) await page.keyboard.press('Shift+PageUp');
  const place = `line ${500 - 5 * (rows - 1)}`;
  await expect.poll(topLine).toBe(place);
  const frames = await filmFrames(pane);

  await print(numbered(500, 700, tail));
  await paddock.waitForText(record, 'line 699');
  await page.setViewportSize({ width: 900, height: 700 });
  await expect.poll(async () => (await pane.lines()).length).toBeLessThan(rows);
  await expect.poll(topLine).toBe(place);

  await paddock.kill();
  await print('the end');
  await paddock.waitForText(record, 'the end');
  await pane.inControl();
  await page.setViewportSize({ width: 1440, height: 900 });
  await expect.poll(async () => (await pane.lines()).length).toBe(rows);
  await expect.poll(topLine).toBe(place);
  expect((await frames()).filter((text) => !text.startsWith(`${place} `))).toEqual([]);

  await page.keyboard.press('Space');
  await pane.shows('the end');
});

test('a synchronized frame in slow pieces is shown whole, and one that never ends times out', async () => {
  const { page, pane, print } = await printingPane();
  await print('old');
  await pane.shows('old');
  const frames = await filmFrames(pane);

  // A stalled machine must not time the frame out, so until it ends the page's long timers are made longer.
  const restoreTimers = await page.evaluateHandle(() => {
    const real = window.setTimeout;
    window.setTimeout = (run, ms) => real(run, ms >= 1000 ? 60_000 : ms);
    return () => {
      window.setTimeout = real;
    };
  });
  for (const piece of ['\x1b[?2026h\x1b[2J\x1b[H', 'one ', 'two ', 'three']) {
    await print(piece);
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 50)));
  }
  await print('\x1b[?2026l');
  await pane.shows('one two three');
  expect(await frames()).toEqual(['old', 'one two three']);

  await restoreTimers.evaluate((restore) => restore());
  await print('\x1b[?2026h four');
  await pane.shows('one two three four');
});

test('after a flood the page shows the end of the output, with its history', async () => {
  const paddock = createInstance();
  const flood = await paddock.script('read line; seq 1500000; echo finished; sleep 600');
  const page = await openWeb(paddock);
  const pane = paneOn(page, flood);
  await pane.click();
  await page.keyboard.press('Enter');
  await pane.shows('1500000\nfinished');
  await page.keyboard.press('Control+Shift+F');
  await page.keyboard.type('1491000');
  // The history follows the screen, once the output has been calm for a moment.
  const find = async () => {
    await page.keyboard.press('Enter');
    return pane.text();
  };
  await expect.poll(find).toContain('1491000\n1491001');
});

test('find counts matches, goes back through the history, and types nothing into the pane', async () => {
  const paddock = createInstance();
  const recorder = await paddock.recorder(`needle one${'\\r\\n'.repeat(200)}needle two `);
  const page = await openWeb(paddock);
  const pane = paneOn(page, recorder);
  await pane.shows('ready');
  await pane.click();
  await page.keyboard.press('Control+Shift+F');
  await page.keyboard.type('needle');
  await page.getByText('2 of 2').waitFor();
  await page.keyboard.press('Enter');
  await page.getByText('1 of 2').waitFor();
  await pane.shows('needle one');
  await page.keyboard.type('s');
  await page.getByText('No match').waitFor();
  await page.keyboard.press('Escape');
  await page.keyboard.press('a');
  await expect.poll(recorder.received).toBe('a');
});

test('web links open on Ctrl-click, and no others do', async () => {
  const { page, pane, print } = await printingPane();
  await page.evaluate(() => {
    window.opened = [];
    window.open = (address) => window.opened.push(address);
  });
  const { origin } = new URL(page.url());
  const link = (address, text) => `\x1b]8;;${address}\x1b\\${text}\x1b]8;;\x1b\\\n`;
  await print(`${link('javascript:void 0', 'script')}${link('file:///', 'a file')}`);
  await print(`${link(`${origin}/named`, 'a page')}${origin}/plain\n`);
  await pane.shows('/plain');

  await page.mouse.click(...(await pane.cell(2, 2)));
  await expect.poll(() => pane.region.locator('.xterm').getAttribute('title')).toContain(`${origin}/named`);
  await page.keyboard.down('Control');
  for (const row of [0, 1, 2, 3]) await page.mouse.click(...(await pane.cell(2, row)));
  expect(await page.evaluate(() => window.opened)).toEqual([`${origin}/named`, `${origin}/plain`]);
});

test('the theme follows the system, and a program that asks is told the same background', async () => {
  const paddock = createInstance();
  const shell = await paddock.json('new');
  const page = await openWeb(paddock, { colorScheme: 'light' });
  const pane = paneOn(page, shell);
  await pane.click();
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    const channels = TERMINAL_COLORS[colorScheme].background.match(/\w\w/g);
    const background = () => pane.region.locator('.screen').evaluate((frame) => frame.style.background);
    await expect.poll(background).toBe(`rgb(${channels.map((hex) => Number.parseInt(hex, 16)).join(', ')})`);
    const answer = async () => {
      await pane.run("printf '\\033]11;?\\007'");
      await page.keyboard.press('Enter');
      return paddock.read(shell);
    };
    await expect.poll(answer).toContain(`rgb:${channels.map((hex) => hex + hex).join('/')}`);
  }
});

test('with a GPU a terminal draws with WebGL, and with the DOM once its context is lost', async () => {
  const paddock = createInstance();
  const panes = await watchPanes(paddock);
  const recorder = await paddock.recorder();
  const page = await newPage();
  // Chromium's software renderer stands in for a GPU.
  await page.addInitScript(() => {
    const { getParameter } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getParameter = function (name) {
      const value = getParameter.call(this, name);
      return /swiftshader/i.test(value) ? 'A GPU' : value;
    };
  });
  await page.goto(await signInLink(paddock));
  const pane = paneOn(page, recorder);
  await pane.click();
  const canvas = pane.region.locator('.xterm-screen > canvas:not([class])').first();
  await expect.poll(async () => (await canvas.boundingBox()).width).toBe(panes(recorder).cols * 8);
  expect(await pane.lines()).toEqual([]);
  await page.keyboard.type('typed');
  await expect.poll(recorder.received).toBe('typed');

  await canvas.evaluate((canvas) => canvas.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext());
  await pane.shows('ready');
});
