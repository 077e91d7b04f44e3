// What `worktree merge` and `task merge` share.

import { type Command, Option } from 'commander';
import type { Api } from '../../protocol/contract/index.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { MergeResult, MergeUnderWay, Method } from '../../protocol/merge.ts';
import { listed, printableLines } from '../../protocol/text.ts';
import { YES_OPTION } from './arguments.ts';
import { here } from './checkouts.ts';
import { show, table, warn } from './output.ts';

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
    .addOption(new Option(...YES_OPTION).hideHelp());

async function explainFailure(api: Api, landing: MergeResult): Promise<string | null> {
  if (landing.outcome === 'conflict')
    return `It conflicts with ${landing.into} in ${listed(landing.files, 20)}. Nothing was changed.`;
  if (landing.outcome !== 'check-failed') return null;
  const [{ text }, { name }] = await Promise.all([
    api.panes.read({ pane: landing.pane, history: true }),
    api.panes.get({ pane: landing.pane }),
  ]);
  process.stderr.write(`${printableLines(text).split('\n').slice(-SHOWN_LINES).join('\n')}\n`);
  return `The check failed with exit code ${landing.exitCode}, so nothing was changed. The pane ${name} has all of its output.`;
}

/** Fails unless it has landed. Ctrl-C cancels it. `handOver` gives the name of whoever it asked. */
export async function land(
  api: Api,
  subject: MergeUnderWay['subject'],
  flags: MergeFlags,
  handOver: (conflict: { into: string; files: string[] }) => Promise<string>,
): Promise<void> {
  const { squash, rebase, into, commit, message, check } = flags;
  const method: Method = squash ? 'squash' : rebase ? 'rebase' : 'merge';
  const request = { ...here(subject.checkout), method, into, commit, message, check };
  process.once('SIGINT', () => api.checkouts.cancelLanding(subject).catch(() => {}));
  const landing = await (subject.task
    ? api.tasks.merge({ ...request, task: subject.task })
    : api.checkouts.land(request));

  if ('notice' in landing && landing.notice) warn(landing.notice);
  const told = { landed: `Landed on ${landing.into}.`, nothing: `${landing.into} already has all of its commits.` };
  show(landing, flags, ({ outcome }) => table([[told[outcome as 'landed'] ?? '']]));
  const failure = await explainFailure(api, landing);
  if (!failure) return;
  if (landing.outcome !== 'conflict') throw new PaddockError('refused', failure);
  const next = flags.handOver
    ? `${await handOver(landing)} has been asked to resolve it.`
    : '--hand-over asks its agent to resolve that.';
  throw new PaddockError('refused', `${failure} ${next}`);
}
