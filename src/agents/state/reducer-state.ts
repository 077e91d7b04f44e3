import { type Facts, NO_FACTS } from '../../protocol/pane.ts';
import type { StatusReport } from '../signals/program-status.ts';
import type { Ask, Outcome, TitlePhase } from '../signals/signal.ts';

export interface OpenAsk extends Ask {
  /** The hook report that brought it. */
  report: string;
  /** Whether anyone has typed into the pane since. */
  touched: boolean;
}

/** The request on the agent's screen. */
export interface ShownRequest {
  serial: number;
  since: number;
  /** What the in-band report or the title says of it. When that changes, another request is showing. */
  sign: string;
  /** The `report` of its ask, once that is known beyond doubt. */
  ask: string | null;
  touched: boolean;
  attempted: boolean;
}

export interface Turn {
  /** Counts the pane's turns, across agents. */
  number: number;
  running: boolean;
  startedAt: number;
  endedAt: number;
  /** Whether anything came of it: a reply, a tool, a request or a recorded end. */
  acted: boolean;
  /** Whether it ended with the agent ready again, and no word of finishing or failing. */
  cutShort: boolean;
  /** Whether it turned out to be no turn, but a command such as one that clears the conversation. */
  empty: boolean;
}

/** All that the signals so far have said about one pane's agent. It is plain data, and is stored as it is. */
export interface ReducerState {
  agent: string | null;
  anchored: boolean;
  since: number;
  /** Numbers the pane's requests, across agents. */
  serial: number;
  turn: Turn;
  seen: boolean;
  progressAt: number;

  records: StatusReport[];
  /** Whether it has taken back its reports and still runs, as in Claude Code's list of sessions. */
  withdrawn?: boolean;
  title: TitlePhase | null;

  conversation: { id: string; log: string | null } | null;
  /** The turn as hooks and logs tell it, and the ids of those before it. */
  told: { id: string | null; running: boolean; at: number } | null;
  pastTurns: string[];
  ending: { outcome: Outcome; message: string | null } | null;
  said: string | null;
  /** Whether the root conversation has finished, and only its subagents keep the turn running. */
  awaitsSubagents: boolean;
  resetsAt: number | null;
  hooksSuffice: boolean;
  /** Null until a signal has told of a tool, since only then does an empty list mean that none runs. */
  tools: { id: string; name: string; delegates?: boolean }[] | null;
  asks: OpenAsk[];
  /** It joins `asks` when the turn is done. */
  proposal?: Ask | null;
  showing: ShownRequest | null;
  facts: Facts;
  /** The task list behind `facts.plan`, for an agent that never gives all of it. */
  steps?: { id: string; done: boolean }[];
}

export const isProposal = ({ closedBy }: Ask): boolean => closedBy !== undefined;

/** What goes on though no turn runs, such as a development server. */
export function backgroundWork({ records, turn }: ReducerState): string[] {
  const working = turn.running ? [] : records.filter(({ state, background }) => background && state === 'working');
  return working.map(({ title, id }) => title ?? id);
}

export const subagentRuns = ({ tools }: ReducerState): boolean => tools?.some(({ delegates }) => delegates) ?? false;

/** A turn of which nothing else is known yet. */
export const turnNumbered = (number: number): Turn => ({
  number,
  running: false,
  startedAt: 0,
  endedAt: 0,
  acted: false,
  cutShort: false,
  empty: false,
});

/** A pane with no agent. Counters carry on from `before`, so that no request or turn shares a number with another. */
export const untracked = (before?: ReducerState): ReducerState => ({
  agent: null,
  anchored: false,
  since: 0,
  serial: before?.serial ?? 0,
  seen: false,
  progressAt: 0,
  turn: turnNumbered(before?.turn.number ?? 0),
  records: [],
  title: null,
  conversation: null,
  told: null,
  pastTurns: [],
  ending: null,
  resetsAt: null,
  said: null,
  awaitsSubagents: false,
  hooksSuffice: false,
  tools: null,
  asks: [],
  showing: null,
  facts: NO_FACTS,
});

/** After the clock has been set back, what has happened must not lie in the future, or all that follows would seem older. */
export function notAfter(tracked: ReducerState, now: number): ReducerState {
  const { turn, told, showing, progressAt } = tracked;
  const past = (time: number) => Math.min(time, now);
  return {
    ...tracked,
    progressAt: past(progressAt),
    told: told && { ...told, at: past(told.at) },
    turn: { ...turn, startedAt: past(turn.startedAt), endedAt: past(turn.endedAt) },
    showing: showing && { ...showing, since: past(showing.since) },
  };
}
