// The lists of tasks and of checkouts, each as the first thing that a new server is asked.

import { join } from 'node:path';
import type { Connection } from '../../src/client/connection.ts';
import { dialLocal } from '../../src/client/local.ts';
import type { Api } from '../../src/protocol/contract/index.ts';
import type { State } from '../../src/protocol/state.ts';
import { type Figure, figure } from '../figure.ts';
import { stateFolder } from '../multiplexers/paddock.ts';
import type { Scratch } from '../rig/scratch.ts';
import { Terminal } from '../rig/terminal.ts';
import { eventually, timed } from '../rig/waiting.ts';
import { below } from '../targets.ts';
import { makeProject, projectOf, workIn } from '../workloads/fleet.ts';
import type { Row } from './row.ts';

const ROWS = below(300);

async function finishTasks(api: Api, { env }: Scratch, path: string, count: number): Promise<void> {
  const tasks: string[] = [];
  for (let index = 0; index < count; index++) {
    const args = ['sh', '-c', workIn(index)];
    // With attempts left, it would be run again to commit the rest.
    tasks.push((await api.tasks.create({ path, title: `Chore ${index}`, sandbox: 'host', attempts: 0, args, env })).id);
  }
  for (const task of tasks)
    await eventually('a task to end', async () => (await api.tasks.get({ task })).status === 'review', 200);
}

/** What the board is drawn from. */
const stateThrough = (connection: Connection) =>
  new Promise<State>((resolve) => {
    connection.onMessage = (message) => message.type === 'state' && resolve(message.state);
    connection.send({ type: 'watch' });
  });

export const lists: Row = {
  name: 'lists',

  async run({ paddock, scratch, rounds, quick }) {
    const count = quick ? 20 : 200;
    const project = projectOf(scratch, 0);
    const socket = join(stateFolder(scratch), 'server.sock');
    const dial = () => eventually('the server', () => dialLocal({ socket }, 'the benchmark'));
    await paddock.openDetached(scratch, 0);
    await makeProject(scratch, project);
    await finishTasks((await dial()).api, scratch, project, count);

    const untilAll = (list: () => Promise<unknown[]>) =>
      timed(async () => {
        const { length } = await list();
        if (length !== count) throw new Error(`It listed ${length} of ${count}.`);
      });
    const untilTable = async (...words: string[]) => {
      const terminal = new Terminal(scratch, ['env', '-C', project, paddock.cli, ...words]);
      const shownAt = await terminal.shows('BRANCH');
      await terminal.runTime();
      return shownAt - terminal.startedAt;
    };
    const asJson = async (...words: string[]) =>
      JSON.parse(await scratch.run('env', '-C', project, paddock.cli, ...words, '--json'));
    const works = [
      {
        what: "the board's rows",
        target: ROWS,
        time: () => untilAll(async () => Object.values((await stateThrough(await dial())).tasks)),
      },
      { what: "the board's facts from git", time: () => untilAll(async () => (await dial()).api.tasks.list({})) },
      { what: '`task ls`', target: ROWS, time: () => untilTable('task', 'ls') },
      { what: '`worktree ls`, to its table', target: ROWS, time: () => untilTable('worktree', 'ls') },
      { what: '`worktree ls --json`, with all conflicts', time: () => untilAll(() => asJson('worktree', 'ls')) },
    ];

    const figures: Figure[] = [];
    for (const { what, target, time } of works) {
      const samples: number[] = [];
      for (let round = 0; round < rounds; round++) {
        // So that nothing which was known of the base still holds.
        await scratch.run('git', '-C', project, 'commit', '-q', '--allow-empty', '-m', 'Move on');
        await scratch.run(paddock.cli, 'server', 'restart');
        samples.push(await time());
      }
      const work = `${count} tasks in worktrees, just after a restart: ${what}`;
      figures.push(figure({ work, unit: 'ms', target }, { paddock: samples }));
    }
    return figures;
  },
};
