/** `interrupted` is a start that the server did not live to finish. No agent came of it. */
export type MainStatus = 'starting' | 'running' | 'stopped' | 'interrupted';

export interface Main {
  /** The id of its pane, chosen before the pane is made. That pane may be gone. */
  pane: string;
  /** Null for a pane without an agent that was made the main one. */
  agent: string | null;
  cwd: string;
  status: MainStatus;
  /** The last conversation in which it ran a turn. Unlike the pane's, this outlasts the agent. */
  conversation: string | null;
  resumable: boolean;
}

/** A main agent and its workers. A workspace has at most one group, which shares its id. */
export interface Group {
  workspace: string;
  main: Main | null;
  /** Pane ids, oldest first. */
  workers: string[];
  /** The file that is read in place of the project's `paddock.toml`. */
  config: string | null;
}

export const hasEnded = ({ status }: Main): boolean => status === 'stopped' || status === 'interrupted';
