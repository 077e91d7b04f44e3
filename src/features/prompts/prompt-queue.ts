import type { AgentPane } from '../../agents/agents.ts';
import { lookAtBox } from '../../agents/listening/box.ts';
import type { Memory } from '../../agents/memory.ts';
import { MOVE } from '../../agents/move.ts';
import { holdsExactly } from '../../agents/prompt-box.ts';
import { SLEEP } from '../../agents/sleep.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { ASLEEP, GETTING_READY, type Obstacle, obstacleTo, quotaWait, SETTLE_MS } from './obstacles.ts';
import { type Submitted, submit } from './submit.ts';

/** An agent may clear its screen to draw it again, so what hides its box must last this long to need a look. */
const LOOK_AFTER_MS = 2000;

const DISK_RETRY_MS = 5000;
const LONGEST_TIMER_MS = 60_000;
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
  /** When the agent that it is for started. It goes to a later one only if the user says so. */
  agentSince: number;
  afterTurn: number;
  /** Stored before it is pasted: the number of the last turn. In a later one, the user may have submitted it. */
  pastedAfterTurn?: number | undefined;
  /** Its paste did not come out as written. */
  garbled?: boolean | undefined;
  /** Stored before it is submitted, so that it never is again. */
  typed: boolean;
}

export interface StoredQueue {
  entries: Entry[];
  /** The turn that each submitted prompt started. A command to the agent starts none, and has 0. */
  turns: [ticket: string, turn: number][];
}

/** Why prompts will not go until the user does something. With `needsLook`, the reason is on the screen. */
export interface Holdup {
  why: string;
  needsLook: boolean;
  since: number;
  tickets: string[];
}

/** The prompts that wait for one pane's agent. They are submitted in order, each at most once. */
export class PromptQueue {
  readonly #stored: StoredQueue;
  #submitting: Entry | undefined;
  #timer: NodeJS.Timeout | undefined;
  #redrawn: NodeJS.Timeout | undefined;
  #pending = false;
  #typedAt = 0;
  #waiting: Entry | undefined;
  /** What the last try ran into. It stands until its time, or until the pane gets input or another state. */
  #setback: { obstacle: Obstacle; inputs: number; state: number } | undefined;
  /** What has kept the next prompt back since when, if the user should look at it. */
  #unexplained: { why: string; since: number; told: boolean } | undefined;

