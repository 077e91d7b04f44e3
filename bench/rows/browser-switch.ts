import { mkdirSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { withPage } from '../browser/page.ts';
import { signIn, startInstance } from '../browser/workspace.ts';
import { figure } from '../figure.ts';
import { sum } from '../statistics.ts';
import { none } from '../targets.ts';
import { plainLines } from '../workloads/output.ts';
import type { Row } from './row.ts';

const WORKSPACES = 6;
const PANES_EACH = 5;
const STAY_MS = 700;

/** Runs in the page: for a while, counts frames in which a terminal in sight has no text, and tasks over 50 ms. */
function watchFrames(stayMs: number) {
  const seen = { blank: 0, long: [] as number[] };
  const tasks = new PerformanceObserver((list) => seen.long.push(...list.getEntries().map(({ duration }) => duration)));
  tasks.observe({ type: 'longtask' });
  const end = performance.now() + stayMs;
  return new Promise<typeof seen>((resolve) => {
    const look = () => {
      const shown = [...document.querySelectorAll('.pane-area:not([inert]) [aria-label^="Pane "]')].filter((pane) =>
        pane.checkVisibility({ visibilityProperty: true }),
      );
      if (shown.length === 0 || shown.some((pane) => !pane.querySelector('.xterm-rows')?.textContent?.trim()))
        seen.blank++;
      if (performance.now() < end) return afterNextFrame();
      tasks.disconnect();
      resolve(seen);
    };
    const afterNextFrame = (): void => void requestAnimationFrame(() => setTimeout(look));
    afterNextFrame();
  });
}

export const browserSwitch: Row = {
  name: 'browser-switch',

  async run({ paddock, scratch, seed, quick }) {
    writeFileSync(scratch.path('lines'), plainLines(seed, 2000));
    const cli = await startInstance(paddock, scratch);
    const names = Array.from({ length: WORKSPACES }, (_, index) => `space${index}`);
    for (const name of names) {
      mkdirSync(scratch.path(name));
      for (let pane = 0; pane < PANES_EACH; pane++) {
        await cli('new', '--cwd', name, '--name', `${name}-${pane}`, '--', '/bin/sh', '-c', 'cat ../lines -');
      }
    }
    const visits = await withPage(scratch, { width: 1920, height: 1080 }, async (page) => {
      await signIn(page, cli);
      const row = (name: string) => page.locator('.pane-row', { hasText: `${name}-0` });
      await row(names.at(-1) as string).click();
      // As long as a person takes to look at a page that has just opened.
      await sleep(5000);
      const seen = [];
      for (const name of Array(quick ? 2 : 4)
        .fill(names)
        .flat()) {
        const box = await row(name).boundingBox();
        // Chromium runs a click that comes in the same frame as its move in one task with that frame's drawing.
        const click = () => page.mouse.click((box?.x ?? 0) + 40, (box?.y ?? 0) + 8);
        const [frames] = await Promise.all([page.evaluate(watchFrames, STAY_MS), click()]);
        seen.push(frames);
      }
      return seen;
    });

    const figures = (when: string, seen: typeof visits) => {
      const work = `Browser: ${WORKSPACES * PANES_EACH} panes in ${WORKSPACES} workspaces, ${seen.length} ${when}`;
      return [
        figure(
          { work: `${work}: blank frames`, unit: 'frames', target: none },
          { paddock: seen.map(({ blank }) => blank) },
          sum,
        ),
        figure(
          { work: `${work}: longest task over 50 ms`, unit: 'ms', target: none },
          { paddock: seen.flatMap(({ long }) => long) },
          (all) => Math.max(0, ...all),
        ),
      ];
    };
    return [
      ...figures('first visits', visits.slice(0, WORKSPACES - 1)),
      ...figures('later switches', visits.slice(WORKSPACES - 1)),
    ];
  },
};
