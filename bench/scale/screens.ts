import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withPage } from '../browser/page.ts';
import { Terminal } from '../rig/terminal.ts';
import { type Site, TRIES } from './site.ts';
import { COMPARED, FIRST_LOAD, TOURS, timeVisit, VIEWPORTS } from './visits.ts';

const TERMINAL = 'terminal workspace';
const FIRST_FRAME = 'first frame';

/** The milliseconds that a work must stay under at any size, if it is a screen. */
export function screenLimit(work: string): number | undefined {
  const [device = '', screen] = work.split(', ');
  if (device !== TERMINAL && !Object.hasOwn(VIEWPORTS, device)) return undefined;
  return screen === FIRST_LOAD || screen === FIRST_FRAME ? 1000 : 500;
}

/** The key after the prefix, and text that is drawn once the list has its content. */
const LISTS = [
  ['panes', 'w', 'Workspaces and panes'],
  ['inbox', 'i', 'Inbox, 1 of'],
  ['group and mail', 'g', 'unacknowledged'],
  ['conversations', 'f', 'fork'],
] as const;

const PREFIX = '\x07';

/** Three agents on one prompt, each with a change to compare. */
export async function startAlternatives({ api, project, scratch }: Site): Promise<void> {
  const agents = Array(3).fill({ agent: 'claude' });
  const { panes } = await api.checkouts.fanOut({ checkout: project, prompt: COMPARED, agents, env: scratch.env });
  for (const { id, cwd } of panes) writeFileSync(join(cwd, `${id}.txt`), `${id}\n`.repeat(100));
}

/** Each try has a new browser or terminal, so every screen is timed at its first opening. */
export async function timeScreens(site: Site): Promise<void> {
  const { paddock, scratch, api, project, record } = site;
  await startAlternatives(site);
  for (let attempt = 0; attempt < TRIES; attempt++) {
    for (const [device, visits] of TOURS) {
      const { url } = await api.web.link({ path: project });
      await withPage(scratch, VIEWPORTS[device], async (page) => {
        await page.goto(url, { waitUntil: 'commit' });
        for (const visit of visits) {
          const [screen] = visit;
          const ms = await timeVisit(page, visit);
          if (screen) record(`${device}, ${screen}`, ms);
        }
      });
    }
    const terminal = new Terminal(scratch, ['env', '-C', project, paddock.cli]);
    record(`${TERMINAL}, ${FIRST_FRAME}`, (await terminal.shows('2000')) - terminal.startedAt);
    for (const [list, key, text] of LISTS) {
      const [shown, start] = [terminal.shows(text), performance.now()];
      terminal.type(PREFIX + key);
      record(`${TERMINAL}, ${list}`, (await shown) - start);
    }
    await terminal.close();
  }
}