  constructor(
    readonly agentPane: AgentPane,
    private readonly memory: Memory<StoredQueue>,
    private readonly feed: Feed,
  ) {
    const { pane, tracker } = agentPane;
    this.#stored = memory.load() ?? { entries: [], turns: [] };
    tracker.on('changed', () => this.#advanceSoon());
    pane.on('typed', () => {
      if (!this.#submitting) this.#typedAt = Date.now();
    });
    pane.on('flowed', () => this.#advanceOnceDrawn());
    pane.on('closed', () => {
      for (const timer of [this.#timer, this.#redrawn]) clearTimeout(timer);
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

  /** How long until the screen can be taken to show the last key. */
  get unsettledMs(): number {
    return Math.max(0, this.#typedAt + SETTLE_MS - Date.now());
  }

  turnOf(ticket: string): number | undefined {
    return this.#stored.turns.find(([known]) => known === ticket)?.[1];
  }

  isBeingSubmitted(entry: Entry): boolean {
    return entry === this.#submitting;
  }

  /** Whether it was typed, and the agent never confirmed that. */
  isUncertain(entry: Entry): boolean {
    return entry.typed && entry !== this.#submitting && this.entries.includes(entry);
  }

  /** Why it will not be sent unless the user says so, if that is so. It stays in sight, so that its text is not lost. */
  whyVoid(entry: Entry): string | null {
    // It may be the command that ends its agent.
    if (entry === this.#submitting) return null;
    const { agentSince, notBefore, afterTurn, typed, garbled } = entry;
    const { since, turn, agent } = this.agentPane.tracker.tracked;
    if (MOVE.of(this.agentPane.pane)?.leaving?.since === agentSince) return null;
    const hasNotSlept = SLEEP.of(this.agentPane.pane)?.tracked.since !== agentSince;
    if ((agentSince !== since && hasNotSlept) || agent === null) return 'its agent has exited';
    if (garbled) return 'it was pasted, but did not show alone in the prompt box';
    // Some agents carry on by themselves when their quota resets.
    const overtaken =
      notBefore > 0 && !typed && turn.number > afterTurn && this.agentPane.pane.activity.reason !== 'quota';
    return overtaken ? 'the agent has carried on without it' : null;
  }

  /** The prompt whose turn it is. Those that wait for a quota let others by. */
  get next(): Entry | undefined {
    const waiting = this.entries.filter((entry) => !this.isUncertain(entry) && !this.whyVoid(entry));
    return waiting.find((entry) => !quotaWait(this.agentPane, entry)) ?? waiting[0];
  }

  get holdup(): Holdup | null {
    const { next } = this;
    const stuck = this.entries.filter((entry) => this.isUncertain(entry) || this.whyVoid(entry));
    const tickets = stuck.map(({ ticket }) => ticket);
    if (next && this.#unexplained?.told)
      return { ...this.#unexplained, needsLook: true, tickets: [next.ticket, ...tickets] };
    const [first] = stuck;
    if (!first) return null;
    const why = this.whyVoid(first) ?? 'it was typed, but no turn started';
    const needsLook = first.agentSince === this.agentPane.tracker.tracked.since && (first.typed || !!first.garbled);
    return { why, needsLook, since: first.queuedAt, tickets };
  }

  obstacle(entry: Entry): Obstacle | null {
    const { pane, tracker } = this.agentPane;
    // What the box holds meanwhile is no draft.
    if (this.#submitting) return entry === this.#submitting ? null : { why: 'an earlier prompt comes first' };
    const obstacle = obstacleTo(this.agentPane, entry, this.#typedAt);
    const setback = this.#setback;
    if (obstacle || setback?.inputs !== pane.inputs || setback.state !== tracker.followed.state.since) return obstacle;
    const isOver = Date.now() >= (setback.obstacle.retryAt ?? Number.POSITIVE_INFINITY) || this.#isInBox(entry);
    return isOver ? null : setback.obstacle;
  }

  /** Whether the last look found that it waits for more than a moment, and for something that the user knows of. */
  hasToWait(entry: Entry): boolean {
    return this.#waiting === entry;
  }

  add(entry: Entry, { first = false } = {}): void {
    // What kept prompts back before may have been dealt with.
    if (this.agentPane.pane.asleep) this.#unexplained = undefined;
    this.#stored.entries.splice(first ? 0 : this.entries.length, 0, entry);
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

  /** Gives what waited for the agent that started then to the one that runs now. */
  readdress(since: number): void {
    const waiting = this.entries.filter((entry) => entry.agentSince === since && !entry.typed);
    for (const entry of waiting) entry.agentSince = this.agentPane.tracker.tracked.since;
    if (waiting.length > 0) this.#changed();
  }

  /** Makes it the next for the agent that runs now, whatever it waited for. The screen can still keep it back. */
  insist(entry: Entry, client: string): void {
    const { since, turn } = this.agentPane.tracker.tracked;
    const afresh = { typed: false, garbled: undefined, pastedAfterTurn: undefined, notBefore: 0 };
    Object.assign(entry, afresh, { force: true, client, agentSince: since, afterTurn: turn.number });
    this.#stored.entries = [entry, ...this.entries.filter((other) => other !== entry)];
    [this.#setback, this.#unexplained, this.#waiting] = [undefined, undefined, undefined];
    this.#changed();
  }

  #isInBox({ text }: Entry): boolean {
    const box = lookAtBox(this.agentPane.tracker);
    return typeof box !== 'string' && holdsExactly(box, text);
  }

  /** Those who wait for a prompt listen to the tracker. */
  #changed(): void {
    this.memory.save(this.#stored);
    this.agentPane.tracker.emit('changed');
  }

  /** A menu may close, or a draft go, with no signal but that. */
  #advanceOnceDrawn(): void {
    if (this.entries.length === 0 || this.agentPane.tracker.tracked.turn.running) return;
    this.#redrawn ??= setTimeout(() => {
      this.#redrawn = undefined;
      this.#advanceSoon();
    }, SETTLE_MS);
  }

  /** The tracker speaks in the middle of reading output, which is no place to write input from. */
  #advanceSoon(): void {
    if (this.#pending || this.entries.length === 0) return;
    this.#pending = true;
    setImmediate(() => {
      this.agentPane.listener.readSignals();
      this.#pending = false;
      if (!this.agentPane.pane.closed) this.#advance();
    });
  }

  #advance(): void {
    const { next } = this;
    const idle = next && !this.#submitting;
    const pasted = next?.pastedAfterTurn;
    if (idle && pasted !== undefined && pasted !== this.agentPane.tracker.tracked.turn.number && !this.#isInBox(next)) {
      next.garbled = true;
      this.#changed();
      return;
    }
    const obstacle = idle ? this.obstacle(next) : null;
    const wakeAt = Math.min(obstacle?.retryAt ?? Number.POSITIVE_INFINITY, this.#noteUnexplained(obstacle));
    clearTimeout(this.#timer);
    if (Number.isFinite(wakeAt))
      this.#timer = setTimeout(() => this.#advanceSoon(), Math.min(wakeAt - Date.now() + 1, LONGEST_TIMER_MS));
    const waiting = obstacle && obstacle.why !== GETTING_READY && !obstacle.needsLook ? next : undefined;
    const isNews = waiting !== this.#waiting;
    this.#waiting = waiting;
    if (obstacle === ASLEEP) this.agentPane.pane.emit('wanted');
    if (idle && !obstacle) void this.#submit(next);
    else if (isNews) this.agentPane.tracker.emit('changed');
    for (const entry of this.entries)
      this.#publish(entry, entry === next ? (obstacle?.why ?? 'it is being typed') : 'an earlier prompt comes first');
  }

  /** Gives when the user is to be told of it. */
  #noteUnexplained(obstacle: Obstacle | null): number {
    const before = this.#unexplained;
    const since = before?.since ?? Date.now();
    const told = obstacle === this.#setback?.obstacle || Date.now() >= since + LOOK_AFTER_MS;
    // Each key has the prompt wait a moment, which does not mean that the screen has cleared.
    if (before && obstacle?.retryAt && this.unsettledMs > 0) return Number.POSITIVE_INFINITY;
    this.#unexplained = obstacle?.needsLook ? { why: obstacle.why, since, told } : undefined;
    if (!!before?.told !== !!this.#unexplained?.told) this.agentPane.tracker.emit('changed');
    return this.#unexplained && !told ? since + LOOK_AFTER_MS : Number.POSITIVE_INFINITY;
  }

  #publish(entry: Entry, otherwise: string): void {
    const { ticket, text, queuedAt, notBefore } = entry;
    const uncertain = this.isUncertain(entry);
    this.feed.publish('prompts', ticket, {
      id: ticket,
      pane: this.agentPane.pane.id,
      text: text.slice(0, SHOWN_TEXT),
      waiting: uncertain
        ? 'it was typed, but no turn started'
        : (this.whyVoid(entry)?.concat(', so it will not be sent') ?? otherwise),
      uncertain,
      queuedAt: new Date(queuedAt).toISOString(),
      notBefore: notBefore ? new Date(notBefore).toISOString() : null,
    });
  }

  /** A step that the disk does not have could be taken again by the next server, so it throws. */
  #record(entry: Entry, fields: Partial<Entry>): void {
    const entries = this.entries.map((other) => (other === entry ? { ...entry, ...fields } : other));
    this.memory.saveOrThrow({ ...this.#stored, entries });
    Object.assign(entry, fields);
  }

  async #submit(entry: Entry): Promise<void> {
    const { pane, tracker } = this.agentPane;
    const steps = {
      pasting: { pastedAfterTurn: tracker.tracked.turn.number },
      submitting: { typed: true },
      withdrawn: { typed: false },
    };
    this.#submitting = entry;
    const record = (step: keyof typeof steps) => this.#record(entry, steps[step]);
    const outcome: Submitted | Obstacle = await submit(this.agentPane, { text: entry.text, record }).catch((error) => ({
      why: `sending it could not be recorded (${messageOf(error)})`,
      retryAt: Date.now() + DISK_RETRY_MS,
    }));
    this.#submitting = undefined;
    if (pane.closed) return;
    const setBack = (obstacle: Obstacle) => {
      this.#setback = { obstacle, inputs: pane.inputs, state: tracker.followed.state.since };
    };
    if ('why' in outcome) setBack(outcome);
    else if ('unsent' in outcome) {
      entry.garbled = outcome.unsent === 'garbled';
      if (outcome.unsent === 'ignored')
        setBack({ why: 'it did not show the prompt when that was pasted', needsLook: true });
      // A dialog has dropped it. A box that is slow to show it has not.
      if (outcome.unsent === 'ignored' && typeof lookAtBox(tracker) === 'string') entry.pastedAfterTurn = undefined;
      this.memory.save(this.#stored);
    } else if (outcome.turn !== null) {
      this.#stored.turns = [...this.#stored.turns, [entry.ticket, outcome.turn] as [string, number]].slice(-REMEMBERED);
      this.remove(entry.ticket);
    }
    tracker.commit();
  }
}
