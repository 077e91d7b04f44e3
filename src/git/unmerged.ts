// Which of a branch's commits its base lacks. Nothing is remembered of earlier merges: git is asked, so a reset of the
// base counts, and so does a squash or a rebase that was made anywhere.

import type { CommitSummary } from '../protocol/checkout.ts';
import type { Base } from './base.ts';
import type { Checkout } from './checkout.ts';
import { lastCopiedCommit } from './copies.ts';
import type { Git } from './git.ts';
import { plainBranches } from './plain-branches.ts';

export interface Unmerged {
  /** The last commit that both have, or null if they have none. */
  fork: string | null;
  /** What its own changes are measured from: the fork, or a later commit of its own that the base has a copy of. */
  from: string | null;
  /** For `rev-list` and `log`. */
  range: string[];
  count: number;
  /** It lacks of the base what the branch lacks, and may stand for many branches: the fork, or else the head. */
  lagsAs: string;
}

/** An answer follows from commits alone, so it never goes out of date. */
const known = new Map<string, Unmerged>();
const lags = new Map<string, number>();
const MOST_KNOWN = 5000;

function keep<T>(answers: Map<string, T>, key: string, answer: T): T {
  if (answers.size >= MOST_KNOWN) answers.clear();
  answers.set(key, answer);
  return answer;
}

const keyOf = ({ common }: Checkout, { kind, commit, twin }: Base, head: string) =>
  [common, kind, commit, twin?.commit, head].join(' ');

const tipsOf = ({ commit, twin }: Base) => (twin && twin.commit !== commit ? [commit, twin.commit] : [commit]);

const rangeOf = (base: Base, head: string, from: string | null) => [
  head,
  ...[...tipsOf(base), ...(from ? [from] : [])].map((id) => `^${id}`),
];

async function workOut(checkout: Checkout, base: Base, head: string): Promise<Unmerged> {
  const { git } = checkout;
  const { commit, kind } = base;
  const tips = tipsOf(base);
  const fork = (await git.text(['merge-base', head, ...tips], { accept: [1] })) || null;
  let from = fork;
  // Work is merged into a local branch, so a copy there counts for the remote one too. The reverse would take a pull.
  for (const tip of kind === 'remote' ? tips : [commit])
    if (fork && from && from !== head) from = await lastCopiedCommit(checkout, { tip, fork, from, head });
  const range = rangeOf(base, head, from);
  const count = from === head ? 0 : Number(await git.text(['rev-list', '--count', ...range]));
  return { fork, from, range, count, lagsAs: head };
}

export async function unmergedOf(checkout: Checkout, base: Base, head: string): Promise<Unmerged> {
  const key = keyOf(checkout, base, head);
  return known.get(key) ?? keep(known, key, await workOut(checkout, base, head));
}

/** Call before asking about many heads. Most of them then need no git of their own. */
export async function prepareUnmerged(checkout: Checkout, base: Base, heads: string[]): Promise<void> {
  const unknown = [...new Set(heads)].filter((head) => head !== base.commit && !known.has(keyOf(checkout, base, head)));
  // One head that git cannot read fails them all, and shows when each is asked about.
  const plain = unknown.length > 1 ? await plainBranches(checkout.git, tipsOf(base), unknown).catch(() => []) : [];
  for (const { head, fork, commits } of plain) {
    const unmerged = { fork, from: fork, range: rangeOf(base, head, fork), count: commits.length, lagsAs: fork };
    keep(known, keyOf(checkout, base, head), unmerged);
  }
}

/** How many commits of the base a branch lacks. */
export async function behindBy(checkout: Checkout, base: Base, head: string): Promise<number> {
  const { lagsAs } = await unmergedOf(checkout, base, head);
  const key = keyOf(checkout, base, lagsAs);
  const count = () => checkout.git.text(['rev-list', '--count', base.commit, `^${lagsAs}`]);
  return lags.get(key) ?? keep(lags, key, Number(await count()));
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
