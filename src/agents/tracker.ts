import { EventEmitter } from 'node:events';
import type { Pane } from '../panes/pane.ts';
import type { Config } from '../protocol/config.ts';
import type { Explanation } from '../protocol/contract/agents.ts';
import { messageOf } from '../protocol/errors.ts';
import { type Activity, NO_ACTIVITY } from '../protocol/pane.ts';
import type { Adapter } from './adapter.ts';
import type { Unfinished } from './listening/unfinished.ts';
import type { Memory } from './memory.ts';
import { adapterById } from './profiles.ts';
import type { LogPosition } from './signals/log-tail.ts';
import type { AgentEvent, Signal, Source } from './signals/signal.ts';
import { type Draft, NO_DRAFT } from './state/draft.ts';
import { reduce, whyIgnored } from './state/reducer.ts';
import { backgroundWork, notAfter, type ReducerState, untracked } from './state/reducer-state.ts';
import { judge, type Verdict } from './state/verdict.ts';

const REMEMBERED_SIGNALS = 30;

/** A pane's record carries only the start of a long message. The inbox has all of it. */
const MESSAGE_LENGTH = 500;

/** A time this far ahead means that the clock has been set back. */
const CLOCK_SLACK_MS = 5000;

const ASIDE: Verdict = {
  state: 'unknown',
  reason: null,
  message: null,
  because: 'The agent is suspended, or in the background.',
};

/** What outlives the server. */
export interface TrackerRecord {
  tracked: ReducerState;
  /** The state that was last published, and since when. */
  state: { name: string; since: number };
  draft: Draft;
  signals: Explanation['signals'];
  /** The adapter that reads the agent's signals, and the process group that the agent is. */
  adapter: string | null;
  group: number;
  /** Whether that group is an interactive shell: the report came from a builtin, or from a job that had already ended. */
  ofShell: boolean;
  /** Whether it has been suspended, or sent to the background. */
  aside: boolean;
  log: LogPosition | null;
  /** The last hook report that was taken in, should the server have died before removing it. */
  lastReport: string | null;
  /** The agent that died here, until the pane is typed into or another starts. */
  crash?: { agent: string; text: string; at: string } | undefined;
  unfinished?: Unfinished | undefined;
  /** Whether this agent has been seen to draw its prompt box as its adapter describes. */
  hasDrawnBox?: boolean;
}

export const NO_JOB = { adapter: null, group: 0, ofShell: false, aside: false, log: null, hasDrawnBox: false };

/** Such events would crowd those that explain a state out of the explanation. */
const isRoutine = (event: AgentEvent) =>
  event.type === 'proposal' ? !event.ask : /^(facts|step|progress|said|typed|quota|conversation)$/.test(event.type);

function summarise(event: AgentEvent): string {
  const detail =
    (event.type === 'status' && [event.report.state, event.report.kind, event.report.id].filter(Boolean).join(' ')) ||
    (event.type === 'turn-end' && event.outcome) ||
    (event.type === 'phase' && event.phase) ||
    (event.type === 'tool-start' && event.name) ||
    (event.type === 'ask' && event.ask.kind) ||
    (event.type === 'started' && event.agent);
  return detail ? `${event.type} ${detail}` : event.type;
}

function activityWithoutAgent({ crash }: TrackerRecord): Activity {
  if (!crash) return NO_ACTIVITY;
  const { agent, text, at } = crash;
  return { ...NO_ACTIVITY, crashed: agent, state: 'failed', reason: 'crashed', message: text, stateSince: at };
}

/** Keeps the state of one pane's agent: it reduces events, stores the result, and publishes what that means. */
export class Tracker extends EventEmitter<{ reduced: [before: ReducerState]; changed: []; due: [] }> {
  readonly followed: TrackerRecord;
  /** Null with no agent. */
  verdict: Verdict | null = null;
  /** When its agent last had a key, a paste or a click, as far as this server has seen. */
  typedAt = 0;
  #saved = '';
  #timer: NodeJS.Timeout | undefined;

