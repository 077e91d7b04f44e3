import { readFileSync } from 'node:fs';
import { isatty } from 'node:tty';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { join } from 'shlex';
import type { Connection } from '../../../client/connection.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import {
  describeClosing,
  NO_ISOLATION,
  SANDBOX_KINDS,
  TASK_STATUSES,
  type Task,
  terminalLink,
} from '../../../protocol/task.ts';
import { age, listed, printable, printableLines } from '../../../protocol/text.ts';
import { JSON_OPTION, TIMEOUT_OPTION, YES_OPTION } from '../arguments.ts';
import { here } from '../checkouts.ts';
import { confirm } from '../confirm.ts';
import { connect, lastingClient } from '../connect.ts';
import { land, mergeOptions } from '../merging.ts';
import { count, excerpt, print, show, table, warn } from '../output.ts';
import { pathThere } from '../target.ts';
import { attachTo } from './attach.ts';
import { restore } from './trash.ts';

const TASK_HELP = "the task's id or title";

export const sandboxOption = () =>
  new Option('--sandbox <kind>', 'where it runs (default: bwrap on Linux, else docker)').choices(SANDBOX_KINDS);

const sandboxOf = ({ sandbox }: Task) => (sandbox === 'host' ? 'host (no isolation)' : sandbox);

function outcomeOf({ status, error, commits, uncommitted }: Task): string {
  if (error) return error;
  if (status === 'queued' || status === 'running') return '';
  return (
    [commits > 0 && count(commits, 'commit'), uncommitted && `${count(uncommitted.count, 'file')} uncommitted`]
      .filter(Boolean)
      .join(', ') || 'no change'
  );
}

function describe(task: Task): string {
  const { id, title, status, agent, command, branch, base, enforced, uncommitted, refused, message, error } = task;
  const unenforced = Object.entries(enforced ?? {}).flatMap(([limit, holds]) => (holds ? [] : limit));
  const rows = [
    ['Task', `${id}  ${title}`],
    ['Status', `${status}, for ${age(task.statusSince)}`],
    ['Waiting', task.waiting ?? ''],
    ['Runs', agent ?? join(command)],
    ['Sandbox', task.sandbox === 'host' ? `host. ${NO_ISOLATION}` : task.sandbox],
    ['Not enforced', unenforced.length > 0 ? `the limit on ${unenforced.join(' and ')}` : ''],
    ['Branch', `${branch}, from ${base}`],
    ['Merged', task.merged ? `into ${task.merged.into}` : ''],
    ['Changes', outcomeOf({ ...task, error: null })],
    ['Uncommitted', uncommitted ? `${listed(uncommitted.files, 20)} (a copy is in ${uncommitted.ref})` : ''],
    ['Refused hosts', refused.length > 0 ? `${refused.join(', ')} (\`paddock task allow ${id} HOST\`)` : ''],
    ['Terminal', terminalLink(task)],
  ];
  return [
    table(rows.filter(([, value]) => value)),
    ...[error, message].flatMap((text) => (text ? printableLines(text) : [])),
  ].join('\n\n');
}

function parseStatuses(text: string): string[] {
  const statuses = text.split(',').map((name) => name.trim().toLowerCase());
  if (statuses.every((name) => (TASK_STATUSES as readonly string[]).includes(name))) return statuses;
  throw new InvalidArgumentError(`The statuses are ${TASK_STATUSES.join(', ')}.`);
}

const textOf = (text: string | undefined) => (text === '-' ? new TextDecoder().decode(readFileSync(0)) : text);

async function close({ api }: Connection, task: string, options: { json?: boolean }): Promise<void> {
  const closed = await api.tasks.close({ task });
  if (options.json) warn(closed.notice);
  show(closed.task, options, () => printable(closed.notice));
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
  const task = await later.api.tasks.get({ task: pane.sandbox?.task ?? reference });
  print(printable(`The task is still held. ${describeClosing(task)}`));
  const agreed = await confirm('Close now?', {}).then(
    () => true,
    () => false,
  );
  if (agreed) await close(later, task.id, {});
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
      if (created.sandbox === 'host') warn(NO_ISOLATION);
      show(created, { json }, ({ id }) => id);
    });

  task
    .command('ls')
    .description("list this workspace's tasks")
    .option('--all', 'those of every workspace')
    .option(...JSON_OPTION)
    .action(async (options) => {
      const tasks = await (await connect()).api.tasks.list({ path: options.all ? undefined : pathThere() });
      const rows = tasks.map((one) => [
        one.id,
        one.status,
        sandboxOf(one),
        excerpt(one.title, 40),
        excerpt(outcomeOf(one), 60),
      ]);
      show(tasks, options, () =>
        rows.length > 0
          ? table([['ID', 'STATUS', 'SANDBOX', 'TITLE', 'OUTCOME'], ...rows])
          : 'No tasks. `paddock task new` queues one.',
      );
    });
}

