// Playwright drives only its own builds of Firefox and WebKit. These are the system's, through W3C WebDriver.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { findProgram } from '../rig/programs.ts';
import { freePort } from '../rig/sshd.ts';

export const BROWSERS = {
  Firefox: {
    programs: ['geckodriver', 'firefox-esr'],
    capabilities: { 'moz:firefoxOptions': { binary: findProgram('firefox-esr') } },
  },
  WebKit: { programs: ['WebKitWebDriver'], capabilities: {} },
};

const KEYS = { Backspace: '\ue003', Enter: '\ue006', Shift: '\ue008', Control: '\ue009', Escape: '\ue00c' };

const CLICK = [
  { type: 'pointerDown', button: 0 },
  { type: 'pointerUp', button: 0 },
];

function start(program, args, options) {
  const child = spawn(program, args, { detached: true, stdio: 'ignore', ...options });
  onTestFinished(() => void process.kill(-child.pid));
  return child;
}

/** Starts a browser on a display of its own, with `home` for its files. */
export async function openBrowser(name, home) {
  const { programs, capabilities } = BROWSERS[name];
  const display = start('Xvfb', ['-displayfd', '1', '-screen', '0', '1440x900x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const DISPLAY = `:${Number(await once(display.stdout, 'data'))}`;
  const port = await freePort();
  start(programs[0], [`--port=${port}`], { env: { PATH: process.env.PATH, HOME: home, DISPLAY } });

  async function request(path, body, method = body ? 'POST' : 'GET') {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, {
      method,
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }
  await expect.poll(() => request('/status')).toBeDefined();
  const { sessionId } = await request('/session', { capabilities: { alwaysMatch: capabilities } });
  const command = (path, body) => request(`/session/${sessionId}${path}`, body);
  const evaluate = (script, ...args) => command('/execute/sync', { script: `return (${script})(...arguments)`, args });
  const act = (source) => command('/actions', { actions: [source] });
  const keys = (downs, ups) => [
    ...downs.map((value) => ({ type: 'keyDown', value })),
    ...ups.map((value) => ({ type: 'keyUp', value })),
  ];
  const find = async (selector, text = '') => {
    const look = () =>
      evaluate(
        (selector, text) =>
          [...document.querySelectorAll(selector)].find(({ textContent }) =>
            textContent.replaceAll('\u00a0', ' ').includes(text),
          ),
        selector,
        text,
      );
    await expect.poll(look, { message: `${selector} with "${text}"` }).toBeTruthy();
    return look();
  };

  return {
    evaluate,
    /** Waits for an element that has this text. */
    find,
    resize: (width, height) => command('/window/rect', { width, height }),
    goto: (url) => command('/url', { url }),
    reload: () => command('/refresh', {}),
    async click(selector, text) {
      const move = { type: 'pointerMove', origin: await find(selector, text), x: 0, y: 0 };
      await act({ type: 'pointer', id: 'mouse', actions: [move, ...CLICK] });
    },
    /** A terminal that draws with WebGL has no elements for its text. */
    async doubleClickAt(x, y) {
      await act({ type: 'pointer', id: 'mouse', actions: [{ type: 'pointerMove', x, y }, ...CLICK, ...CLICK] });
    },
    type(text) {
      const values = [...text].map((key) => (key === '\n' ? KEYS.Enter : key));
      return act({ type: 'key', id: 'keyboard', actions: values.flatMap((key) => keys([key], [key])) });
    },
    /** As in `Control+Shift+D`. */
    press(chord) {
      const values = chord.split('+').map((key) => KEYS[key] ?? key);
      return act({ type: 'key', id: 'keyboard', actions: keys(values, values.toReversed()) });
    },
    async screenshot(screen) {
      const folder = process.env.PADDOCK_TEST_SCREENSHOTS;
      if (folder) writeFileSync(join(folder, `${name}-${screen}.png`), await command('/screenshot'), 'base64');
    },
  };
}
