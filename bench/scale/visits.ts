// The ways through the web workspace that reach each of its screens, and how one step is timed.

import type { Page } from 'playwright-core';
import { inTime } from '../rig/waiting.ts';

/** A selector, and a pattern for the element's text. */
type Element = string | [selector: string, pattern: string];

/**
 * What is clicked, and what shows once the screen has its content. With nothing to click, the page is loaded. A step
 * with no name only leads to the next.
 */
export type Visit = [screen: string | null, click: Element | null, shown: Element];

export const FIRST_LOAD = 'first load';

export const VIEWPORTS = { browser: { width: 1440, height: 900 }, phone: { width: 390, height: 844 } };

/** The title of tasks that are alternatives. */
export const COMPARED = 'Either way';

const button = (label: string) => `.header [aria-label="${label}"]`;
const tab = (title: string): Element => ['.task-tabs button', `^${title}`];
const card = (title: string): Element => ['.task-open', `^${title}`];
const rowOf = (pane: string): Element => ['.pane-row .pane-name', `^${pane}$`];
const textOf = (pane: string): Element => [`[aria-label="Pane ${pane}"] .xterm-rows`, '2000'];
const footerOf = (pane: string) => `[aria-label^="Pane ${pane}"] .pane-footer button`;

const fromMenu = (screen: string, title: string, shown: Element, menu = 'More'): Visit[] => [
  [null, button(menu), '.menu .menu-item'],
  [screen, ['.menu .menu-item', `^${title}`], shown],
];

const FLEET_TO_USAGE: Visit[] = [
  ...fromMenu('fleet', 'Fleet view', ['.tile-screen', '2000']),
  ...fromMenu('history', 'History', '.history-row'),
  ['a conversation', '.history-row[data-type="conversation"]', '.transcript .block'],
  ...fromMenu('usage', 'Usage', '.chart'),
];

const NEW_BOX: Visit = ['New box', button('New'), 'dialog .new-place'];
const REVIEW: Visit = ['review', '[aria-label="Review branch-0"]', '.diff-line'];

/** Each is in a new browser. Screens that share their code are in different tours. */
export const TOURS: [device: keyof typeof VIEWPORTS, Visit[]][] = [
  [
    'browser',
    [
      [FIRST_LOAD, null, textOf('pane-0')],
      ['another workspace', rowOf('pane-1'), textOf('pane-1')],
      ['the first again', rowOf('pane-0'), textOf('pane-0')],
      ['inbox', button('Inbox'), '.inbox-panel .card'],
      ...FLEET_TO_USAGE,
      ['board', button('Board'), '.task-open'],
      REVIEW,
      ['group and mail', '.group-row', '.envelope'],
      ...fromMenu('palette', 'Command palette', 'dialog .menu-item'),
    ],
  ],
  [
    'browser',
    [
      [FIRST_LOAD, null, textOf('pane-0')],
      NEW_BOX,
      ['settings', '[aria-label="Settings"]', '.settings-page section'],
      ['shortcuts', '[aria-label="Keyboard shortcuts"]', '.shortcut-columns'],
      ...fromMenu('files', 'Files', '[role="treeitem"]', 'Tools'),
      ['a file', '[role="treeitem"][title="file-0.txt"]', '.cm-line'],
      ['board', button('Board'), '.task-open'],
      ['merge all ready', ['.board-bar button', 'Merge all ready'], ['dialog h2', '^Merge \\d']],
      ['trash', '.board-bar [aria-label="Trash"]', ['dialog form', 'It is empty']],
      ['report', tab('Report'), '.report tbody tr'],
      [null, tab('Tasks'), '.task-open'],
      ["a task's page", card('Finished 0'), '.task-page .diff-line'],
      [null, ['.pane-row', COMPARED], footerOf(COMPARED)],
      [null, footerOf(COMPARED), '.task-page'],
      ['comparison', '.task-page [aria-label="Compare"]', '.comparison > :last-child .diff-line'],
    ],
  ],
  [
    'phone',
    [
      [FIRST_LOAD, null, '.home .card'],
      ['a pane', rowOf('pane-1'), textOf('pane-1')],
      ['inbox and panes', button('Inbox and panes'), '.home .card'],
      NEW_BOX,
      ...FLEET_TO_USAGE,
    ],
  ],
  [
    'phone',
    [
      [FIRST_LOAD, null, '.home .card'],
      ['board', button('Board'), '.task-open'],
      [null, tab('Ready'), card('Finished 0')],
      ["a task's page", card('Finished 0'), '.task-summary'],
      [null, '[aria-label="Back to the board"]', '.task-open'],
      REVIEW,
    ],
  ],
];

/** Runs in the page. Gives the milliseconds from the click, or from the start of loading, to the end of that frame. */
async function timeInPage([, click, shown]: Visit): Promise<number> {
  const find = (element: Element) => {
    const [selector = '', pattern] = [element].flat();
    return [...document.querySelectorAll<HTMLElement>(selector)].find(
      (each) => !pattern || each.textContent?.match(pattern),
    );
  };
  const untilPainted = async (element: Element) => {
    do await new Promise(requestAnimationFrame);
    while (!find(element));
    await new Promise((resolve) => setTimeout(resolve));
  };
  while (click && !find(click)) await untilPainted(click);
  const start = click ? performance.now() : 0;
  if (click) find(click)?.click();
  await untilPainted(shown);
  return performance.now() - start;
}

/** A dialog that it opens is closed afterwards. */
export async function timeVisit(page: Page, visit: Visit): Promise<number> {
  const [screen, , shown] = visit;
  const ms = await inTime(screen ?? `${shown}`, page.evaluate(timeInPage, visit));
  if (await page.evaluate(() => document.querySelector('dialog[open]') !== null)) await page.keyboard.press('Escape');
  return ms;
}