export function taskCommands(program: Command): void {
  const task = program
    .command('task')
    .summary('queue, follow, merge and remove tasks')
    .description('queue work for agents in sandboxes, look in on it, and merge it');
  queueCommands(task);
  const command = (name: string, description: string) =>
    task
      .command(name)
      .description(description)
      .argument('<task>', TASK_HELP)
      .option(...JSON_OPTION);

  command('show', "print a task's outcome, with the agent's last message").action(async (reference: string, options) =>
    show(await (await connect()).api.tasks.get({ task: reference }), options, describe),
  );

  command('wait', 'wait until a task has one of these statuses')
    .option('--status <statuses>', 'with commas', parseStatuses, ['review', 'done', 'failed'])
    .option(...TIMEOUT_OPTION)
    .action(async (reference: string, options) => {
      const connection = await connect();
      const { id } = await connection.api.tasks.get({ task: reference });
      const client = lastingClient(connection);
      const reached = await new Promise<Task>((resolve, reject) => {
        if (options.timeout !== undefined)
          setTimeout(
            () => reject(new PaddockError('timeout', `Timed out after ${options.timeout} s.`)),
            Math.min(2 ** 31 - 1, 1000 * options.timeout),
          );
        client.subscribe(() => {
          const { status, state } = client.getSnapshot();
          const now = state.tasks[id];
          if (now && options.status.includes(now.status)) resolve(now);
          else if (!now && status === 'online') reject(new PaddockError('refused', 'That task was removed.'));
        });
      });
      show(reached, options, describe);
    });

  command('open', "open a shell in a task's sandbox")
    .addOption(new Option('--inspect', 'read-only and with no network, while the agent goes on').conflicts('takeOver'))
    .option('--take-over', 'stop the agent and hold the task, to work in its files')
    .action(openTerminal);

  command('close', 'end a take-over: save its commits, and lift the hold').action(async (reference: string, options) =>
    close(await connect(), reference, options),
  );

  command('reply', 'send a task back to its agent; `paddock review send --task` sends line comments')
    .argument('<text>', '- is stdin')
    .action(async (reference: string, text: string, options) =>
      show(
        await (await connect()).api.tasks.sendBack({ task: reference, text: textOf(text), env: here().env }),
        options,
        () => '',
      ),
    );

  command('retry', 'queue a failed task again, with its files as they are').action(async (reference: string, options) =>
    show(await (await connect()).api.tasks.sendBack({ task: reference, env: here().env }), options, () => ''),
  );

  command('cancel', 'stop a queued or running task, and save its commits').action(async (reference: string, options) =>
    show(await (await connect()).api.tasks.cancel({ task: reference }), options, () => ''),
  );

  mergeOptions(command('merge', "merge a task's commits into its base, and mark it done")).action(
    async (reference: string, options) => {
      const { api } = await connect();
      const { id: task, project: checkout } = await api.tasks.get({ task: reference });
      const handOver = async (conflict: { into: string; files: string[] }) =>
        (await api.tasks.handOver({ task, ...conflict })).agent ?? 'Its command';
      await land(api, { checkout, task }, options, handOver);
    },
  );

  command('allow', "add a host to the allow-list of a task's project")
    .argument('<host>', 'as in example.com, *.example.com, localhost:8080, or a preset such as npm')
    .action(async (reference: string, host: string) => (await connect()).api.tasks.allow({ task: reference, host }));

  command('rm', 'move a task to the trash for 14 days; its branch and its conversations stay')
    .option('--force', 'also one that is running or held, or that cannot be saved')
    .option(...YES_OPTION)
    .action(async (reference: string, options) => {
      const { api } = await connect();
      const { id, title, branch } = await api.tasks.get({ task: reference });
      await confirm(`Move "${title}" to the trash? ${branch} stays.`, options);
      const removed = await api.tasks.remove({ task: id, force: options.force });
      if (removed.notice) warn(removed.notice);
      show(removed, options, () => `Removed. \`paddock task restore ${id}\` brings it back for 14 days.`);
    });

  command('restore', 'bring a removed task back, with all its files')
    .addOption(new Option(...YES_OPTION).hideHelp())
    .action(async (reference: string, options) => {
      const { api } = await connect();
      const wanted = reference.trim().toLowerCase();
      const entry = (await api.trash.list({})).find(({ id, task, branch }) =>
        task ? [id, task.id, task.title.toLowerCase(), branch?.toLowerCase()].includes(wanted) : false,
      );
      if (!entry)
        throw new PaddockError('not-found', `No task "${reference}" is in the trash. \`paddock trash\` lists what is.`);
      await restore(api, entry.id, options);
    });
}
