import { type Command, InvalidArgumentError, Option } from 'commander';
import { LONGEST_TITLE, NO_ISOLATION, type Task } from '../../../protocol/task.ts';
import { warnOfAliases } from '../aliases.ts';
import { JSON_OPTION, parseAgents } from '../arguments.ts';
import { here, offerTrust } from '../checkouts.ts';
import { connectInsisting } from '../connect.ts';
import { show, warn } from '../output.ts';
import { pathThere } from '../target.ts';
import { lacksIsolation } from '../task-text.ts';
import { sandboxOption, textOf } from '../tasks.ts';

function parseAttempts(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('Write a whole number.');
  return Number(text);
}

const parseTasks = (text: string, earlier: string[] = []) => [
  ...earlier,
  ...text.split(',').map((name) => name.trim()),
];

/** Commander does not say which operands came after `--`, and the title may be left out. */
function splitOperands(operands: string[], hasPrompt: boolean): { first: string | undefined; args: string[] } {
  const dashes = process.argv.indexOf('--');
  const isAllArgs = hasPrompt && dashes >= 0 && process.argv.length - dashes - 1 === operands.length;
  return isAllArgs ? { first: undefined, args: operands } : { first: operands[0], args: operands.slice(1) };
}

function titleAndPrompt(first: string | undefined, prompt: string | undefined) {
  if (prompt !== undefined) return { title: first, prompt: textOf(prompt) };
  const isPrompt =
    first !== undefined && (first === '-' || first.trim().includes('\n') || first.length > LONGEST_TITLE);
  return isPrompt ? { prompt: textOf(first) } : { title: first };
}

function warningsFor(task: Task): string[] {
  const { agent, approvals, sandbox } = task;
  const asks =
    sandbox === 'host'
      ? `${agent} runs with your own settings, so it stops wherever those ask for your approval.`
      : `${agent} will stop wherever it needs your approval. --no-approvals lets it work on alone in its sandbox.`;
  return [...(lacksIsolation(task) ? [NO_ISOLATION] : []), ...(approvals ? [asks] : [])];
}

export function newTaskCommand(task: Command): void {
  task
    .command('new')
    .description('queue a task in this workspace, on a branch of its own')
    .usage('[TITLE] [options] [-- ARGS...]')
    .argument('[title]', 'what to do. A long text is the prompt, and gives the title; - is stdin')
    .argument('[args...]', 'the command, or with --agent extra flags for the agent')
    .option('--agent <id>')
    .addOption(
      new Option('--agents <ids>', 'alternatives, with commas; one may repeat, or be ID:MODEL')
        .argParser(parseAgents)
        .conflicts('agent'),
    )
    .option('--prompt <text>', 'default: the title; - is stdin')
    .option('--issue <issue>', 'a GitHub issue, by number or address, for the title and the start of the prompt')
    .option('--model <model>')
    .addOption(sandboxOption())
    .option('--branch <name>', 'default: from the title')
    .option('--base <branch>', "what it starts from (default: this checkout's branch)")
    .option('--after <tasks>', 'start once these are merged, with commas', parseTasks)
    .option('--attempts <number>', 'how many times a failure is handed back (default: 2)', parseAttempts)
    .option('--merge', 'merge it, unseen, once its check passes')
    .option('--no-approvals', 'let its agent act without asking; for an isolated sandbox only')
    .option(...JSON_OPTION)
    .action(async (_title, _args, { json, prompt, agents, ...options }, self: Command) => {
      const hasPrompt = (prompt ?? options.issue) !== undefined;
      const { first, args } = splitOperands(self.args, hasPrompt);
      if (first === undefined && !hasPrompt) self.error('Give a title, a prompt or an issue.');
      const wanted = titleAndPrompt(first, prompt);
      const api = await connectInsisting();
      await offerTrust(api, here());
      const request = { ...options, ...wanted, args, path: pathThere(), env: here().env, key: crypto.randomUUID() };
      const created = agents
        ? await api.tasks.createAlternatives({ ...request, agents })
        : await api.tasks.create(request);
      const all = [created].flat();
      for (const warning of new Set(all.flatMap(warningsFor))) warn(warning);
      show(created, { json }, () => all.map(({ id }) => id).join('\n'));
      await warnOfAliases(
        api,
        all.map(({ agent }) => agent),
      );
    });
}
