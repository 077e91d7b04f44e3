export const AGENT_STATES = ['unknown', 'idle', 'working', 'blocked', 'done', 'failed', 'stalled'] as const;
export type AgentState = (typeof AGENT_STATES)[number];
export type StateReason = 'interrupted' | 'permission' | 'question' | 'auth' | 'quota' | 'error';

export interface Size {
  cols: number;
  rows: number;
}

/** What the agent in a pane is doing. All of it is null for a program that reports nothing. */
export interface Activity {
  agent: string | null;
  state: AgentState | null;
  reason: StateReason | null;
  /** The agent's own words about its state. Untrusted text. */
  message: string | null;
  stateSince: string | null;
}

export const NO_ACTIVITY: Activity = { agent: null, state: null, reason: null, message: null, stateSince: null };

/** The exit code of a pane whose program ended unobserved, as when the machine lost power. */
export const EXIT_UNKNOWN = -1;

export interface Pane extends Size, Activity {
  id: string;
  name: string;
  pid: number;
  cwd: string;
  /** The id of its workspace. */
  workspace: string;
  command: string[];
  /** Set by the program. Untrusted text. */
  title: string;
  exitCode: number | null;
  private: boolean;
  createdAt: string;
  control: { client: string; label: string } | null;
}
