import { setTimeout as sleep } from 'node:timers/promises';
import type { Watched } from '../agents/agents.ts';
import type { Memory } from '../agents/memory.ts';
import { NO_DRAFT } from '../agents/state/draft.ts';
import type { Feed } from '../protocol/feed.ts';
import { BRACKETED_PASTE } from '../protocol/input-modes.ts';
import { encodeKey, parseKey } from '../terminal/keys.ts';
import { bracketedPaste } from '../terminal/paste.ts';
import { until } from './until.ts';

const ENTER = parseKey('Enter');

/** An agent says that it is ready a moment before its prompt box takes input. */
const SETTLE_MS = 300;

/** If no turn has started by then, Enter is pressed once more: some agents take the first to end a long paste. */
const NUDGE_MS = 2500;
const CONFIRM_MS = 10_000;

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

  turnOf(ticket: string): number | undefined {
    return this.#stored.turns.find(([known]) => known === ticket)?.[1];
  }

  /** Whether it was typed, and the agent never confirmed that. */
  isUncertain(entry: Entry): boolean {
    return entry.typed && entry !== this.#submitting && this.entries.includes(entry);
  }

  /** What keeps a prompt from being submitted now. */
  obstacle({ force, notBefore, client }: Entry): Obstacle | null {
    const { pane, tracker } = this.watched;
    const { state } = tracker.verdict ?? {};
    const now = Date.now();
    const holder = pane.control.activeHolder;
    if (!state) return { why: 'no agent runs there', advice: 'To type into another program, use `paddock send`.' };
    if (state === 'blocked') return { why: 'the agent is blocked', advice: 'Answer it first, or add --queue.' };
    if (!force && !this.#submitting && tracker.followed.draft.length > 0) {
      return { why: 'a person has a draft in its prompt box', advice: 'Add --queue, or --force if the box is empty.' };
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
    const next = this.entries.find((entry) => !this.isUncertain(entry));
    const obstacle = next && !this.#submitting ? this.obstacle(next) : null;
    clearTimeout(this.#timer);
    if (obstacle?.retryAt)
      this.#timer = setTimeout(() => this.#advanceSoon(), Math.min(obstacle.retryAt - Date.now() + 1, 60_000));
    if (next && !obstacle && !this.#submitting) void this.#submit(next);
    for (const entry of this.entries) {
      const { ticket, text, queuedAt, notBefore } = entry;
      const uncertain = this.isUncertain(entry);
      const waiting = uncertain
        ? 'it was typed, but no turn started'
        : entry === next
          ? (obstacle?.why ?? 'it is being typed')
          : 'an earlier prompt comes first';
      this.feed.publish('prompts', ticket, {
        ...{ id: ticket, pane: this.watched.pane.id, text: text.slice(0, SHOWN_TEXT), waiting, uncertain },
        ...{
          queuedAt: new Date(queuedAt).toISOString(),
          notBefore: notBefore ? new Date(notBefore).toISOString() : null,
        },
      });
    }
  }

  async #type(paste: Uint8Array): Promise<void> {
    const { pane, tracker, listener } = this.watched;
    const enter = encodeKey(pane.screen.engine, ENTER);
    const lingers = tracker.adapter?.pasteLingersMs;
    pane.write(lingers ? paste : Buffer.concat([paste, enter]));
    if (!lingers) return;
    const { inputs } = pane;
    await sleep(lingers);
    listener.catchUp();
    if (!pane.closed && pane.inputs === inputs && !tracker.tracked.showing && tracker.verdict) pane.write(enter);
  }

  async #submit(entry: Entry): Promise<void> {
    const { watched } = this;
    const { pane, tracker, listener } = watched;
    const before = tracker.tracked.turn.number;
    // Without a turn to wait for, having typed it is all that can be known.
    const startsTurn = tracker.verdict?.state !== 'unknown' && !/^[/!]/.test(entry.text);
    this.#submitting = entry;
    entry.typed = true;
    this.memory.save(this.#stored);

    const { engine } = pane.screen;
    const text = Buffer.from(entry.text);
    tracker.followed.draft = NO_DRAFT;
    await this.#type(engine.mode(BRACKETED_PASTE) ? bracketedPaste(text) : text);
    if (!startsTurn) tracker.followed.draft = NO_DRAFT;
    const inputs = pane.inputs;
    const started = () => tracker.tracked.turn.number > before;
    await until(watched, started, startsTurn ? NUDGE_MS : 2 * SETTLE_MS);
    listener.catchUp();
    if (
      startsTurn &&
      !started() &&
      !pane.closed &&
      pane.inputs === inputs &&
      !tracker.tracked.showing &&
      tracker.verdict
    ) {
      pane.write(encodeKey(pane.screen.engine, ENTER));
    }
    const confirmed = !startsTurn || (await until(watched, started, CONFIRM_MS));
    this.#submitting = undefined;
    if (pane.closed) return;
    if (confirmed) {
      this.#stored.turns = [
        ...this.#stored.turns,
        [entry.ticket, started() ? before + 1 : 0] as [string, number],
      ].slice(-REMEMBERED);
      this.remove(entry.ticket);
    }
    tracker.commit();
  }
}
