import { isatty } from 'node:tty';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Client } from '../../../client/client.ts';
import { isWithin } from '../../../platform/paths.ts';
import type { Api } from '../../../protocol/contract/index.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import { describeClosing, NO_ISOLATION, TASK_STATUSES, type Task } from '../../../protocol/task.ts';
import { printable } from '../../../protocol/text.ts';
import { JSON_OPTION, TIMEOUT_OPTION, YES_OPTION } from '../arguments.ts';
import { here } from '../checkouts.ts';
import { confirm } from '../confirm.ts';
import { connect, lastingClient } from '../connect.ts';
import { actOnEach, allOf } from '../operands.ts';
import { print, show, warn } from '../output.ts';
import { pathThere } from '../target.ts';
import { describeTask, taskTable } from '../task-text.ts';
import { asTarget, findTasks, subcommand, textOf } from '../tasks.ts';
import { attachTo } from './attach.ts';
import { jobCommands } from './task-jobs.ts';
import { judgingCommands } from './task-judging.ts';
import { taskMergeCommand } from './task-merge.ts';
import { newTaskCommand } from './task-new.ts';
import { pullRequestCommand } from './task-pr.ts';
import { removedTask, restoreEach } from './trash.ts';

function parseStatuses(text: string): string[] {
  const statuses = text.split(',').map((name) => name.trim().toLowerCase());
  if (statuses.every((name) => (TASK_STATUSES as readonly string[]).includes(name))) return statuses;
  throw new InvalidArgumentError(`The statuses are ${TASK_STATUSES.join(', ')}.`);
}

function untilStatus(client: Client, id: string, statuses: string[], timeout: number | undefined): Promise<Task> {
  return new Promise((resolve, reject) => {
    if (timeout !== undefined)
      setTimeout(
        () => reject(new PaddockError('timeout', `Timed out after ${timeout} s.`)),
        Math.min(2 ** 31 - 1, 1000 * timeout),
      );
    client.subscribe(() => {
      const { status, state } = client.getSnapshot();
      const now = state.tasks[id];
      if (now && statuses.includes(now.status)) resolve(now);
      else if (!now && status === 'online') reject(new PaddockError('refused', 'That task was removed.'));
    });
  });
}

async function openTerminal(
  reference: string,
  options: { inspect?: boolean; takeOver?: boolean; json?: boolean },
  command: Command,
): Promise<void> {
  if (!options.inspect && !options.takeOver)
    command.error('Choose --inspect, which leaves the agent running, or --take-over, which stops it.');
  const connection = await connect();
  const attaches = !options.json && isatty(0) && isatty(1);
  const pane = await connection.api.tasks.open({
    task: reference,
    mode: options.inspect ? 'inspect' : 'take-over',
    env: here().env,
  });
  if (pane.sandbox?.kind === 'host') warn(NO_ISOLATION);
  if (!attaches) return show(pane, options, ({ name }) => name);

  const how = await attachTo(connection, pane, { control: true, untilExit: true });
  if (how === 'closed') return;
  if (how === 'detached')
    return print(
      `It stays open. \`paddock attach ${pane.name} --control\` goes back, and \`paddock stop ${pane.name}\` closes it.`,
    );
  const later = await connect();
  if (options.inspect) return void (await later.api.panes.stop({ pane: pane.id }));
  const task = await later.api.tasks.get({ task: pane.task?.id ?? reference });
  print(printable(`The task is still held. ${describeClosing(task)}`));
  const agreed = await confirm('Close now?', {}).then(
    () => true,
    () => false,
  );
  if (agreed) print(printable((await later.api.tasks.close({ task: task.id })).notice));
  else print(`\`paddock task close ${task.id}\` closes it later.`);
}

function listCommand(task: Command): void {
  task
    .command('ls')
    .description("list this workspace's tasks")
    .option('--all', 'those of every workspace')
    .option(...JSON_OPTION)
    .action(async (options) => {
      const { api } = await connect();
      const path = options.all ? undefined : pathThere();
      const [tasks, panes] = await Promise.all([api.tasks.list({ path }), options.json ? [] : api.panes.list({})]);
      show(tasks, options, () =>
        tasks.length > 0 ? taskTable(tasks, panes) : 'No tasks. `paddock task new` queues one.',
      );
    });
}

function followingCommands(task: Command): void {
  subcommand(task, 'show', '<task...>', "print a task's outcome, with the agent's last message").action(
    async (references: string[], options) =>
      actOnEach(await findTasks((await connect()).api, references), options, {
        act: async (target) => target.task,
        describe: describeTask,
        layout: 'section',
      }),
  );

  subcommand(task, 'wait', '<task...>', 'wait until each task has one of these statuses')
    .option('--status <statuses>', 'with commas', parseStatuses, ['review', 'done', 'failed'])
    .option(...TIMEOUT_OPTION)
    .action(async (references: string[], options) => {
      const connection = await connect();
      const tasks = await findTasks(connection.api, references);
      const client = lastingClient(connection);
      await actOnEach(tasks, options, {
        act: ({ id }) => untilStatus(client, id, options.status, options.timeout),
        describe: describeTask,
        layout: 'section',
        together: true,
      });
    });
}

const describeSent = ({ status, waiting }: Task): string =>
  status === 'queued' && waiting ? printable(`Queued. ${waiting}`) : 'Sent back to work.';

