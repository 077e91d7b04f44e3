import * as z from 'zod';
import type { CheckoutInfo, Operation, Repository, TrashEntry } from '../checkout.ts';
import type { WorktreeSettings } from '../config.ts';
import type { Pane } from '../pane.ts';
import { absolutePath, callerEnv, colorScheme, procedure, word } from './common.ts';

/** Any directory in a checkout stands for it, and for its repository. `env` is the caller's, for git and its hooks. */
export const place = { checkout: absolutePath, env: callerEnv };

export interface Removal {
  path: string;
  branch: string | null;
  operation: Operation | null;
  uncommitted: string[];
  untracked: string[];
  /** A folder ends in a slash. */
  ignored: string[];
  /** Folders that are deleted for good. */
  rebuildable: string[];
  unmerged: { id: string; subject: string }[];
  /** They are stopped. */
  panes: { id: string; name: string }[];
}

/** With any outcome but `landed`, no checkout and no branch has changed. */
export type Landing = { into: string } & (
  | { outcome: 'landed'; commit: string; notice: string | null }
  | { outcome: 'nothing'; notice: string | null }
  | { outcome: 'conflict'; files: string[] }
  /** The pane stays, with the check's output. */
  | { outcome: 'check-failed'; pane: string; exitCode: number }
);

export interface ProjectSetup {
  /** The `[worktrees]` table of the project's `paddock.toml`. */
  settings: WorktreeSettings;
  /** While the user has not agreed to these very settings: what to give `trust` once they have. Until then none applies. */
  untrusted: string | null;
}

export const METHODS = ['merge', 'squash', 'rebase'] as const;
export type Method = (typeof METHODS)[number];

export const checkouts = {
  /** Looks at every checkout afresh, and publishes the result in the `repositories` collection. */
  list: procedure<Repository>()(place),
  /** Only which there are, the main one first, which is quick. */
  names: procedure<Pick<CheckoutInfo, 'path' | 'branch'>[]>()(place),
  /**
   * Waits until some checkout's files or commits are no longer at these revisions, keeping the published repository up
   * to date meanwhile. Gives the revisions by path: at once for `{}`. A client's next call for `watcher` ends this one.
   */
  changed: procedure<Record<string, number>>()({
    ...place,
    revisions: z.record(z.string(), z.number()),
    watcher: z.string(),
  }),
  unwatch: procedure()({ watcher: z.string() }),
  /** Local branches and then remote ones, newest first. */
  branches: procedure<string[]>()(place),
  setup: procedure<ProjectSetup>()(place),
  trust: procedure()({ ...place, digest: z.string() }),
  setBase: procedure()({ ...place, base: word }),
  /** One new checkout and agent for each, on branches that start with `branch`. A single one is `panes.create`. */
  fanOut: procedure<{ panes: Pane[]; failures: string[] }>()({
    ...place,
    branch: word,
    base: word.optional(),
    prompt: word.min(1, 'The prompt is empty.'),
    agents: z
      .array(z.object({ agent: z.string(), model: word.optional() }))
      .min(1)
      .max(20, 'A prompt fans out to at most 20 agents.'),
    scheme: colorScheme.default('dark'),
  }),
  /** Lands its commits. `check` is a command in place of the project's, or false for none. */
  land: procedure<Landing>()({
    ...place,
    method: z.enum(METHODS).default('merge'),
    into: word.optional(),
    message: word.optional(),
    check: z.union([word.min(1), z.literal(false)]).optional(),
  }),
  /** Asks the checkout's agent to resolve a conflict. Gives its pane. */
  handOver: procedure<Pane>()({ ...place, into: word, files: z.array(z.string()), pane: z.string().optional() }),
  /** Whether `gh` is installed. */
  canOpenPullRequest: procedure<boolean>()({ env: callerEnv }),
  /** Pushes the branch first. Without a title, its commits give one. */
  openPullRequest: procedure<{ url: string }>()({
    ...place,
    title: word.optional(),
    body: word.default(''),
    draft: z.boolean().default(false),
  }),
  /** What removing would take. `path` is the linked worktree, whose folder may be gone. It changes nothing. */
  removal: procedure<Removal>()({ ...place, path: absolutePath }),
  remove: procedure<TrashEntry>()({ ...place, path: absolutePath, deleteBranch: z.boolean().default(false) }),
};

export const trash = {
  /** Newest first. Without `checkout`, of every repository. */
  list: procedure<TrashEntry[]>()({ checkout: absolutePath.optional() }),
  /** Brings back a checkout, or undoes a discard. */
  restore: procedure<{ path: string; branch: string | null; notice: string | null }>()({
    id: z.string(),
    env: callerEnv,
  }),
  /** Deletes them for good. */
  empty: procedure()({ ids: z.array(z.string()) }),
};
