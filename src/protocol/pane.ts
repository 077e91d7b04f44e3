import type { PaneSandbox, TaskName } from './task.ts';

export const AGENT_STATES = ['unknown', 'idle', 'working', 'blocked', 'done', 'failed', 'stalled'] as const;
export type AgentState = (typeof AGENT_STATES)[number];
export type StateReason = 'interrupted' | 'permission' | 'question' | 'auth' | 'quota' | 'error' | 'crashed';

/** Whether an agent in that state is between turns. */
export const isAtRest = (state: AgentState | null | undefined): boolean =>
  state === 'idle' || state === 'done' || state === 'failed';

export interface Size {
  cols: number;
  rows: number;
}

/** What is known of an agent's conversation. What is not known is null. */
export interface Facts {
  model: string | null;
  /** In tokens. */
  contextUsed: number | null;
  contextWindow: number | null;
  costUsd: number | null;
  /** Its permission mode, in its own word. */
  mode: string | null;
  plan: { done: number; total: number } | null;
  /** The tool that is running. */
  tool: string | null;
  /** What it has left running between turns, such as a shell with a server in it. Untrusted text. */
  background?: string[];
}

export const NO_FACTS: Facts = {
  model: null,
  contextUsed: null,
  contextWindow: null,
  costUsd: null,
  mode: null,
  plan: null,
  tool: null,
};

/** What the agent in a pane is doing. All of it is null for a program that reports nothing. */
export interface Activity {
  agent: string | null;
  state: AgentState | null;
  reason: StateReason | null;
  /** The agent's own words about its state. Untrusted text. */
  message: string | null;
  stateSince: string | null;
  /** With the reason `quota`, when that resets, where known. */
  resetsAt: string | null;
  /** The agent's own id for its conversation. */
  conversation: string | null;
  /** Whether a person may have text in its prompt box. */
  draft: boolean | null;
  facts: Facts | null;
  /** The agent that died here. `agent` is then null and the state `failed`, until the pane is typed into. */
  crashed: string | null;
}

export const NO_ACTIVITY: Activity = {
  agent: null,
  state: null,
  reason: null,
  message: null,
  stateSince: null,
  resetsAt: null,
  conversation: null,
  draft: null,
  facts: null,
  crashed: null,
};

/** A line on what an agent has left running, or null. */
export const backgroundNote = ({ facts }: Activity): string | null =>
  facts?.background?.length ? `Still running: ${facts.background.join(', ')}` : null;

/** The exit code of a pane whose program ended unobserved, as when the machine lost power. */
export const EXIT_UNKNOWN = -1;

export interface Pane extends Size, Activity {
  id: string;
  /** Its handle in commands: the one that the user gave it, or a short random one. */
  name: string;
  /**
   * What to call it on a screen: the name that the user gave it, else for a task's agent that task's title, else its
   * conversation's title, else its handle. Untrusted text.
   */
  label: string;
  /** The task in whose checkout it runs, be it that task's agent, a shell or a dev server. */
  task: TaskName | null;
  pid: number;
  cwd: string;
  /** The id of its workspace. An assistant's pane has none. */
  workspace: string | null;
  /** The id of the assistant that it shows, if it does. */
  assistant: string | null;
  command: string[];
  /** Set by the program. Untrusted text. */
  title: string;
  exitCode: number | null;
  /** It ended with the machine, and its agent or shell can be started again in it. */
  restorable: boolean;
  /** Its agent or its command was killed at its memory limit. */
  killedForMemory: boolean;
  /** Its processes are suspended with its group, and it takes no input. */
  paused: boolean;
  /** Its agent has been ended to free its memory. All else is as it was, and a key or a prompt wakes it. */
  asleep: boolean;
  /** Null for a pane that is neither a task's nor a sign-in for tasks. */
  sandbox: PaneSandbox | null;
  /** The name of the plain host that it runs on by `ssh -t`. It then ends with the connection. */
  plainHost: string | null;
  private: boolean;
  /** A muted pane raises no alert. */
  muted: boolean;
  createdAt: string;
  control: { client: string; label: string } | null;
}
