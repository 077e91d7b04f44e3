import * as z from 'zod';
import type { Workspace } from '../state.ts';
import { procedure, word } from './common.ts';

export const workspaces = {
  /** Adds the project that holds `path` (absolute, or starting with `~`), and starts nothing. */
  open: procedure<Workspace>()({ path: word }),
  /** Refused while it has panes. */
  close: procedure()({ workspace: z.string() }),
  saveLayout: procedure()({ workspace: z.string(), layout: z.unknown() }),
};
