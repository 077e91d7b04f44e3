import { chromium, type Locator, type Page } from 'playwright-core';
import { findProgram } from '../../src/platform/programs.ts';
import type { Scratch } from '../rig/scratch.ts';

const FLAGS = ['--disable-background-networking', '--disable-component-update', '--disable-quic', '--disable-sync'];

/** A page in a Chromium of its own. Without a GPU, xterm.js draws into the DOM, where its text can be read. */
export async function withPage<T>(
  scratch: Scratch,
  viewport: { width: number; height: number },
  use: (page: Page) => Promise<T>,
): Promise<T> {
  const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
    .map((name) => findProgram(name, process.env))
    .find(Boolean);
  if (!executablePath) throw new Error('This row needs chromium.');
  const browser = await chromium.launch({ executablePath, args: [...FLAGS, '--disable-gpu'], env: scratch.env });
  try {
    const page = await browser.newPage({ viewport, colorScheme: 'dark' });
    // tsx wraps named functions in this helper, also those that are sent to the page.
    await page.addInitScript('globalThis.__name = (value) => value');
    return await use(page);
  } finally {
    await browser.close();
  }
}

/** Milliseconds from a key to the end of the first frame in which `rows` end with `text`, or `capMs` if none does. */
export async function timeKey(
  page: Page,
  key: string,
  watch: { rows: string; text: string; capMs: number },
): Promise<number> {
  const result = await page.evaluateHandle(({ rows, text, capMs }) => {
    const painted = new Promise<number>((resolve) => {
      const onKey = ({ key, timeStamp }: KeyboardEvent) => {
        if (key === 'Control') return;
        removeEventListener('keydown', onKey, true);
        const element = document.querySelector(rows) as Element;
        const finish = (ms: number) => {
          observer.disconnect();
          resolve(Math.min(ms, capMs));
        };
        // xterm.js draws in an animation frame, so the next task comes after the paint.
        const observer = new MutationObserver(() => {
          if (!element.textContent?.trimEnd().endsWith(text)) return;
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = () => finish(performance.now() - timeStamp);
          port2.postMessage(0);
        });
        observer.observe(element, { childList: true, subtree: true });
        setTimeout(finish, capMs, capMs);
      };
      addEventListener('keydown', onKey, true);
    });
    return { painted };
  }, watch);
  await page.keyboard.press(key);
  return result.evaluate(({ painted }) => painted);
}

export async function timeUntil(shown: Locator, action: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await action();
  // Asking again at once is finer than the driver's own waiting.
  while ((await shown.count()) === 0) if (performance.now() - start > 30_000) throw new Error('It never showed.');
  return performance.now() - start;
}
