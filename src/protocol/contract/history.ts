import * as z from 'zod';
import type { Conversation, Excerpt, Hit, IndexStatus, Page } from '../conversation.ts';
import type { Pane } from '../pane.ts';
import { LONGEST_QUERY } from '../search.ts';
import { AGENTS, ANYONE } from './access.ts';
import { absolutePath, callerEnv, colorScheme, pane, procedure } from './common.ts';

const scope = {
  /** A directory of the workspace. Without one, every conversation. */
  path: absolutePath.optional(),
  /**
   * How fresh the answer is. `known` gives what the index holds. `listed` first looks for new and changed logs, and
   * `indexed` also waits until all of them have been read through.
   */
  wait: z.enum(['known', 'listed', 'indexed']).default('listed'),
  env: callerEnv,
};

const query = z.string().max(LONGEST_QUERY, `A search is limited to ${LONGEST_QUERY} characters.`);

/** A conversation's id, or the start of one. */
const conversation = z.string().min(1);

export interface ScrollbackHit {
  pane: string;
  matches: number;
  /** The latest few lines that match. */
  excerpts: Excerpt[];
}

export type Resumed =
  /** `already` says that it was open there, and nothing was started. `notice` is for the user. */
  | { pane: Pane; already: boolean; notice: string | null }
  /** Nothing was started, as its checkout is gone. Ask again with `recreate` if the user agrees. */
  | { pane: null; recreatable: { path: string; branch: string } };

type WithStatus<T> = T & Pick<IndexStatus, 'warnings' | 'notUnderstood' | 'progress'>;

export const history = {
  /** Newest first. */
  list: procedure<WithStatus<{ conversations: Conversation[] }>>(ANYONE)(scope),
  /** Newest first. `more` says that the limit cut it short. */
  search: procedure<WithStatus<{ hits: Hit[]; more: boolean }>>(ANYONE)({
    ...scope,
    query,
    limit: z.int().min(1).default(50),
  }),
  /** A client's next call ends this one, with nothing. */
  searchScrollback: procedure<ScrollbackHit[]>(ANYONE)({ path: scope.path, query }),
  /** By default the end. `from` includes that entry, and `before` does not. */
  page: procedure<Page>(ANYONE)({
    conversation,
    where: z
      .union([
        z.enum(['start', 'end']),
        z.object({ before: z.int() }),
        z.object({ from: z.int() }),
        z.object({ around: z.int() }),
      ])
      .default('end'),
    env: callerEnv,
  }),
  /** The id of the conversation that a pane's agent is in, or was in last, or null while it has saved none. */
  ofPane: procedure<string | null>(ANYONE)({ pane }),
  /** Waits until the conversation's page no longer has this stamp. A client's next call for `reader` ends this one. */
  changed: procedure(ANYONE)({ conversation, stamp: z.string(), reader: z.string() }),
  /** Ends the wait of a reader that has closed. */
  unfollow: procedure(ANYONE)({ reader: z.string() }),
  /** Unpinning deletes the copy. */
  pin: procedure<Conversation>({ ...AGENTS, forUser: ({ pinned }) => !pinned && 'delete a pinned copy' })({
    conversation,
    pinned: z.boolean(),
    env: callerEnv,
  }),
  resume: procedure<Resumed>(AGENTS)({
    conversation,
    fork: z.boolean().default(false),
    /** Makes its removed checkout again, from its branch. */
    recreate: z.boolean().default(false),
    name: z.string().optional(),
    scheme: colorScheme.default('dark'),
    env: callerEnv,
  }),
};
