import { EventEmitter } from 'node:events';
import type { Pane } from '../panes/pane.ts';
import type { Explanation } from '../protocol/contract/agents.ts';
import { type Activity, NO_ACTIVITY } from '../protocol/pane.ts';
import type { Memory } from './memory.ts';
import type { LogPlace } from './signals/log-tail.ts';
import type { AgentEvent } from './signals/signal.ts';
import { type Draft, NO_DRAFT } from './state/draft.ts';
import { reduce, whyIgnored } from './state/reducer.ts';
import { type Tracked, untracked } from './state/tracked.ts';
import { judge, type Verdict } from './state/verdict.ts';

const REMEMBERED_SIGNALS = 30;

/** A pane's record carries only the start of a long message. The inbox has all of it. */
const MESSAGE_LENGTH = 500;

/** What outlives the server. */
export interface Followed {
  tracked: Tracked;
  /** The state that was last published, and since when. */
  state: { name: string; since: number };
  draft: Draft;
  signals: Explanation['signals'];
  /** The adapter that reads the agent's signals, and the process group that the agent is. */
  adapter: string | null;
  group: number;
  log: LogPlace | null;
  /** The last hook report that was taken in, should the server have died before removing it. */
  lastReport: string | null;
}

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

/** Keeps the state of one pane's agent: it reduces events, stores the result, and publishes what that means. */
export class Tracker extends EventEmitter<{ reduced: [before: Tracked]; changed: []; due: [] }> {
  readonly followed: Followed;
  /** Null with no agent. */
  verdict: Verdict | null = null;
  #saved = '';
  #timer: NodeJS.Timeout | undefined;

  constructor(
    readonly pane: Pane,
    private readonly memory: Memory<Followed>,
    private readonly stallMs: () => number,
  ) {
    super();
    this.setMaxListeners(0);
    this.followed = memory.load() ?? {
      ...{ tracked: untracked(), state: { name: '', since: 0 }, draft: NO_DRAFT, signals: [] },
      ...{ adapter: null, group: 0, log: null, lastReport: null },
    };
    this.#saved = JSON.stringify(this.followed);
    pane.on('closed', () => {
      clearTimeout(this.#timer);
      memory.save(null);
    });
  }

  get tracked(): Tracked {
    return this.followed.tracked;
  }

  /** Takes in an event. It is neither stored nor published before `commit`. */
  apply(event: AgentEvent): void {
    const before = this.tracked;
    const ignored = whyIgnored(before, event);
    this.followed.tracked = reduce(before, event);
    if (!/^(facts|progress|said|typed|quota|conversation)$/.test(event.type) || ignored)
      this.note(event.source, summarise(event), ignored, event.at);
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

  commit(): void {
    if (this.pane.closed) return;
    const { followed, tracked } = this;
    const now = Date.now();
    const verdict = tracked.agent === null ? null : judge(tracked, now, this.stallMs());
    const name = verdict ? `${verdict.state} ${tracked.turn.number} ${tracked.showing?.serial}` : '';
    if (name !== followed.state.name) followed.state = { name, since: Math.max(now, followed.state.since + 1) };
    this.verdict = verdict;
    clearTimeout(this.#timer);
    if (verdict?.until) this.#timer = setTimeout(() => this.emit('due'), verdict.until - now + 1);

    this.save();
    this.pane.activity = verdict ? this.#activity(verdict) : NO_ACTIVITY;
    this.emit('changed');
  }

  #activity({ state, reason, message }: Verdict): Activity {
    const { agent, conversation, facts, tools, resetsAt } = this.tracked;
    return {
      ...{ agent, state, reason, message: message?.slice(0, MESSAGE_LENGTH) ?? null },
      stateSince: new Date(this.followed.state.since).toISOString(),
      resetsAt: reason === 'quota' && resetsAt ? new Date(resetsAt).toISOString() : null,
      conversation: conversation?.id ?? null,
      draft: this.followed.draft.length > 0,
      facts: { ...facts, tool: tools?.at(-1)?.name ?? null },
    };
  }
}
