import type { Command } from 'commander';
import type { Api } from '../../../protocol/contract/index.ts';
import type { Task } from '../../../protocol/task.ts';
import { uncommittedWork } from '../../../protocol/task.ts';
import { listed } from '../../../protocol/text.ts';
import { here, offerTrust } from '../checkouts.ts';
import { agrees } from '../confirm.ts';
import { connectInsisting } from '../connect.ts';
import { mergeEach, mergeOptions } from '../merging.ts';
import { shortName } from '../names.ts';
import { show, warn } from '../output.ts';
import { pathThere } from '../target.ts';
import { asTarget, findTasks, subcommand } from '../tasks.ts';

async function findReady(api: Api) {
  const { ready, others } = await api.merges.ready({ path: pathThere() });
  for (const { task, why } of others) warn(`${shortName(task.title)} is left out, since ${why}.`);
  return { targets: ready.map(asTarget), several: true };
}

async function offerCommit(task: Task, { yes }: { yes?: boolean }): Promise<boolean> {
  const files = uncommittedWork(task);
  if (files.length === 0) return false;
  return (
    yes ||
    (process.stdin.isTTY &&
      agrees(`"${task.title}" has not committed ${listed(files, 20)}. Commit and merge that too?`))
  );
}

export function taskMergeCommand(task: Command): void {
  mergeOptions(subcommand(task, 'merge', '[task...]', 'put tasks in the merge queue, and wait'))
    .option('--no-hand-over', 'do not send those to a queued task either')
    .option('--ready', "all of this workspace's tasks that are in review and have passed their check")
    .option('--rm', 'then move each to the trash, with its branch')
    .option('--no-wait', 'return at once; a failure goes to the inbox')
    .option('-y, --yes', 'commit uncommitted changes first, without asking')
    .action(async (references: string[], options, self: Command) => {
      if (options.ready && references.length > 0) self.error('Name tasks or give --ready, and not both.');
      if (!options.ready && references.length === 0) self.error('Name a task, or give --ready.');
      if (options.ready && options.commit)
        self.error('--commit names the head of one branch, so it cannot go with --ready.');
      const api = await connectInsisting();
      const { targets, several } = await (options.ready ? findReady(api) : findTasks(api, references));
      const [first] = targets;
      if (!first) return show([], options, () => 'No task of this workspace is ready.');
      if (options.check === undefined && process.stdin.isTTY)
        await offerTrust(api, here(first.task.project), { suggests: false });
      const sources = [];
      for (const { id, name, task } of targets)
        sources.push({
          id,
          name,
          work: { checkout: task.project, task: id, commitsChanges: await offerCommit(task, options) },
        });
      await mergeEach(api, { targets: sources, several }, options);
    });
}
