import type { Watched } from '../agents/agents.ts';
import type { Memory } from '../agents/memory.ts';
import type { Feed } from '../protocol/feed.ts';
import { submit } from './submit.ts';

/** An agent says that it is ready a moment before its prompt box takes input. */
const SETTLE_MS = 300;

/** Control passes on by the clock, with no event. */
const CONTROL_CHECK_MS = 1000;

const SHOWN_TEXT = 2000;
const REMEMBERED = 50;

export interface Entry {
  ticket: string;
  text: string;
  queuedAt: number;
  notBefore: number;
  force: boolean;
  /** The client that sent it, whose own control of the pane is no obstacle. */
  client: string | null;
  /** When the agent that it is for started. It never goes to a later one. */
  agentSince: number;
  afterTurn: number;
  /** Set before it is typed, so that it never is again. */
  typed: boolean;
}

export interface StoredQueue {
  entries: Entry[];
  /** The turn that each submitted prompt started. A command to the agent starts none, and has 0. */
  turns: [ticket: string, turn: number][];
}

export interface Obstacle {
  why: string;
  /** What to do about it. Without this it clears by itself, and a prompt simply waits. */
  advice?: string;
  /** When to look again, since no event will say that it has cleared. */
  retryAt?: number;
}

export const GETTING_READY = 'the agent is getting ready';

/** The prompts that wait for one pane's agent. They are submitted in order, each at most once. */
export class PromptQueue {
  readonly #stored: StoredQueue;
  #submitting: Entry | undefined;
  #timer: NodeJS.Timeout | undefined;
  #pending = false;

