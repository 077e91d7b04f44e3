import type { RequestKind } from '../../protocol/inbox.ts';
import type { Facts } from '../../protocol/pane.ts';
import type { StatusReport } from './program-status.ts';

export type Outcome = 'done' | 'interrupted' | 'error' | 'quota';

/**
 * With `silent` it says working, but the agent has stopped drawing. With `untrusted`, whatever it says, the agent asks
 * whether to trust its folder.
 */
export type TitlePhase = 'ready' | 'working' | 'blocked' | 'silent' | 'untrusted';

/** The details of a request, as a hook gives them. */
export interface Ask {
  /** What a later `answered` names it by. */
  key: string;
  kind: RequestKind;
  /** The exact command or question. */
  text: string;
  tool?: string | undefined;
  options?: string[] | undefined;
  /** What the agent says of each option, if it does of any. */
  descriptions?: string[] | undefined;
  /** Whether `text` is a plan in Markdown, which allowing approves. */
  plan?: boolean | undefined;
  /** For a dialog that the agent tells of neither opening nor closing: the keys that close it. */
  closedBy?: string[] | undefined;
  /** Text that the agent's in-band message holds while this request is the one showing. */
  cue?: string | undefined;
  /** Whether the hook that sent it waits for a reply, which then answers exactly this request. */
  awaitsReply?: boolean | undefined;
  /** A tool call that may need no approval. It blocks nothing, and is the request only while the title says blocked. */
  tentative?: boolean | undefined;
  /** Whatever the adapter needs in order to answer. It is stored as JSON. */
  data?: unknown;
}

type Meaning =
  /** The root conversation is this one. Without `certain`, one that appears during a turn is taken for a nested agent's. */
  | { type: 'conversation'; id: string; log?: string | undefined; certain?: boolean }
  /** The agent is at its prompt, with no turn behind it. */
  | { type: 'ready' }
  | { type: 'turn-start' }
  | { type: 'turn-end'; outcome: Outcome; message?: string | undefined; resetsAt?: number | undefined }
  /** The message that the turn ends with, unless a later one or its end gives another. */
  | { type: 'said'; text: string }
  /** One that `delegates` is a subagent, and the turn is not done while it runs. */
  | { type: 'tool-start'; id: string; name: string; delegates?: boolean }
  /** Without `id`, every tool has ended. `wakes` says that the root conversation will go on with the result. */
  | { type: 'tool-end'; id?: string | undefined; wakes?: boolean }
  | { type: 'ask'; ask: Ask }
  /** What the agent will ask once this turn is done, with no signal of that. Null withdraws it. */
  | { type: 'proposal'; ask: (Ask & { closedBy: string[] }) | null }
  /** Without `key`, no request is open. */
  | { type: 'answered'; key?: string | undefined }
  /** The turn is getting somewhere. A spinner is not this. */
  | { type: 'progress' }
  | { type: 'facts'; facts: Partial<Facts> }
  /** One step of a task list that is told of step by step. */
  | { type: 'step'; id: string; status: 'added' | 'open' | 'done' | 'removed' }
  /** When the quota resets, should this turn have run out of it. */
  | { type: 'quota'; resetsAt: number }
  /** What the title says of now. It cannot tell how a turn ended. */
  | { type: 'phase'; phase: TitlePhase | null }
  | { type: 'status'; report: StatusReport };

/** What an adapter makes of a hook, a title or a line of a log. Times are milliseconds since the epoch. */
export type Signal = Meaning & {
  /** The conversation and the turn that it belongs to, where the agent says. */
  conversation?: string | undefined;
  turn?: string | undefined;
  subagent?: boolean | undefined;
  /** Makes hooks and the log outrank the title from now on. */
  hooksSuffice?: true;
  /** When it happened, if the record says. */
  at?: number | undefined;
};

/** What Paddock itself observes. */
type Observation =
  /** With `anchored`, the agent is known to run even while it reports nothing. */
  | { type: 'started'; agent: string; anchored: boolean }
  | { type: 'exited' }
  | { type: 'seen' }
  /** Someone typed into the pane. */
  | { type: 'typed' }
  /** An answer to the request that is showing is about to be delivered. */
  | { type: 'answering' };

export type Source = 'in-band' | 'hook' | 'title' | 'log' | 'process' | 'user';

/** The one kind of thing that the reducer takes. `from` names the hook report that it came from. */
export type AgentEvent = (Signal | Observation) & { source: Source; at: number; from?: string };
