import type { CommitSummary } from './checkout.ts';
import { listed } from './text.ts';

export const METHODS = ['merge', 'squash', 'rebase'] as const;
export type Method = (typeof METHODS)[number];

/** What would be merged, and where. Given to the merge, `into` and `head` make sure that nothing else is. */
export interface MergePlan {
  into: string;
  head: string;
  count: number;
  /** The newest of them. */
  commits: CommitSummary[];
}

/** With any outcome but `landed`, no checkout and no branch has changed. */
export type MergeResult = {
  into: string;
  /** What has been asked to mend a conflict or a failed check. */
  handedOverTo?: string;
  /** Its task has been moved to the trash, as was asked. */
  removed?: true;
} & (
  | { outcome: 'landed'; commit: string; notice: string | null }
  | { outcome: 'nothing'; notice: string | null }
  | { outcome: 'conflict'; files: string[] }
  /** `output` is the end of what the pane has, which stays until the work changes or is merged. Untrusted text. With `baseFails`, it is of `into` alone. */
  | { outcome: 'check-failed'; pane: string; exitCode: number; output: string; baseFails?: true }
);

/** A place in the merge queue. */
export interface MergeUnderWay {
  id: string;
  /** The branch, or the task's title. */
  name: string;
  /** What `checkouts.cancelLanding` takes. */
  subject: { checkout: string; task?: string | undefined };
  /** The pane of the check that its commits are in now. */
  pane: string | null;
}

export const describeBrokenBase = (into: string): string =>
  `${into} fails the check by itself, so nothing was merged. Fix ${into} first.`;

export function mergeHeadline(name: string, result: MergeResult): string {
  if (result.outcome === 'landed') return `${name} was merged into ${result.into} as ${result.commit.slice(0, 7)}`;
  if (result.outcome === 'nothing') return `${result.into} already has all of ${name}`;
  if (result.outcome === 'conflict') return `${name} conflicts with ${result.into}`;
  return `The check of ${name} failed with exit code ${result.exitCode}`;
}

export function mergeSummary(name: string, result: MergeResult): string {
  const files = result.outcome === 'conflict' ? ` in ${listed(result.files)}` : '';
  const notice = 'notice' in result && result.notice ? ` ${result.notice}` : '';
  return `${mergeHeadline(name, result)}${files}.${notice}`;
}
