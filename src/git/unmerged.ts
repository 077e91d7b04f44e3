// Which of a branch's commits its base lacks. Nothing is remembered of earlier merges: git is asked, so a reset of the
// base counts, and so does a squash or a rebase that was made anywhere.

import type { CommitSummary } from '../protocol/checkout.ts';
import type { Base } from './base.ts';
import type { Checkout } from './checkout.ts';
import { lastCopiedCommit } from './copies.ts';
import type { Git } from './git.ts';

export interface Unmerged {
  /** The last commit that both have, or null if they have none. */
  fork: string | null;
  /** What its own changes are measured from: the fork, or a later commit of its own that the base has a copy of. */
  from: string | null;
  /** For `rev-list` and `log`. */
  range: string[];
  count: number;
}

/** An answer follows from commits alone, so it never goes out of date. */
const known = new Map<string, Unmerged>();
const MOST_KNOWN = 5000;

async function workOut(checkout: Checkout, { commit, kind, twin }: Base, head: string): Promise<Unmerged> {
  const { git } = checkout;
  const tips = twin && twin.commit !== commit ? [commit, twin.commit] : [commit];
  const fork = (await git.text(['merge-base', head, ...tips], { accept: [1] })) || null;
  let from = fork;
  // Work is merged into a local branch, so a copy there counts for the remote one too. The reverse would take a pull.
  for (const tip of kind === 'remote' ? tips : [commit])
    if (fork && from && from !== head) from = await lastCopiedCommit(checkout, { tip, fork, from, head });
  const range = [head, ...[...tips, ...(from ? [from] : [])].map((id) => `^${id}`)];
  const count = from === head ? 0 : Number(await git.text(['rev-list', '--count', ...range]));
  return { fork, from, range, count };
}

export async function unmergedOf(checkout: Checkout, base: Base, head: string): Promise<Unmerged> {
  const key = [checkout.common, base.kind, base.commit, base.twin?.commit, head].join(' ');
  const unmerged = known.get(key) ?? (await workOut(checkout, base, head));
  if (known.size >= MOST_KNOWN) known.clear();
  known.set(key, unmerged);
  return unmerged;
}

/** Newest first. */
export async function commitsIn(git: Git, range: string[], most = -1): Promise<CommitSummary[]> {
  const format = ['-z', '--no-show-signature', '--format=%H %<(200,trunc)%s', `--max-count=${most}`];
  const log = await git.text(['log', ...format, ...range, '--']);
  return log
    .split('\0')
    .filter(Boolean)
    .map((line) => ({ id: line.slice(0, line.indexOf(' ')), subject: line.slice(line.indexOf(' ')).trim() }));
}
