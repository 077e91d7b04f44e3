import type { Command } from 'commander';
import { JSON_OPTION, TASK_HELP } from '../arguments.ts';
import { here } from '../checkouts.ts';
import { connect } from '../connect.ts';
import { actOnEach } from '../operands.ts';
import { table, warn } from '../output.ts';
import { findTasks } from '../tasks.ts';

/** What `task pr` and `worktree pr` share. */
export const pullRequestOptions = (command: Command): Command =>
  command
    .option('--title <text>', "default: its task's title, or from its commits")
    .option('--body <text>', 'default: from its commits')
    .option('--draft', 'open it as a draft')
    .option(...JSON_OPTION)
    .hook('preAction', (self) => {
      const { title, body } = self.opts();
      if (self.args.length > 1 && (title ?? body) !== undefined)
        self.error('--title and --body are for one pull request, so they cannot go with several.');
    });

export function describeOpened({ url, notice }: { url: string; notice: string | null }): string {
  if (notice) warn(notice);
  return table([[url]]);
}

export function pullRequestCommand(task: Command): void {
  pullRequestOptions(
    task
      .command('pr')
      .description("push a task's branch, open a pull request through gh, and follow it; run it again to push again")
      .argument('<task...>', TASK_HELP),
  ).action(async (references: string[], { json, ...request }) => {
    const { api } = await connect();
    const tasks = await findTasks(api, references);
    await actOnEach(
      tasks,
      { json },
      {
        act: ({ id }) => api.tasks.openPullRequest({ ...request, task: id, env: here().env }),
        describe: describeOpened,
      },
    );
  });
}
