import * as z from 'zod';
import type { Group } from '../group.ts';
import type { Pane } from '../pane.ts';
import { absolutePath, colorScheme, pane, procedure, size, word } from './common.ts';

export interface AgentChoices {
  /** The installed agents, in the order to list them. */
  agents: { id: string; name: string }[];
  /** The one to offer first. Null if none is installed. */
  preferred: { id: string; because: 'configured' | 'last used' | 'first installed' } | null;
}

const common = {
  workspace: z.string(),
  scheme: colorScheme.default('dark'),
  /** A file to read in place of the project's `paddock.toml`. By default, the one that the group was started with. */
  config: absolutePath.optional(),
};

const start = {
  ...common,
  /** `first` is refused once a main agent has ended. `new` and `resume` replace one that has. */
  how: z.enum(['first', 'new', 'resume']),
  /** By default, the agent of the main that has ended. */
  agent: z.string().optional(),
};
export type MainRequest = z.output<z.ZodObject<typeof start>>;

const worker = {
  ...common,
  /** By default, the user's shell. */
  agent: z.string().optional(),
  name: z.string().optional(),
  prompt: word.optional(),
  size: size.optional(),
  /** Starts it in the checkout of that branch, which is made if there is none. */
  worktree: z.object({ branch: word, base: word.optional() }).optional(),
};
export type WorkerRequest = z.output<z.ZodObject<typeof worker>>;

export const groups = {
  /** The group of the project at `path`, if it has one. Changes nothing. */
  find: procedure<Group | null>()({ path: absolutePath }),
  /** Changes nothing. The first call waits for the user's login shell. */
  choices: procedure<AgentChoices>()({ path: absolutePath, config: absolutePath.optional() }),
  /** While a main agent is running or starting, this starts nothing and gives that one. */
  start: procedure<Group>()(start),
  startWorker: procedure<Pane>()(worker),
  /** Makes a pane the main one of its workspace. The main before it becomes a worker. */
  promote: procedure<Group>()({ pane }),
};
