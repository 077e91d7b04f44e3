/** `ended` is a program that ended unasked, a moment ago, as programs do when the machine shuts down. */
export type Life = 'running' | 'ended' | 'left';

/** The agent that runs in a pane, or did last. */
export interface LastAgent {
  id: string;
  state: Life;
  since: number;
  cwd: string;
  flags: string[];
  model?: string | undefined;
  variables: Record<string, string>;
  /** The agent's own ids, for its conversation now and for the one that it began with. */
  conversation: string | null;
  first: string | null;
  /** The conversation that `first` is a copy of. */
  forkOf?: string | undefined;
}
