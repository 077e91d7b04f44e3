import * as z from 'zod';
import type { Answer } from '../inbox.ts';
import type { AgentState, Pane } from '../pane.ts';
import { AGENTS, ANYONE } from './access.ts';
import { pane, procedure } from './common.ts';

/** What Paddock can do with an agent. Interfaces offer only this. */
export interface Capabilities {
  /** The states that it can be known to be in, when Paddock launched it. */
  states: AgentState[];
  answers: Answer['type'][];
  /** Whether a launch can name a model, and give a first prompt. */
  modelFlag: boolean;
  firstPrompt: boolean;
  /** Whether it can list its models. */
  models: boolean;
  /** Whether `paddock integrate` has something to add for it. */
  integration: boolean;
  /** What the CLI itself offers to other programs. */
  history: boolean;
  resume: boolean;
  fork: boolean;
  quota: boolean;
  mcp: boolean;
  /** Whether its conversation can be taken to another host. */
  move: boolean;
  oneShot: boolean;
}

export interface AgentInfo {
  id: string;
  name: string;
  /** Where it is on the user's login PATH, or null if it is not installed. */
  path: string | null;
  /** Says how it will start differently from the same command in the user's shell. */
  warning: string | null;
  /** Whether launchers show it. */
  visible: boolean;
  model: string | null;
  /** For launchers to offer first. None is ever chosen automatically. */
  favouriteModels: string[];
  capabilities: Capabilities;
}

export interface Model {
  id: string;
  name: string;
}

export interface ModelCatalog {
  models: Model[];
  fetchedAt: string | null;
  /** Why the last attempt to ask the CLI failed. The models are then those from before. */
  error: string | null;
}

export interface Explanation {
  pane: Pane;
  /** Why the signals give this state, as a sentence. */
  because: string;
  /** The latest signals, oldest first. `ignored` says why one changed nothing. */
  signals: { at: string; source: string; signal: string; ignored: string | null }[];
}

export interface IntegrationPlan {
  installed: boolean;
  /** What it gives, as a sentence. */
  benefit: string;
  files: { path: string; content: string }[];
  /** What is run, through the agent's own CLI, to add it and to remove it. */
  install: string[] | null;
  uninstall: string[] | null;
}

const agent = z.string();

export const agents = {
  /** The first call waits for the user's login shell, which can take seconds. */
  list: procedure<AgentInfo[]>(ANYONE)({}),
  /** Asks the CLI if there is no catalog yet, it is a day old, or with `refresh`. */
  models: procedure<ModelCatalog>(AGENTS)({ agent, refresh: z.boolean().default(false) }),
  explain: procedure<Explanation>(ANYONE)({ pane }),
  /** `show` changes nothing. */
  integrate: procedure<IntegrationPlan>({
    ...AGENTS,
    forUser: ({ action }) => action !== 'show' && "change an agent's hooks",
  })({ agent, action: z.enum(['show', 'install', 'undo']) }),
};
