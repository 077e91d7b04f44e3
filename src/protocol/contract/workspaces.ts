import * as z from 'zod';
import type { Workspace } from '../state.ts';
import { AGENTS, ANYONE, userOnly } from './access.ts';
import { procedure, word } from './common.ts';

export interface FolderListing {
  /** The folder that was listed. */
  path: string;
  folders: { name: string; repository: boolean }[];
  /** Whether there were more than are given. */
  truncated: boolean;
}

export const workspaces = {
  /** The folders in a directory, for a picker. A `path` that is no directory lists the names that it is the start of. */
  browse: procedure<FolderListing>(AGENTS)({ path: word }),
  /** The user's home folder. */
  home: procedure<string>(AGENTS)({}),
  list: procedure<Workspace[]>(ANYONE)({}),
  /** The paths of workspaces that were opened before and still exist, newest first. */
  recent: procedure<string[]>(AGENTS)({}),
  /** Adds the project that holds `path` (absolute, or starting with `~`), and starts nothing. */
  open: procedure<Workspace>(AGENTS)({ path: word }),
  /** Refused while it has panes. */
  close: procedure(userOnly('close a workspace'))({ workspace: z.string() }),
  saveLayout: procedure(AGENTS)({ workspace: z.string(), layout: z.unknown() }),
};
