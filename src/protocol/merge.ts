import type { CommitSummary } from './checkout.ts';
import { listed } from './text.ts';

export const METHODS = ['merge', 'squash', 'rebase'] as const;
export type Method = (typeof METHODS)[number];

/** What would land, and where. Given to the landing, `into` and `head` make sure that nothing else does. */
export interface MergePlan {
  into: string;
  head: string;
  count: number;
  /** The newest of them. */
  commits: CommitSummary[];
}

/** With any outcome but `landed`, no checkout and no branch has changed. */
export type MergeResult = { into: string } & (
  | { outcome: 'landed'; commit: string; notice: string | null }
  | { outcome: 'nothing'; notice: string | null }
  | { outcome: 'conflict'; files: string[] }
  /** The pane stays, with the check's output. */
  | { outcome: 'check-failed'; pane: string; exitCode: number }
);

/** A landing that has been asked for, and has not ended. */
export interface MergeUnderWay {
  id: string;
  /** The branch, or the task's title. */
  name: string;
  /** What `checkouts.cancelLanding` takes. */
  subject: { checkout: string; task?: string | undefined };
}

export function mergeHeadline(name: string, landing: MergeResult): string {
  if (landing.outcome === 'landed') return `${name} landed on ${landing.into} as ${landing.commit.slice(0, 7)}`;
  if (landing.outcome === 'nothing') return `${landing.into} already has all of ${name}`;
  if (landing.outcome === 'conflict') return `${name} conflicts with ${landing.into}`;
  return `The check of ${name} failed with exit code ${landing.exitCode}`;
}

export function mergeSummary(name: string, landing: MergeResult): string {
  const files = landing.outcome === 'conflict' ? ` in ${listed(landing.files)}` : '';
  const notice = 'notice' in landing && landing.notice ? ` ${landing.notice}` : '';
  return `${mergeHeadline(name, landing)}${files}.${notice}`;
}
