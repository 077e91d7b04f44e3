// What `worktree merge` and `task merge` share.

import { type Command, Option } from 'commander';
import type { Api } from '../../protocol/contract/index.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { MergeResult, MergeUnderWay, Method } from '../../protocol/merge.ts';
import { listed, printable, printableLines } from '../../protocol/text.ts';
import { YES_OPTION } from './arguments.ts';
import { here } from './checkouts.ts';
import { actOnEach, type Operands, type Target } from './operands.ts';
import { warn } from './output.ts';

const SHOWN_LINES = 40;

interface MergeFlags {
  squash?: boolean;
  rebase?: boolean;
  into?: string;
  commit?: string;
  message?: string;
  check?: string | false;
  handOver?: boolean;
  json?: boolean;
}

export const mergeOptions = (command: Command): Command =>
  command
    .addOption(new Option('--squash', 'as one commit').conflicts('rebase'))
    .option('--rebase', 'as copies of its commits on top of the base')
    .option('--into <branch>', 'merge into this branch, and not its base')
    .option('--commit <id>', 'only if its head is still this commit (default: that of the last `review diff`)')
    .option('-m, --message <text>', 'for the merge or the squashed commit')
    .option('--check <command>', "run this on the result, in place of the project's check")
    .option('--no-check', 'run no check')
    .option('--hand-over', 'on a conflict, ask the agent to resolve it')
    .addOption(new Option(...YES_OPTION).hideHelp())
    .hook('preAction', (self) => {
      if (self.opts().commit !== undefined && self.args.length > 1)
        self.error('--commit names the head of one branch, so it cannot go with several.');
    });

async function explainFailure(api: Api, result: MergeResult): Promise<string | null> {
  if (result.outcome === 'conflict')
    return `It conflicts with ${result.into} in ${listed(result.files, 20)}. Nothing was changed.`;
  if (result.outcome !== 'check-failed') return null;
  const [{ text }, { name }] = await Promise.all([
    api.panes.read({ pane: result.pane, history: true }),
    api.panes.get({ pane: result.pane }),
  ]);
  process.stderr.write(`${printableLines(text).split('\n').slice(-SHOWN_LINES).join('\n')}\n`);
  return `The check failed with exit code ${result.exitCode}, so nothing was changed. The pane ${name} has all of its output.`;
}

function describeResult({ outcome, into }: MergeResult): string {
  if (outcome === 'landed') return printable(`Merged into ${into}.`);
  return outcome === 'nothing' ? printable(`${into} already has all of its commits.`) : '';
}

export interface Conflict {
  into: string;
  files: string[];
}

interface MergeSource extends Target {
  subject: MergeUnderWay['subject'];
  /** Gives the name of whoever it asked to resolve the conflict. */
  handOver(conflict: Conflict): Promise<string>;
}

/** Merges them in order, and fails unless all are merged. Ctrl-C cancels the one under way, and those after it. */
export async function mergeEach(api: Api, sources: Operands<MergeSource>, flags: MergeFlags): Promise<void> {
  const { squash, rebase, into, commit, message, check } = flags;
  const method: Method = squash ? 'squash' : rebase ? 'rebase' : 'merge';
  let underWay: MergeSource | undefined;
  let cancelled = false;
  process.once('SIGINT', () => {
    cancelled = true;
    if (underWay) api.checkouts.cancelLanding(underWay.subject).catch(() => {});
  });

  await actOnEach(sources, flags, {
    async act(source) {
      if (cancelled) throw new PaddockError('refused', 'Not merged, since the command was cancelled.');
      underWay = source;
      const { checkout, task } = source.subject;
      const request = { ...here(checkout), method, into, commit, message, check };
      const result = await (task ? api.tasks.merge({ ...request, task }) : api.checkouts.land(request));
      if ('notice' in result && result.notice) warn(result.notice);
      return result;
    },
    describe: describeResult,
    async verify(result, { handOver }) {
      const failure = await explainFailure(api, result);
      if (!failure) return;
      if (result.outcome !== 'conflict') throw new PaddockError('refused', failure);
      const next = flags.handOver
        ? `${await handOver(result)} has been asked to resolve it.`
        : '--hand-over asks its agent to resolve that.';
      throw new PaddockError('refused', `${failure} ${next}`);
    },
  });
}
