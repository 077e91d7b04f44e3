import * as z from 'zod';
import { AGENTS, ANYONE } from './access.ts';
import { attachment, pane, procedure, word } from './common.ts';

/** Changes whenever a file or a directory's list does. It is empty for one that does not exist. */
type Stamp = string;

export interface Listing {
  stamp: Stamp;
  /** In no order. */
  folders: string[];
  files: string[];
}

export type FileContent = { stamp: Stamp; size: number } & (
  | {
      kind: 'text';
      /** Exactly as stored, with any byte-order mark and its own line ends. */
      text: string;
      /** Names this content. Saving needs it. */
      version: string;
    }
  /** `binary` is anything that is not UTF-8 text. */
  | { kind: 'binary' | 'too-large' | 'missing' }
);

/** `path` is relative to the workspace, or absolute in one of its linked worktrees. No `..` or link leads elsewhere. */
const place = { workspace: z.string(), path: word };

export const files = {
  list: procedure<Listing>(AGENTS)(place),
  /** The path of every file under `path` that git does not ignore, joined by NUL, for quick open. */
  index: procedure<{ paths: string; truncated: boolean }>(AGENTS)({ ...place, path: word.default('') }),
  read: procedure<FileContent>(AGENTS)(place),
  /** Fails with `stale`, and writes nothing, unless the file still has `version`. Null is for a file that is missing. */
  write: procedure<{ stamp: Stamp; version: string }>(AGENTS)({
    ...place,
    bytes: attachment,
    version: z.string().nullable(),
  }),
  /**
   * Waits until some of these paths no longer have these stamps, and gives those. A client's next call for the same
   * workspace ends this one, with none.
   */
  changes: procedure<string[]>(AGENTS)({ workspace: z.string(), stamps: z.record(word, z.string()) }),
  /** The file that a path in a pane's output means. */
  locate: procedure<{ workspace: string; path: string }>(AGENTS)({ pane, path: word }),
};

export const notes = {
  get: procedure<{ text: string; revision: number }>(ANYONE)({ workspace: z.string() }),
  /** Fails with `stale` if another client has saved since `revision`. */
  save: procedure<{ revision: number }>(AGENTS)({ workspace: z.string(), text: z.string(), revision: z.int() }),
};

export const devServers = {
  /** The TCP ports that the panes of a workspace, or of an assistant, listen on. */
  ports: procedure<{ port: number; pane: string }[]>(AGENTS)({
    workspace: z.string().optional(),
    assistant: z.string().optional(),
  }),
  /** Whether a page can be shown in a frame. Only one on this host's loopback is ever asked, or can be. */
  probe: procedure<'frameable' | 'needs-tab' | 'unreachable'>(AGENTS)({ url: z.url({ protocol: /^https?$/ }) }),
};