  constructor(
    readonly watched: Watched,
    private readonly memory: Memory<StoredQueue>,
    private readonly feed: Feed,
  ) {
    this.#stored = memory.load() ?? { entries: [], turns: [] };
    watched.tracker.on('changed', () => this.#advanceSoon());
    watched.pane.on('closed', () => {
      clearTimeout(this.#timer);
      for (const { ticket } of this.entries) feed.publish('prompts', ticket, null);
      memory.save(null);
    });
    this.#advanceSoon();
  }

  get entries(): readonly Entry[] {
    return this.#stored.entries;
  }

  get isUnused(): boolean {
    return this.entries.length === 0 && this.#stored.turns.length === 0;
  }

  turnOf(ticket: string): number | undefined {
    return this.#stored.turns.find(([known]) => known === ticket)?.[1];
  }

  /** Whether it was typed, and the agent never confirmed that. */
  isUncertain(entry: Entry): boolean {
    return entry.typed && entry !== this.#submitting && this.entries.includes(entry);
  }

  /** Why it will never be sent, if that is so. It stays in sight, so that its text is not lost. */
  whyVoid({ agentSince, notBefore, afterTurn, typed }: Entry): string | null {
    const { since, turn } = this.watched.tracker.tracked;
    if (this.watched.pane.record.move?.leaving?.since === agentSince) return null;
    if (agentSince !== since) return 'its agent has exited';
    // Some agents carry on by themselves when their quota resets.
    const overtaken =
      notBefore > 0 && !typed && turn.number > afterTurn && this.watched.pane.activity.reason !== 'quota';
    return overtaken ? 'the agent has carried on without it' : null;
  }

  /** The prompt whose turn it is. */
  get next(): Entry | undefined {
    return this.entries.find((entry) => !this.isUncertain(entry) && !this.whyVoid(entry));
  }

  /** What keeps a prompt from being submitted now. */
  obstacle({ force, notBefore, client }: Entry): Obstacle | null {
    const { pane, tracker } = this.watched;
    const { state } = tracker.verdict ?? {};
    const now = Date.now();
    const holder = pane.control.activeHolder;
    if (!state) return { why: 'no agent runs there', advice: 'To type into another program, use `paddock send`.' };
    if (pane.record.paused) return { why: 'its group is paused', advice: 'Resume it, or add --queue.' };
    if (pane.record.move) return { why: 'it is moving to another checkout' };
    if (!tracker.inForeground) {
      return {
        why: 'the agent is not in the foreground, so the shell would get it',
        advice: 'Bring it back with `fg`, or add --queue.',
      };
    }
    if (state === 'blocked') return { why: 'the agent is blocked', advice: 'Answer it first, or add --queue.' };
    if (!force && !this.#submitting && tracker.followed.draft.length > 0) {
      return {
        why: 'its prompt box may hold a draft, or a menu may be open',
        advice: 'Add --queue, or --force if it is at an empty prompt.',
      };
    }
    if (holder && holder.id !== client) {
      return {
        why: `${holder.label} holds control`,
        advice: 'Add --queue or --take.',
        retryAt: now + CONTROL_CHECK_MS,
      };
    }
    if (state === 'unknown' && !force) {
      const advice = 'It may be at a login or trust screen. Look at the pane, and add --force if it is at its prompt.';
      return { why: "the agent's state is unknown", advice };
    }
    if (now < notBefore) return { why: 'its quota has not reset yet', retryAt: notBefore };
    if (state === 'working' || state === 'stalled') return { why: 'a turn is running' };
    const settled = tracker.followed.state.since + SETTLE_MS;
    return now < settled ? { why: GETTING_READY, retryAt: settled } : null;
  }

  add(entry: Entry): void {
    this.#stored.entries.push(entry);
    this.#changed();
  }

  /** False if it is being typed, or is not here. */
  remove(ticket: string): boolean {
    const index = this.entries.findIndex((entry) => entry.ticket === ticket && entry !== this.#submitting);
    if (index === -1) return false;
    this.#stored.entries.splice(index, 1);
    this.feed.publish('prompts', ticket, null);
    this.#changed();
    return true;
  }

  /** Those who wait for a prompt listen to the tracker. */
  #changed(): void {
    this.memory.save(this.#stored);
    this.watched.tracker.emit('changed');
  }

  /** The tracker speaks in the middle of reading output, which is no place to write input from. */
  #advanceSoon(): void {
    if (this.#pending || this.entries.length === 0) return;
    this.#pending = true;
    setImmediate(() => {
      this.watched.listener.catchUp();
      this.#pending = false;
      if (!this.watched.pane.closed) this.#advance();
    });
  }

  #advance(): void {
    const { next } = this;
    const obstacle = next && !this.#submitting ? this.obstacle(next) : null;
    clearTimeout(this.#timer);
    if (obstacle?.retryAt)
      this.#timer = setTimeout(() => this.#advanceSoon(), Math.min(obstacle.retryAt - Date.now() + 1, 60_000));
    if (next && !obstacle && !this.#submitting) void this.#submit(next);
    for (const entry of this.entries) {
      const { ticket, text, queuedAt, notBefore } = entry;
      const uncertain = this.isUncertain(entry);
      const waiting =
        (uncertain && 'it was typed, but no turn started') ||
        this.whyVoid(entry)?.concat(', so it will not be sent') ||
        (entry === next ? (obstacle?.why ?? 'it is being typed') : 'an earlier prompt comes first');
      this.feed.publish('prompts', ticket, {
        ...{ id: ticket, pane: this.watched.pane.id, text: text.slice(0, SHOWN_TEXT), waiting, uncertain },
        ...{
          queuedAt: new Date(queuedAt).toISOString(),
          notBefore: notBefore ? new Date(notBefore).toISOString() : null,
        },
      });
    }
  }

  async #submit(entry: Entry): Promise<void> {
    const { pane, tracker } = this.watched;
    this.#submitting = entry;
    entry.typed = true;
    this.memory.save(this.#stored);
    const turn = await submit(this.watched, entry.text);
    this.#submitting = undefined;
    if (pane.closed) return;
    if (turn !== null) {
      this.#stored.turns.push([entry.ticket, turn]);
      this.#stored.turns = this.#stored.turns.slice(-REMEMBERED);
      this.remove(entry.ticket);
    }
    tracker.commit();
  }
}
