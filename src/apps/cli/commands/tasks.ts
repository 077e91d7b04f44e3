import { readFileSync } from 'node:fs';
import { isatty } from 'node:tty';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Client } from '../../../client/client.ts';
import { isWithin } from '../../../platform/paths.ts';
import type { TrashEntry } from '../../../protocol/checkout.ts';
import type { Api } from '../../../protocol/contract/index.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import { allNamed, severalTasks } from '../../../protocol/names.ts';
import { describeClosing, NO_ISOLATION, SANDBOX_KINDS, TASK_STATUSES, type Task } from '../../../protocol/task.ts';
import { printable } from '../../../protocol/text.ts';
import { JSON_OPTION, TASK_HELP, TIMEOUT_OPTION, YES_OPTION } from '../arguments.ts';
import { here } from '../checkouts.ts';
import { confirm } from '../confirm.ts';
import { connect, lastingClient } from '../connect.ts';
import { type Conflict, mergeEach, mergeOptions } from '../merging.ts';
import { shortName } from '../names.ts';
import { actOnEach, allOf, findAll } from '../operands.ts';
import { print, show, warn } from '../output.ts';
import { pathThere } from '../target.ts';
import { describeTask, lacksIsolation, taskTable } from '../task-text.ts';
import { attachTo } from './attach.ts';
import { restoreEach } from './trash.ts';

export const sandboxOption = () =>
  new Option('--sandbox <kind>', 'where it runs (default: bwrap on Linux, else docker)').choices(SANDBOX_KINDS);

function parseStatuses(text: string): string[] {
  const statuses = text.split(',').map((name) => name.trim().toLowerCase());
  if (statuses.every((name) => (TASK_STATUSES as readonly string[]).includes(name))) return statuses;
  throw new InvalidArgumentError(`The statuses are ${TASK_STATUSES.join(', ')}.`);
}

const textOf = (text: string | undefined) => (text === '-' ? new TextDecoder().decode(readFileSync(0)) : text);

const findTasks = (api: Api, references: string[]) =>
  findAll(references, async (reference) => asTarget(await api.tasks.get({ task: reference })));

const asTarget = (task: Task) => ({ id: task.id, name: shortName(task.title), task });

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

function queueCommands(task: Command): void {
  task
    .command('new')
    .description('queue a task in this workspace, on a branch of its own')
    .usage('TITLE [options] [-- ARGS...]')
    .argument('<title>')
    .argument('[args...]', 'the command, or with --agent extra flags for the agent')
    .option('--agent <id>')
    .option('--prompt <text>', 'default: the title; - is stdin')
    .option('--model <model>')
    .addOption(sandboxOption())
    .option('--branch <name>', 'default: from the title')
    .option('--base <branch>', "what it starts from (default: this checkout's branch)")
    .option(...JSON_OPTION)
    .action(async (title: string, args: string[], { json, prompt, ...options }) => {
      const created = await (await connect()).api.tasks.create({
        ...options,
        title,
        args,
        prompt: textOf(prompt),
        path: pathThere(),
        env: here().env,
      });
      if (lacksIsolation(created)) warn(NO_ISOLATION);
      show(created, { json }, ({ id }) => id);
    });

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

const subcommand = (task: Command, name: string, operand: string, description: string) =>
  task
    .command(name)
    .description(description)
    .argument(operand, TASK_HELP)
    .option(...JSON_OPTION);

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
        () => '',
      ),
    );

  subcommand(task, 'retry', '<task...>', 'queue a failed task again, with its files as they are').action(
    async (references: string[], options) => {
      const { api } = await connect();
      await actOnEach(await findTasks(api, references), options, {
        act: ({ id }) => api.tasks.sendBack({ task: id, env: here().env }),
      });
    },
  );

  subcommand(task, 'cancel', '<task...>', 'stop a queued or running task, and save its commits').action(
    async (references: string[], options) => {
      const { api } = await connect();
      await actOnEach(await findTasks(api, references), options, { act: ({ id }) => api.tasks.cancel({ task: id }) });
    },
  );

  subcommand(task, 'allow', '<task>', "add a host to the allow-list of a task's project")
    .argument('<host>', 'as in example.com, *.example.com, localhost:8080, or a preset such as npm')
    .action(async (reference: string, host: string) => (await connect()).api.tasks.allow({ task: reference, host }));
}

async function findDone(api: Api) {
  const tasks = await api.tasks.list({ path: pathThere() });
  return { targets: tasks.filter(({ status }) => status === 'done').map(asTarget), several: true };
}

function removedTask(entries: TrashEntry[], reference: string): TrashEntry {
  const removed = entries.flatMap(({ task, ...entry }) => (task ? { ...entry, task } : []));
  const named = allNamed(reference, removed, ({ id, task, branch }) => [
    [id, task.id, task.title, branch ?? id],
    task.workspace,
  ]);
  const placeOf = ({ task, branch }: (typeof named)[number]) => `${task.workspace}/${branch}`;
  // Of several that had the same branch, the newest comes first.
  const [entry] = named;
  if (!entry)
    throw new PaddockError('not-found', `No task "${reference}" is in the trash. \`paddock trash\` lists what is.`);
  if (named.every((other) => placeOf(other) === placeOf(entry))) return entry;
  throw severalTasks(
    reference,
    named.map((one) => `${one.task.id} (${placeOf(one)})`),
  );
}

function finishingCommands(task: Command): void {
  mergeOptions(
    subcommand(task, 'merge', '<task...>', "merge each task's commits into its base, and mark it done"),
  ).action(async (references: string[], options) => {
    const { api } = await connect();
    const { targets, several } = await findTasks(api, references);
    const sources = targets.map(({ id, name, task: { project } }) => ({
      id,
      name,
      subject: { checkout: project, task: id },
      handOver: async (conflict: Conflict) =>
        (await api.tasks.handOver({ task: id, ...conflict })).agent ?? 'Its command',
    }));
    await mergeEach(api, { targets: sources, several }, options);
  });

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
      await confirm(`Move ${titles} to the trash? ${branches} ${targets.length > 1 ? 'stay' : 'stays'}.`, options);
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
      await restoreEach(api, references, options, (reference) => removedTask(entries, reference).id);
    });
}

export function taskCommands(program: Command): void {
  const task = program
    .command('task')
    .summary('queue, follow, merge and remove tasks')
    .description('list all isolated work, queue more, look in on it, and merge it');
  queueCommands(task);
  followingCommands(task);
  steeringCommands(task);
  finishingCommands(task);
}
