export type Operation = 'rebase' | 'merge' | 'cherry-pick' | 'revert' | 'bisect';

export interface CheckoutInfo {
  path: string;
  /** Null for a detached HEAD. During a rebase, the branch that is being rebased. */
  branch: string | null;
  main: boolean;
  /** What its changes are measured against: a branch, or a commit. */
  base: string | null;
  /** Null before the first commit. */
  head: string | null;
  /** Commits that the base lacks in any form, be it a squash or a rebase, and that it lacks of the base. */
  ahead: number;
  behind: number;
  /** How many files have uncommitted changes, untracked ones included. */
  uncommitted: number;
  /** It changes whenever its files or its head do. */
  stamp: string;
  operation: Operation | null;
  /** Its folder has been deleted, or git cannot read it. */
  error: string | null;
  /** Checkouts that were given the same prompt share this. */
  batch: string | null;
  ports: { first: number; count: number } | null;
}

/** Two checkouts whose changes, committed or not, could not be merged. */
export interface Clash {
  between: [path: string, path: string];
  files: string[];
}

export interface Repository {
  /** The path of its main checkout. */
  id: string;
  /** The main one first. */
  checkouts: CheckoutInfo[];
  clashes: Clash[];
}

/** `base` and `since` compare the files as they are now with where the base forked, and with the last look. */
export const SCOPES = ['uncommitted', 'staged', 'unstaged', 'base', 'since'] as const;
export type Scope = (typeof SCOPES)[number];

export interface ChangedFile {
  path: string;
  /** For a rename. */
  from: string | null;
  change: 'added' | 'untracked' | 'modified' | 'deleted' | 'renamed' | 'conflicted';
  /** `repository` is a submodule, or another repository inside the checkout. */
  content: 'text' | 'binary' | 'repository';
  added: number;
  removed: number;
  /** How much of its uncommitted change is staged. */
  staged: 'none' | 'part' | 'all';
  /** Marked as viewed, and not changed since. */
  viewed: boolean;
}

export interface CommitSummary {
  id: string;
  /** Untrusted text. */
  subject: string;
}

/** What a checkout's or a task's review, and its merge, are known by. */
export const reviewKey = (subject: { path: string } | { task: string }): string =>
  'task' in subject ? `task ${subject.task}` : subject.path;

export interface Comment {
  id: string;
  path: string;
  /** The first line, counted in the file before the change, or in the file as it is now. */
  line: number;
  side: 'old' | 'new';
  /** The lines as the reviewer saw them. */
  quote: string;
  text: string;
  /** The agent that wrote it, if the user did not. Its text is then untrusted. */
  by?: string | undefined;
}

export interface TrashEntry {
  id: string;
  kind: 'checkout' | 'task' | 'discard';
  /** The checkout that was removed, or that changes were discarded in. */
  path: string;
  branch: string | null;
  /** For a task, and for a checkout that was one's. `workspace` is a name. */
  task: { id: string; title: string; workspace: string } | null;
  /** For a discard. */
  files: string[];
  /** Rebuildable folders that were left out. */
  leftOut: string[];
  at: string;
  expiresAt: string;
  bytes: number;
}
