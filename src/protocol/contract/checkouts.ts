import * as z from 'zod';
import type { CheckoutInfo, CommitSummary, Operation, Repository, TrashEntry } from '../checkout.ts';
import type { WorktreeSettings } from '../config.ts';
import { METHODS, type MergePlan, type MergeResult } from '../merge.ts';
import type { Pane } from '../pane.ts';
import { AGENTS, ANYONE, userOnly } from './access.ts';
import { absolutePath, callerEnv, colorScheme, procedure, requestKey, word } from './common.ts';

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
  unmerged: CommitSummary[];
  /** They are stopped. */
  panes: Pick<Pane, 'id' | 'name' | 'label'>[];
}

/** What came of an offer of settings: there was no terminal to ask on, or the user said no. */
const offerOutcome = z.enum(['hinted', 'declined']);
export type OfferOutcome = z.output<typeof offerOutcome>;

/** Settings for a project that has none, or for one whose set-up is slow. Giving `trust` their digest adds them to its file. */
export interface Suggestion {
  settings: WorktreeSettings;
  digest: string;
  offered: OfferOutcome | null;
  /** How long its last set-up took, if that is the reason. */
  slowSeconds?: number;
}

export interface ProjectSetup {
  /** The `[worktrees]` table of the project's `paddock.toml`. */
  settings: WorktreeSettings;
  /** While the user has not agreed to these very settings: what to give `trust` once they have. Until then none applies. */
  untrusted: string | null;
  suggested: Suggestion | null;
}

const commitId = z
  .string()
  .regex(/^[0-9a-f]{4,64}$/i, 'Give a commit by its id, or at least the first four digits of that.');

/** How to merge a checkout's or a task's commits. */
export const mergeOptions = {
  method: z.enum(METHODS).default('merge'),
  /** A branch in place of its base. */
  into: word.optional(),
  /** The head that the user was shown, and by default that of the last diff against the base. Any other is `stale`. */
  commit: commitId.optional(),
  message: word.optional(),
  /** A command in place of the project's, or false for none. */
  check: z.union([word.min(1), z.literal(false)]).optional(),
  env: callerEnv,
};
export type MergeOptions = z.output<z.ZodObject<typeof mergeOptions>>;

/** `notice` names what could not be deleted, and for a task any work that was not merged. */
export type Removed = TrashEntry & { notice: string | null };

export interface Restored {
  path: string;
  branch: string | null;
  notice: string | null;
}

export const pullRequestOptions = {
  /** The head that the user was shown. Any other is `stale`, and is not pushed. */
  commit: commitId.optional(),
  /** The rest count only for a new pull request. Without a title or a body, its task or its commits give one. */
  title: word.optional(),
  body: word.default(''),
  draft: z.boolean().default(false),
};

export interface OpenedLink {
  url: string;
  /** What was left out. */
  notice: string | null;
}

export const checkouts = {
  /**
   * Looks at every checkout afresh, and publishes the result in the `repositories` collection. It can be had in two steps:
   * `only` the checkouts, which leaves `clashes` empty, and then only the clashes among those, which take longer.
   */
  list: procedure<Repository>(ANYONE)({ ...place, only: z.enum(['checkouts', 'clashes']).optional() }),
  /** Only which there are, the main one first, which is quick. */
  names: procedure<Pick<CheckoutInfo, 'path' | 'branch'>[]>(ANYONE)(place),
  /**
   * Waits until some checkout's files or commits are no longer at these revisions, keeping the published repository up
   * to date meanwhile. Gives the revisions by path: at once for `{}`. A client's next call for `watcher` ends this one.
   */
  changed: procedure<Record<string, number>>(ANYONE)({
    ...place,
    revisions: z.record(z.string(), z.number()),
    watcher: z.string(),
    /** The paths of the checkouts to watch. By default all, which takes several runs of git for each. */
    only: z.array(absolutePath).optional(),
  }),
  unwatch: procedure(ANYONE)({ watcher: z.string() }),
  /** Local branches and then remote ones, newest first. */
  branches: procedure<string[]>(AGENTS)(place),
  setup: procedure<ProjectSetup>(AGENTS)(place),
  trust: procedure(userOnly("trust a project's settings"))({ ...place, digest: z.string() }),
  /** So that the suggested settings are not offered that way again. */
  noteOffer: procedure({ ...AGENTS, forUser: ({ outcome }) => outcome === 'declined' && 'decline suggested settings' })(
    {
      ...place,
      outcome: offerOutcome,
    },
  ),
  setBase: procedure(AGENTS)({ ...place, base: word }),
  /** One new checkout and agent for each, on branches that start with `branch`. A single one is `panes.create`. */
  fanOut: procedure<{ panes: Pane[]; failures: string[] }>(AGENTS)({
    ...place,
    /** How their branches start. By default, the prompt names them. */
    branch: word.optional(),
    base: word.optional(),
    prompt: word.min(1, 'The prompt is empty.'),
    agents: z
      .array(z.object({ agent: z.string(), model: word.optional() }))
      .min(1)
      .max(20, 'A prompt fans out to at most 20 agents.'),
    scheme: colorScheme.default('dark'),
    key: requestKey,
  }),
  /** What `land` would merge. It fails as that would, if the base is no branch to merge into. */
  plan: procedure<MergePlan>(AGENTS)({ ...place, into: word.optional() }),
  /** `merges.add` and `merges.wait` in one. If the connection ends first, the outcome is published as a problem. */
  land: procedure<MergeResult>(AGENTS)({ ...place, ...mergeOptions }),
  /** Of a checkout, or with `task` of that. The merge's own call says whether this came in time. */
  cancelLanding: procedure(AGENTS)({ ...place, task: z.string().optional() }),
  /** Asks the checkout's agent to resolve a conflict. Gives its pane, or null if its task is queued again. */
  handOver: procedure<Pane | null>(AGENTS)({
    ...place,
    into: word,
    files: z.array(z.string()),
    pane: z.string().optional(),
  }),
  /** Whether `gh` is installed. */
  canOpenPullRequest: procedure<boolean>(AGENTS)({ env: callerEnv }),
  /** As `tasks.openPullRequest`. That of a checkout which is no task's is not followed. */
  openPullRequest: procedure<OpenedLink>(AGENTS)({ ...place, ...pullRequestOptions }),
  /** What removing would take. `path` is the linked worktree, whose folder may be gone. It changes nothing. */
  removal: procedure<Removal>(AGENTS)({ ...place, path: absolutePath }),
  remove: procedure<Removed>(AGENTS)({ ...place, path: absolutePath, deleteBranch: z.boolean().default(false) }),
};

export const trash = {
  /** Newest first. Without `checkout`, of every repository. */
  list: procedure<TrashEntry[]>(AGENTS)({ checkout: absolutePath.optional() }),
  /** Brings back a checkout or a task, or undoes a discard. */
  restore: procedure<Restored>(AGENTS)({ id: z.string(), env: callerEnv }),
  /** Deletes them for good. `notice` names what could not be. */
  empty: procedure<{ notice: string | null }>(userOnly('empty the trash'))({ ids: z.array(z.string()) }),
};
