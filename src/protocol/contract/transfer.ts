// Moving an agent to another host. A client carries a parcel from one to the other, since neither may call the other.

import * as z from 'zod';
import type { Pane } from '../pane.ts';
import type { Access } from './access.ts';
import { AGENTS } from './access.ts';
import { absolutePath, attachment, colorScheme, pane, procedure, word } from './common.ts';

const commit = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);

const inside = word.refine(
  (path) => !/^\/|(^|\/)\.\.(\/|$)/.test(path),
  'A path of a moving agent may not lead out of its folder.',
);

const traveller = z.object({
  name: z.string(),
  adapter: z.string(),
  conversation: word.regex(/^\w[\w.-]*$/),
  /** Its project's main checkout, starting with `~` where it can. */
  project: word,
  /** Its directory, and where that is in its checkout. */
  cwd: absolutePath,
  inside,
  log: absolutePath,
});
export type Traveller = z.output<typeof traveller>;

const manifest = z.object({
  branch: word.nullable(),
  /** The last commit, and commits of the index and of the files as they are. */
  commits: z.object({ head: commit, index: commit, files: commit }),
  /** The first is a git pack. The rest are the conversation's, by their paths from its log's folder. */
  parts: z.array(z.object({ name: inside.min(1), bytes: z.int().min(0) })).max(10_000),
  /** What stays behind. */
  notes: z.array(z.string()),
});
export type Manifest = z.output<typeof manifest>;

/** The project's directory on the host that it goes to. It may start with `~`. */
const arrival = { traveller, directory: word.min(1) };

const piece = { part: z.int().min(0), offset: z.int().min(0) };

const MOVING: Access = { ...AGENTS, needsPosix: 'Moving an agent between hosts' };

/** A connection has one parcel at a time, which goes when that ends. */
export const transfer = {
  /** Fails if that agent cannot move now. */
  describe: procedure<Traveller>(MOVING)({ pane }),
  /** Fails if it cannot come here. Gives the commits that need not be sent. */
  expect: procedure<{ haves: string[] }>(MOVING)(arrival),
  pack: procedure<Manifest>(MOVING)({ pane, haves: z.array(commit) }),
  read: procedure<{ bytes: Uint8Array }>(MOVING)(piece),
  write: procedure(MOVING)({ ...piece, bytes: attachment }),
  /** Makes a checkout of its own for it, and resumes it there. */
  unpack: procedure<{ pane: Pane; branch: string }>(MOVING)({
    ...arrival,
    manifest,
    scheme: colorScheme.default('dark'),
  }),
};
