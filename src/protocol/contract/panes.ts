import * as z from 'zod';
import type { Load } from '../group.ts';
import { AGENT_STATES, type Pane } from '../pane.ts';
import { AGENTS, ANYONE, userOnly } from './access.ts';
import { absolutePath, attachment, callerEnv, colorScheme, pane, procedure, requestKey, size, word } from './common.ts';

const launch = {
  cwd: absolutePath,
  /** The workspace's id. By default, the project that holds `cwd`. */
  workspace: z.string().optional(),
  /** In a plain host's workspace, the directory there. By default, the home. */
  remoteCwd: word.optional(),
  name: z.string().optional(),
  agent: z.string().optional(),
  model: word.optional(),
  prompt: word.optional(),
  /** The command, by default the user's shell. With `agent`, extra flags. */
  args: z.array(word).default([]),
  /** Holds until a client takes control. */
  size: size.optional(),
  scheme: colorScheme.default('dark'),
  private: z.boolean().default(false),
  env: callerEnv,
  /** Starts it in the checkout of that branch, which is made if there is none. `cwd` says of which project. With no branch, the prompt names a new one. */
  worktree: z.object({ branch: word.optional(), base: word.optional() }).optional(),
  /** A file to read in place of the project's `paddock.toml`. */
  config: absolutePath.optional(),
};
export type Launch = z.output<z.ZodObject<typeof launch>>;

/** Where a pane's foreground job is now. It costs a look at the system, so it is asked for and not published. */
export interface Whereabouts {
  cwd: string;
  /** The name of the foreground program. */
  program: string | null;
  /** False for a shell at its prompt with no job, and for a program that has exited. */
  busy: boolean;
  /** Null outside a git repository. The lines are those changed since the last commit. */
  git: { branch: string; added: number; removed: number } | null;
}

/** `notice` says that a named branch had to be made. */
export type Started = Pane & { notice?: string };

/** A process that has left the pane that started it, as a tmux server or an ssh-agent does. It still ends with that pane. */
export interface Daemon {
  pid: number;
  name: string;
}

/** Takes control even from a client that is using it. */
const take = z.boolean().default(false);

export const panes = {
  list: procedure<Pane[]>(ANYONE)({}),
  get: procedure<Pane>(ANYONE)({ pane }),
  create: procedure<Started>(AGENTS)({ ...launch, key: requestKey }),
  rename: procedure<Pane>(AGENTS)({ pane, name: z.string() }),
  /** Ends the pane's processes and removes it, with its saved output. For a take-over, that closes it. */
  stop: procedure<{ notice: string | null }>(AGENTS)({ pane }),
  /** Ends a finished agent, and keeps its pane. It is refused if anything would be lost. Input or a prompt wakes it. */
  sleep: procedure<Pane>(AGENTS)({ pane }),
  read: procedure<{ text: string }>(ANYONE)({ pane, history: z.boolean().default(false) }),
  send: procedure({ ...AGENTS, isInput: true })({
    pane,
    bytes: attachment,
    enter: z.boolean().default(false),
    take,
  }),
  /** Saves a file privately on the pane's host until the pane is closed, and pastes its path. It needs control. */
  upload: procedure<{ path: string }>({ ...AGENTS, isInput: true })({
    pane,
    name: z.string().max(255),
    bytes: attachment,
  }),
  /** By pane id. It is sampled for each call, and at no other time. */
  loads: procedure<Record<string, Load>>(ANYONE)({}),
  whereabouts: procedure<Whereabouts>(ANYONE)({ pane }),
  daemons: procedure<Daemon[]>(AGENTS)({ panes: z.array(pane) }),
  keys: procedure({ ...AGENTS, isInput: true })({ pane, keys: z.array(z.string()).min(1), take }),
  wait: procedure<Pane>(ANYONE)({
    pane,
    until: z.union([
      z.object({ states: z.array(z.enum(AGENT_STATES)).min(1) }),
      z.object({ text: z.string().min(1) }),
      z.object({ exit: z.literal(true) }),
    ]),
  }),
  /** The user has this pane in a focused view, so a finished turn becomes `idle`. */
  seen: procedure(userOnly('take an item out of the inbox'))({ pane }),
  /** Fails with `control-held` while another client is using the pane. */
  takeControl: procedure(AGENTS)({
    pane,
    take,
    /** Until its first key it counts as unused, so it keeps no script, prompt or other client waiting. */
    idle: z.boolean().default(false),
  }),
  releaseControl: procedure(AGENTS)({ pane }),
};