function steeringCommands(task: Command): void {
  subcommand(task, 'open', '<task>', "open a shell in a task's checkout")
    .addOption(new Option('--inspect', 'read-only and with no network, while the agent goes on').conflicts('takeOver'))
    .option('--take-over', 'stop the agent and hold the task, to work in its files')
    .action(openTerminal);

  subcommand(task, 'close', '<task...>', 'end a take-over: save its commits, and lift the hold').action(
    async (references: string[], options) => {
      const { api } = await connect();
      const notices = new Map<string, string>();
      await actOnEach(await findTasks(api, references), options, {
        async act({ id }) {
          const closed = await api.tasks.close({ task: id });
          if (options.json) warn(closed.notice);
          notices.set(id, printable(closed.notice));
          return closed.task;
        },
        describe: ({ id }) => notices.get(id),
      });
    },
  );

  subcommand(task, 'reply', '<task>', 'send a task back to its agent; `paddock review send --task` sends line comments')
    .argument('<text>', '- is stdin')
    .action(async (reference: string, text: string, options) =>
      show(
        await (await connect()).api.tasks.sendBack({ task: reference, text: textOf(text), env: here().env }),
        options,
        describeSent,
      ),
    );

  subcommand(
    task,
    'retry',
    '<task...>',
    'queue a failed task again, with its files as they are, or start one that waits',
  ).action(async (references: string[], options) => {
    const { api } = await connect();
    await actOnEach(await findTasks(api, references), options, {
      act: ({ id }) => api.tasks.sendBack({ task: id, env: here().env }),
      describe: describeSent,
    });
  });

  subcommand(
    task,
    'fix',
    '<task...>',
    "send a task's agent its failed check, its conflict, or its pull request's feedback",
  ).action(async (references: string[], options) => {
    const { api } = await connect();
    await actOnEach(await findTasks(api, references), options, {
      act: ({ id }) => api.tasks.fix({ task: id, env: here().env }),
      describe: describeSent,
    });
  });

  subcommand(
    task,
    'cancel',
    '<task...>',
    'stop a queued or running task and save its commits, or take one out of the merge queue',
  ).action(async (references: string[], options) => {
    const { api } = await connect();
    await actOnEach(await findTasks(api, references), options, {
      act: ({ id }) => api.tasks.cancel({ task: id }),
      describe: ({ id }, { task: before }) =>
        before.merging ? 'It is out of the merge queue.' : `Cancelled. \`paddock task retry ${id}\` runs it again.`,
    });
  });

  subcommand(task, 'allow', '<task>', "add a host to the allow-list of a task's project")
    .argument('<host>', 'as in example.com, *.example.com, localhost:8080, or a preset such as npm')
    .action(async (reference: string, host: string) => (await connect()).api.tasks.allow({ task: reference, host }));
}

async function findDone(api: Api) {
  const tasks = await api.tasks.list({ path: pathThere() });
  return { targets: tasks.filter(({ status }) => status === 'done').map(asTarget), several: true };
}

function removalCommands(task: Command): void {
  subcommand(task, 'rm', '[task...]', 'move a task to the trash for 14 days; its branch and its conversations stay')
    .option('--done', "all of this workspace's tasks that are done")
    .option('--force', 'also one that is running or held, or that cannot be saved')
    .option(...YES_OPTION)
    .action(async (references: string[], options, self: Command) => {
      if (options.done && references.length > 0) self.error('Name tasks or give --done, and not both.');
      if (!options.done && references.length === 0) self.error('Name a task, or give --done.');
      const { api } = await connect();
      const tasks = await (options.done ? findDone(api) : findTasks(api, references));
      const { targets } = tasks;
      if (targets.length === 0) return show([], options, () => 'No task of this workspace is done.');
      const titles = allOf(targets.map(({ task: { title } }) => `"${title}"`));
      const branches = allOf(targets.map(({ task: { branch } }) => branch));
      const kept = targets.length > 1 ? `The branches ${branches} stay.` : `The branch ${branches} stays.`;
      await confirm(`Move ${titles} to the trash? ${kept}`, options);
      await actOnEach(tasks, options, {
        holdsThisCommand: ({ task: { files } }) => isWithin(files, pathThere()),
        async act({ id }) {
          const removed = await api.tasks.remove({ task: id, force: options.force });
          if (removed.notice) warn(removed.notice);
          return removed;
        },
        describe: (_, { id }) => `Removed. \`paddock task restore ${id}\` brings it back for 14 days.`,
      });
    });

  subcommand(task, 'restore', '<task...>', 'bring a removed task back, with all its files')
    .addOption(new Option(...YES_OPTION).hideHelp())
    .action(async (references: string[], options) => {
      const { api } = await connect();
      const entries = await api.trash.list({});
      await restoreEach(api, references, options, (reference) => {
        const entry = removedTask(entries, reference);
        if (entry) return entry.id;
        throw new PaddockError('not-found', `No task "${reference}" is in the trash. \`paddock trash\` lists what is.`);
      });
    });
}

export function taskCommands(program: Command): void {
  const task = program
    .command('task')
    .summary('queue, follow, merge and remove tasks')
    .description('list all isolated work, queue more, look in on it, and merge it');
  newTaskCommand(task);
  listCommand(task);
  followingCommands(task);
  steeringCommands(task);
  jobCommands(task);
  judgingCommands(task);
  taskMergeCommand(task);
  pullRequestCommand(task);
  removalCommands(task);
}