  constructor(
    readonly pane: Pane,
    private readonly memory: Memory<TrackerRecord>,
    private readonly config: () => Config,
  ) {
    super();
    this.setMaxListeners(0);
    this.followed = memory.load() ?? {
      tracked: untracked(),
      state: { name: '', since: 0 },
      draft: NO_DRAFT,
      signals: [],
      ...NO_JOB,
      lastReport: null,
    };
    this.#saved = JSON.stringify(this.followed);
    pane.on('closed', () => {
      clearTimeout(this.#timer);
      memory.save(null);
    });
  }

  get tracked(): ReducerState {
    return this.followed.tracked;
  }

  /** The adapter that reads the agent's signals. */
  get adapter(): Adapter | undefined {
    return adapterById(this.followed.adapter ?? undefined);
  }

  /** Whether input would reach the agent, and not a shell. */
  get inForeground(): boolean {
    const { group, ofShell } = this.followed;
    return group === 0 || (!ofShell && this.pane.pty?.foreground === group);
  }

  /** Whether the user has turned this agent's status reporting off. */
  get unheard(): boolean {
    const { job, launched } = this.pane.record;
    if (job === 'agent') return launched?.reporting === false;
    const { agent } = this.tracked;
    return agent !== null && this.config().agents[agent]?.status_reporting === false;
  }

  /** Takes in what an adapter makes of something. An adapter that throws is noted, and changes nothing. */
  hear(source: Source, read: () => Signal[], origin: { at?: number; from?: string } = {}): void {
    // What an agent says as it is ended to sleep changes nothing.
    if (this.unheard || this.pane.asleep) return;
    try {
      for (const signal of read())
        this.apply({ ...origin, ...signal, source, at: signal.at ?? origin.at ?? Date.now() });
    } catch (error) {
      this.note(source, `could not be understood: ${messageOf(error)}`);
    }
  }

  /** Takes in an event. It is neither stored nor published before `commit`. */
  apply(event: AgentEvent): void {
    this.#followClock();
    const before = this.tracked;
    const ignored = whyIgnored(before, event);
    this.followed.tracked = reduce(before, event);
    if (!isRoutine(event) || ignored) this.note(event.source, summarise(event), ignored, event.at);
    this.emit('reduced', before);
  }

  /** Adds a line to the explanation. */
  note(source: string, signal: string, ignored: string | null = null, at = Date.now()): void {
    const { signals } = this.followed;
    const last = signals.at(-1);
    if (last?.source === source && last.signal === signal && last.ignored === ignored) return;
    signals.push({ at: new Date(at).toISOString(), source, signal, ignored });
    signals.splice(0, signals.length - REMEMBERED_SIGNALS);
  }

  save(): void {
    const json = JSON.stringify(this.followed);
    if (json !== this.#saved) this.memory.save(this.followed);
    this.#saved = json;
  }

  /** Stores the state, and then publishes it. One that is about to be replaced need not be stored. */
  commit({ passing = false } = {}): void {
    if (this.pane.closed) return;
    this.#followClock();
    const { followed, tracked } = this;
    const now = Date.now();
    const stallMs = this.pane.record.paused ? 0 : 1000 * this.config().stall_seconds;
    const verdict = tracked.agent === null ? null : followed.aside ? ASIDE : judge(tracked, now, stallMs);
    const name = verdict ? `${verdict.state} ${tracked.turn.number} ${tracked.showing?.serial}` : '';
    if (name !== followed.state.name) followed.state = { name, since: Math.max(now, followed.state.since + 1) };
    this.verdict = verdict;
    clearTimeout(this.#timer);
    if (verdict?.until) this.#timer = setTimeout(() => this.emit('due'), verdict.until - now + 1);

    if (!passing) this.save();
    if (tracked.told || tracked.records.length > 0 || tracked.title) this.pane.heard();
    this.pane.activity = verdict ? this.#activity(verdict) : activityWithoutAgent(followed);
    this.emit('changed');
  }

  #followClock(): void {
    const { followed } = this;
    const now = Date.now();
    if (Math.max(followed.state.since, followed.tracked.progressAt) < now + CLOCK_SLACK_MS) return;
    followed.tracked = notAfter(followed.tracked, now);
    followed.state.since = Math.min(followed.state.since, now);
  }

  #activity({ state, reason, message }: Verdict): Activity {
    const { agent, conversation, facts, tools, resetsAt } = this.tracked;
    return {
      agent,
      state,
      reason,
      message: message?.slice(0, MESSAGE_LENGTH) ?? null,
      stateSince: new Date(this.followed.state.since).toISOString(),
      resetsAt: reason === 'quota' && resetsAt ? new Date(resetsAt).toISOString() : null,
      conversation: conversation?.id ?? null,
      draft: this.followed.draft.length > 0,
      facts: { ...facts, tool: tools?.at(-1)?.name ?? null, background: backgroundWork(this.tracked) },
      crashed: null,
    };
  }
}
