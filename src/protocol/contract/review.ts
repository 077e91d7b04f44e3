import * as z from 'zod';
import { type ChangedFile, type Comment, SCOPES, type Scope, type TrashEntry } from '../checkout.ts';
import type { Pane } from '../pane.ts';
import { AGENTS, ANYONE } from './access.ts';
import { place } from './checkouts.ts';
import { procedure, word } from './common.ts';

export interface Changes {
  /** The one that was asked for, or else the default. */
  shownScope: Scope;
  files: ChangedFile[];
  /** For `markLooked`. */
  stamp: string;
  /** Null before a first look, when `since` is the same as `base`. */
  lookedAt: string | null;
}

export interface Diff {
  /** The one that was asked for, or else the default. */
  shownScope: Scope;
  /** Git's unified diff, which is not always UTF-8. `parseDiff` reads it. Empty if it is `tooLarge`. */
  bytes: Uint8Array;
  tooLarge: boolean;
  /** Names this very diff, for choosing hunks of it. */
  version: string;
  /** Names the file's content, for `markViewed`. */
  stamp: string;
}

const scope = z.enum(SCOPES);

/** By default `base` if there are commits to show, and else `uncommitted`. */
const scopeOrDefault = scope.optional();

/** With a task's id, that task: `base` is its commits, and `uncommitted` what it had not committed when last saved. */
const subject = { ...place, task: z.string().optional() };

/** Relative to the checkout. For a rename, give both names. */
const paths = z.array(word.min(1));

/** Fails with `stale`, and changes nothing, unless the diff of `paths` still has that version. */
const hunks = z.object({ version: z.string(), indexes: z.array(z.int().min(0)).min(1) }).optional();

export const LONGEST_COMMENT = 20_000;

const text = z.string().max(LONGEST_COMMENT, 'A comment is limited to 20,000 characters.');

export const review = {
  changes: procedure<Changes>(ANYONE)({
    ...subject,
    scope: scopeOrDefault,
    /** The user reads this in place of a diff, so a merge takes no later commit unasked. */
    standsForDiff: z.boolean().default(false),
  }),
  /** Of everything, for no `paths`. `context` is in lines; hunks can be chosen only with the usual 3. */
  diff: procedure<Diff>(ANYONE)({
    ...subject,
    scope: scopeOrDefault,
    paths,
    context: z.int().min(0).max(1e6).default(3),
  }),
  /** Without `stamp`, the file as it is now. */
  markViewed: procedure(AGENTS)({ ...subject, path: word, viewed: z.boolean(), stamp: z.string().optional() }),
  /** Makes now the last look. With `seen`, only if those changes are still the same; it says whether they were. */
  markLooked: procedure<boolean>(AGENTS)({ ...place, seen: z.object({ scope, stamp: z.string() }).optional() }),

  /** Hunks are those of the `unstaged` diff. No `paths` means everything. */
  stage: procedure(AGENTS)({ ...place, paths, hunks }),
  /** Hunks are those of the `staged` diff. No `paths` means everything. */
  unstage: procedure(AGENTS)({ ...place, paths, hunks }),
  /** Hunks are those of the `unstaged` diff. No `paths` means everything. `trash.restore` undoes it. */
  discard: procedure<TrashEntry>(AGENTS)({ ...place, paths, scope: z.enum(['uncommitted', 'unstaged']), hunks }),
  /** Commits what is staged, or with `all` everything. */
  commit: procedure<{ commit: string }>(AGENTS)({ ...place, message: word, all: z.boolean().default(false) }),
  /** For what is staged, or with `all` or nothing staged for everything. By default the first installed agent that can writes it. */
  draftMessage: procedure<{ message: string; agent: string }>(AGENTS)({
    ...place,
    agent: z.string().optional(),
    all: z.boolean().default(false),
  }),
  /** Never by force. */
  push: procedure<{ remote: string; branch: string }>(AGENTS)(place),

  /** Those that have not been sent. Each of the three gives the list as it then is. */
  comments: procedure<Comment[]>(ANYONE)(subject),
  /** With a known id, it replaces that comment. */
  comment: procedure<Comment[]>(AGENTS)({
    ...subject,
    comment: z.object({
      id: z.string().min(1),
      path: word,
      line: z.int().min(1),
      side: z.enum(['old', 'new']),
      quote: text,
      /** For a caller that has not read the file: the lines up to this one must exist, and become the quote. */
      lastLine: z.int().min(1).optional(),
      text: text.trim().min(1, 'The comment is empty.'),
    }),
  }),
  deleteComment: procedure<Comment[]>(AGENTS)({ ...subject, id: z.string() }),
  /**
   * Queues them as one prompt for the checkout's agent, and clears them. `pane` chooses among several. With none
   * running, its last conversation is resumed. A task is sent back with them, and gives no pane.
   */
  sendComments: procedure<Pane | null>(AGENTS)({ ...subject, pane: z.string().optional() }),
};
