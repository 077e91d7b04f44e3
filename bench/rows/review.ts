import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { dialLocal } from '../../src/client/local.ts';
import type { Paths } from '../../src/platform/paths.ts';
import { withPage } from '../browser/page.ts';
import { figure, type Target } from '../figure.ts';
import { stateFolder } from '../multiplexers/paddock.ts';
import type { Scratch } from '../rig/scratch.ts';
import { Session } from '../rig/session.ts';
import { timed } from '../rig/waiting.ts';
import { percentile } from '../statistics.ts';
import { atMost, atMostPlus } from '../targets.ts';
import { timeEchoes } from '../workloads/typing.ts';
import type { Row } from './row.ts';

const FILES = 2000;
const LINES = 50_000;
const LARGE = 'b-large.ts';
const SMALL = 'a-small.ts';
const TWO_FRAMES_MS = 33;

/** Of 32 keys each. Five keys are then slower than a p99. */
const TYPING_PASSES = 16;

/** Long enough for the looks that opening or leaving a review sets off to end. */
const SETTLE_MS = 1500;

/** Half of the large file's lines are removed and half added, in runs of five between lines that stay. */
async function makeChanges(scratch: Scratch, project: string): Promise<void> {
  const source = (count: number, version: number) =>
    Array.from({ length: count }, (_, line) => `export const v${line} = f('item', ${line % 6 ? version : 0});\n`).join(
      '',
    );
  const write = (version: number) => {
    writeFileSync(join(project, LARGE), source((LINES / 2) * 1.2, version));
    writeFileSync(join(project, SMALL), source(30, version));
    for (let index = 2; index < FILES; index++) {
      const folder = join(project, 'src', `part-${index % 50}`);
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, `module-${index}.ts`), `// ${index}\n${source(30, version)}`);
    }
  };
  mkdirSync(project);
  write(1);
  const commit = 'git init -q -b main && git add . && git -c user.name=B -c user.email=b@example.com commit -qm Start';
  await scratch.run('sh', '-c', `cd "$0" && ${commit}`, project);
  write(22);
}

/** Milliseconds from a click to the end of the first frame that has `shown`. */
const timeClick = (page: Page, target: string, shown: string) =>
  page.locator(target).evaluate(
    (element: HTMLElement, shown) =>
      new Promise<number>((resolve, reject) => {
        const start = performance.now();
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(performance.now() - start);
        const look = () => (document.querySelector(shown) ? port2.postMessage(0) : requestAnimationFrame(look));
        setTimeout(reject, 30_000, new Error(`${shown} never showed.`));
        element.click();
        requestAnimationFrame(look);
      }),
    shown,
  );

export const review: Row = {
  name: 'review',

  async run({ paddock, scratch, seed, quick }) {
    const checkout = scratch.path('project');
    await makeChanges(scratch, checkout);
    const session = await Session.open(paddock, scratch, { hidden: 0 });
    const connection = await dialLocal({ socket: join(stateFolder(scratch), 'server.sock') } as Paths, 'the benchmark');
    if (!connection) throw new Error('The server has gone.');
    scratch.onClose(() => connection.close());
    const { api } = connection;
    const { id: workspace } = await api.workspaces.open({ path: checkout });
    const git = (...args: string[]) => scratch.run('git', '-C', checkout, ...args);
    const scoped = { checkout, scope: 'uncommitted' } as const;
    const { files } = await api.review.changes(scoped);
    const large = files.find(({ path }) => path === LARGE);
    if (files.length !== FILES || !large || large.added + large.removed !== LINES)
      throw new Error(`It listed ${files.length} files, with ${JSON.stringify(large)}.`);

    const sample = async (measure: () => Promise<number>) => {
      const times: number[] = [];
      while (times.length < (quick ? 2 : 7)) times.push(await measure());
      return times;
    };
    const time = (work: () => Promise<unknown>) => sample(() => timed(work));
    const gitList = await time(() => git('status', '--porcelain').then(() => git('diff', '--numstat')));
    const apiList = await time(() => api.review.changes(scoped));
    const gitDiff = await time(() => git('diff', '--', LARGE));
    const apiDiff = await time(() => api.review.diff({ ...scoped, paths: [LARGE] }));
    const passes = quick ? 1 : TYPING_PASSES;
    const idle = await timeEchoes(session, passes, seed);

    return withPage(scratch, { width: 1440, height: 900 }, async (page) => {
      const link = new URL(JSON.parse(await scratch.run(paddock.cli, 'web', '--no-open', '--json')).url);
      const token = new URLSearchParams(link.hash.slice(1)).get('token') ?? '';
      link.hash = `${new URLSearchParams({ token, workspace, view: 'board' })}`;
      await page.goto(link.href);
      const openList = () => timeClick(page, '[aria-label="Review main"]', '.changed-files [role="option"]');
      const leave = () => page.getByRole('button', { name: 'Back to the board' }).click();
      const openFile = (path: string) =>
        timeClick(page, `[role="option"][title="${path}"]`, `[aria-label="Diff of ${path}"] .diff-line`);
      const settled = (before: () => Promise<unknown>, measure: () => Promise<number>) =>
        sample(() =>
          before()
            .then(() => sleep(SETTLE_MS))
            .then(measure),
        );

      await openList();
      const pageList = await settled(leave, openList);
      const pageDiff = await settled(
        () => openFile(SMALL),
        () => openFile(LARGE),
      );

      let typing = true;
      const reopen = async () => {
        while (typing)
          await leave()
            .then(openList)
            .then(() => openFile(LARGE));
      };
      const typed = timeEchoes(session, passes, seed).finally(() => {
        typing = false;
      });
      const [echoes] = await Promise.all([typed, reopen()]);

      const target = atMostPlus(1.5, 'git', TWO_FRAMES_MS);
      const line = (what: string, ours: number[], git: number[]) =>
        figure({ work: `Review: ${what}`, unit: 'ms', target }, { paddock: ours, git });
      const echo = (percent: number, target?: Target) =>
        figure(
          { work: `Review: key to echo in a pane while both open over and over, p${percent}`, unit: 'ms', target },
          { paddock: echoes, idle },
          (samples) => percentile(samples, percent),
        );
      const [list, diff] = [`${FILES.toLocaleString('en')} changed files`, `a ${LINES.toLocaleString('en')}-line diff`];
      return [
        line(`${list}, API`, apiList, gitList),
        line(`${list}, click to paint`, pageList, gitList),
        line(`${diff}, API`, apiDiff, gitDiff),
        line(`${diff}, click to paint`, pageDiff, gitDiff),
        echo(50),
        echo(99, atMost(3, 'idle')),
      ];
    });
  },
};
