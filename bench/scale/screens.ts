import { withPage } from '../browser/page.ts';
import { Terminal } from '../rig/terminal.ts';
import { inTime } from '../rig/waiting.ts';
import { type Site, TRIES } from './site.ts';

/** A selector, and a pattern for the element's text. */
type Element = string | [selector: string, pattern: string];

/**
 * What is clicked, and what shows once the screen has its content. With nothing to click, the page is loaded. A `menu`
 * is opened first, which is not timed.
 */
type Visit = [screen: string, click: Element | null, shown: Element, menu?: string];

const button = (label: string) => `.header [aria-label="${label}"]`;
const item = (title: string): Element => ['.menu .menu-item', `^${title}`];
const rowOf = (pane: string): Element => ['.pane-row .pane-name', `^${pane}$`];
const textOf = (pane: string): Element => [`[aria-label="Pane ${pane}"] .xterm-rows`, '2000'];

/** Runs in the page. Gives the milliseconds from the click, or from the start of loading, to the end of that frame. */
function timeVisit([, click, shown]: Visit): Promise<number> {
  const find = (element: Element) => {
    const [selector = '', pattern] = [element].flat();
    return [...document.querySelectorAll<HTMLElement>(selector)].find(
      (each) => !pattern || each.textContent?.match(pattern),
    );
  };
  const start = click ? performance.now() : 0;
  if (click) (find(click) as HTMLElement).click();
  return new Promise((resolve) => {
    const look = () =>
      find(shown) ? setTimeout(() => resolve(performance.now() - start)) : requestAnimationFrame(look);
    requestAnimationFrame(look);
  });
}

const BROWSERS: [device: string, { width: number; height: number }, Visit[]][] = [
  [
    'browser',
    { width: 1440, height: 900 },
    [
      ['first load', null, textOf('pane-0')],
      ['another workspace', rowOf('pane-1'), textOf('pane-1')],
      ['the first again', rowOf('pane-0'), textOf('pane-0')],
      ['inbox', button('Inbox'), '.inbox-panel .card'],
      ['fleet', item('Fleet view'), ['.tile-screen', '2000'], button('More')],
      ['history', item('History'), '.history-row', button('More')],
      ['usage', item('Usage'), '.chart', button('More')],
      ['board', button('Board'), '.task-open'],
      ['review', '[aria-label="Review branch-0"]', '.diff-line'],
      ['group and mail', '.group-row', '.envelope'],
      ['palette', item('Command palette'), 'dialog .menu-item', button('More')],
    ],
  ],
  [
    'phone',
    { width: 390, height: 844 },
    [
      ['first load', null, '.home .card'],
      ['a pane', rowOf('pane-1'), textOf('pane-1')],
    ],
  ],
];

/** The key after the prefix, and text that is drawn once the list has its content. */
const LISTS = [
  ['panes', 'w', 'Workspaces and panes'],
  ['inbox', 'i', 'Inbox, 1 of'],
  ['group and mail', 'g', 'unacknowledged'],
  ['conversations', 'f', 'fork'],
] as const;

const PREFIX = '\x07';

/** Each try has a new browser or terminal, so every screen is timed at its first opening. */
export async function timeScreens({ paddock, scratch, api, project, record }: Site): Promise<void> {
  for (let attempt = 0; attempt < TRIES; attempt++) {
    for (const [device, viewport, visits] of BROWSERS) {
      const { url } = await api.web.link({ path: project });
      await withPage(scratch, viewport, async (page) => {
        await page.goto(url, { waitUntil: 'commit' });
        for (const visit of visits) {
          const [screen, click, , menu] = visit;
          if (typeof click === 'string') await page.waitForSelector(click);
          if (menu) await page.click(menu).then(() => page.waitForSelector('.menu .menu-item'));
          record(`${device}, ${screen}`, await inTime(screen, page.evaluate(timeVisit, visit)));
        }
      });
    }
    const terminal = new Terminal(scratch, ['env', '-C', project, paddock.cli]);
    record('terminal workspace, first frame', (await terminal.shows('2000')) - terminal.startedAt);
    for (const [list, key, text] of LISTS) {
      const [shown, start] = [terminal.shows(text), performance.now()];
      terminal.type(PREFIX + key);
      record(`terminal workspace, ${list}`, (await shown) - start);
    }
    await terminal.close();
  }
}
