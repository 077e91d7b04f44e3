import * as z from 'zod';
import { amount, type GroupSettings } from '../config.ts';
import type { Enforcement, Grants, Group, Load } from '../group.ts';
import type { Pane } from '../pane.ts';
import { AGENTS, ANYONE, userOnly } from './access.ts';
import type { AgentInfo } from './agents.ts';
import { absolutePath, callerEnv, colorScheme, pane, procedure, size, word } from './common.ts';

export interface AgentChoices {
  /** The installed agents, in the order to list them. */
  agents: Pick<AgentInfo, 'id' | 'name' | 'warning'>[];
  /** The one to offer first. Null if none is installed. */
  preferred: { id: string; because: 'configured' | 'last used' | 'first installed' } | null;
}

const common = {
  workspace: z.string(),
  scheme: colorScheme.default('dark'),
  /** A file to read in place of the project's `paddock.toml`. By default, the one that the group was started with. */
  config: absolutePath.optional(),
  model: word.optional(),
  prompt: word.optional(),
  name: z.string().optional(),
  /** The command. With an agent, extra flags. */
  args: z.array(word).default([]),
  env: callerEnv,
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
  /** The id of the group that is meant. If that has been replaced, nothing starts. */
  group: z.string().optional(),
  /** By default, as much as the main agent. */
  memoryMb: amount.optional(),
  size: size.optional(),
  /** Starts it in the checkout of that branch, which is made if there is none. */
  worktree: z.object({ branch: word, base: word.optional() }).optional(),
};
export type WorkerRequest = z.output<z.ZodObject<typeof worker>>;

export interface MemberReport {
  pane: Pane;
  role: 'main' | 'worker';
  reservedMb: number;
  /** Whether its memory limit is in force now. */
  enforced: boolean;
  /** How many of its processes have been killed at that limit. */
  memoryKills: number;
  load: Load | null;
}

export interface GroupReport extends Group {
  reservedMb: number;
  members: MemberReport[];
}

export interface GrantsOffer {
  grants: Grants;
  /** What the project asks for beyond the user's own settings, until the user has trusted that. */
  untrusted: { settings: GroupSettings; digest: string } | null;
}

/** A group's id, which is refused once that group has been replaced. */
const group = z.string().min(1);

export const groups = {
  list: procedure<Group[]>(ANYONE)({}),
  inspect: procedure<GroupReport>(ANYONE)({ group }),
  /** Suspends the processes of every member, or lets them go on. */
  pause: procedure<Group>({ ...userOnly('pause or resume a group'), needsPosix: 'Pausing a group' })({
    group,
    paused: z.boolean(),
  }),
  /** Ends and removes every member's pane. Their mail stays. */
  stop: procedure(userOnly('stop a group'))({ group }),
  /** What a new group in this project would get. */
  grants: procedure<GrantsOffer>(AGENTS)({ path: absolutePath, config: absolutePath.optional() }),
  trust: procedure(userOnly('grant trust'))({ path: absolutePath, digest: z.string() }),
  /** What would enforce a budget on this host. It starts a process under one, to find out. */
  enforcement: procedure<Enforcement>(AGENTS)({ env: callerEnv }),
  /** The group of the project at `path`, if it has one. Changes nothing. */
  find: procedure<Group | null>(ANYONE)({ path: absolutePath }),
  /** Changes nothing. The first call waits for the user's login shell. */
  choices: procedure<AgentChoices>(AGENTS)({ path: absolutePath, config: absolutePath.optional() }),
  /** While a main agent is running or starting, this starts nothing and gives that one. */
  start: procedure<Group>(userOnly('start a group'))(start),
  startWorker: procedure<Pane>(AGENTS)(worker),
  /** Makes a pane the main one of its workspace. The main before it becomes a worker. */
  promote: procedure<Group>(userOnly('choose the main agent'))({ pane }),
};
