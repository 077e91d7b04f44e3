import type { Command } from 'commander';
import { PaddockError } from '../../../protocol/errors.ts';
import { printableLines } from '../../../protocol/text.ts';
import { here, offerTrust } from '../checkouts.ts';
import { connectInsisting } from '../connect.ts';
import { actOnEach } from '../operands.ts';
import { findTasks, subcommand } from '../tasks.ts';

async function tasksAndTrust(references: string[]) {
  const api = await connectInsisting();
  const tasks = await findTasks(api, references);
  if (process.stdin.isTTY)
    for (const project of new Set(tasks.targets.map(({ task }) => task.project))) await offerTrust(api, here(project));
  return { api, tasks };
}

/** The commands that run a line of the project's settings in a task's checkout. */
export function jobCommands(task: Command): void {
  subcommand(task, 'check', '<task...>', "run the project's check in a task's checkout, and wait").action(
    async (references: string[], options) => {
      const { api, tasks } = await tasksAndTrust(references);
      await actOnEach(tasks, options, {
        act: ({ id }) => api.tasks.check({ task: id, env: here().env }),
        describe: ({ check: { state, summary } }) => (state === 'passed' ? 'Passed.' : printableLines(summary ?? '')),
        together: true,
        async verify({ check: { state } }) {
          if (state === 'failed') throw new PaddockError('refused', 'The check failed.');
          if (state !== 'passed')
            throw new PaddockError('refused', 'The check was stopped, or the files changed while it ran.');
        },
      });
    },
  );

  subcommand(task, 'setup', '<task...>', "run the project's set-up in a task's checkout again, and wait").action(
    async (references: string[], options) => {
      const { api, tasks } = await tasksAndTrust(references);
      await actOnEach(tasks, options, {
        act: ({ id }) => api.tasks.setUp({ task: id, env: here().env }),
        describe: ({ setup: { state, summary } }) =>
          state === 'passed' ? 'It is set up.' : printableLines(summary ?? ''),
        async verify({ setup: { state } }) {
          if (state !== 'passed')
            throw new PaddockError('refused', `The set-up ${state === 'failed' ? 'failed' : 'was stopped'}.`);
        },
      });
    },
  );

  subcommand(task, 'run', '<task...>', "start the project's dev server for a task, on that task's ports")
    .option('--stop', 'stop it')
    .action(async (references: string[], options) => {
      const { api, tasks } = await tasksAndTrust(references);
      await actOnEach(tasks, options, {
        act: ({ id }) => api.tasks.run({ task: id, stop: options.stop, env: here().env }),
        describe: ({ devServer }) => (devServer ? `http://localhost:${devServer.port}` : undefined),
      });
    });
}
