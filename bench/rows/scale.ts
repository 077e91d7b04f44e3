import { join } from 'node:path';
import { dialLocal } from '../../src/client/local.ts';
import type { Api } from '../../src/protocol/contract/index.ts';
import { type Figure, figure } from '../figure.ts';
import { stateFolder } from '../multiplexers/paddock.ts';
import { type Scratch, withScratch } from '../rig/scratch.ts';
import { eventually, timed } from '../rig/waiting.ts';
import { atMost } from '../targets.ts';
import { NEEDLES } from '../workloads/conversations.ts';
import { fill, projectOf } from '../workloads/fleet.ts';
import { Random } from '../workloads/random.ts';
import type { Bench, Row } from './row.ts';

const USUAL = 'usual size';
const TIMES = 3;

/** `#` stands for the number of the try. Each runs in the first project. */
const COMMANDS = [
  ...[
    'ls',
    'inbox',
    'top',
    'doctor',
    'server status',
    'agents',
    'answers',
    'queue',
    'restore --dry-run',
    'recipe ls',
    'host ls',
  ],
  ...[
    'new --name extra-# -- cat',
    'send extra-# hello',
    'keys extra-# Enter',
    'wait extra-# --text hello',
    'rename extra-# last-#',
  ],
  ...['read pane-# --history', 'explain pane-#', 'mute pane-#', 'stop last-# --yes', 'web --no-open'],
  ...['history', 'history --all', `history --all --search ${NEEDLES[0]}`, 'usage --no-quota'],
  ...[
    'worktree ls',
    'new --name fresh-# --worktree fresh-# -- true',
    'stop fresh-# --yes',
    'worktree rm fresh-# --yes',
  ],
  ...['trash ls', 'worktree restore fresh-#', 'review diff --checkout branch-#', 'worktree merge branch-1#'],
  ...['task ls', 'task new extra-# -- true', 'task show extra-#', 'task cancel extra-#', 'task rm extra-# --yes'],
  ...['group ls', 'group inspect', 'mail send main hello', 'mail ls'],
];

/** What the web workspace asks and no command does. */
function proceduresOf(
  api: Api,
  scratch: Scratch,
  workspace: string,
): Record<string, (attempt: number) => Promise<unknown>> {
  const checkout = projectOf(scratch, 0);
  return {
    'panes.whereabouts': (attempt) => api.panes.whereabouts({ pane: `pane-${attempt}` }),
    'history.searchScrollback': () => api.history.searchScrollback({ query: '1999' }),
    'checkouts.branches': () => api.checkouts.branches({ checkout }),
    'files.index': () => api.files.index({ workspace }),
    'devServers.ports': () => api.devServers.ports({ workspace }),
    'workspaces.browse': () => api.workspaces.browse({ path: scratch.home }),
    'settings.set': (attempt) => api.settings.set({ key: ['stall_seconds'], value: 600 + attempt }),
  };
}

async function measure({ paddock, seed }: Bench, scratch: Scratch, factor: number): Promise<Record<string, number[]>> {
  await paddock.openDetached(scratch, 0);
  const dial = () => dialLocal({ socket: join(stateFolder(scratch), 'server.sock') }, 'the benchmark');
  const connection = await eventually('the server', dial);
  const { api } = connection;
  await fill(api, scratch, new Random(seed), factor);
  const project = projectOf(scratch, 0);
  const run = (line: string) => scratch.run('env', '-C', project, paddock.cli, ...line.split(' '));
  await run('review diff');
  const works = [
    ...Object.entries(proceduresOf(api, scratch, (await api.workspaces.open({ path: project })).id)),
    ...COMMANDS.map(
      (line) =>
        [
          `\`paddock ${line.replaceAll('-#', '').replace('-1#', '')}\``,
          (attempt: number) => run(line.replaceAll('#', `${attempt}`)),
        ] as const,
    ),
    ['`paddock server restart`', () => run('server restart')] as const,
  ];
  const samples: Record<string, number[]> = {};
  for (const [name, work] of works) {
    samples[name] = [];
    for (let attempt = 0; attempt < TIMES; attempt++) samples[name].push(await timed(() => work(attempt)));
  }
  return samples;
}

export const scale: Row = {
  name: 'scale',

  async run(bench): Promise<Figure[]> {
    const factor = bench.quick ? 2 : 10;
    const usual = await withScratch((scratch) => measure(bench, scratch, 1));
    const large = await withScratch((scratch) => measure(bench, scratch, factor));
    return Object.entries(large).map(([name, paddock]) =>
      figure(
        { work: `At ${factor} times the size: ${name}`, unit: 'ms', target: atMost(factor, USUAL) },
        { paddock, [USUAL]: usual[name] ?? [] },
      ),
    );
  },
};
