import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentPane, Agents } from '../../agents/agents.ts';
import { memoryFor } from '../../agents/memory.ts';
import { SLEEP } from '../../agents/sleep.ts';
import type { Caller } from '../../panes/control.ts';
import type { Table } from '../../platform/store.ts';
import type { PromptRequest } from '../../protocol/contract/inbox.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { paneIdIn } from '../../protocol/inbox.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Pane } from '../../protocol/pane.ts';
import { AFTER_RESET_MS, type Obstacle } from './obstacles.ts';
import { type Entry, type Holdup, PromptQueue, type StoredQueue } from './prompt-queue.ts';
import { asPrompt } from './submit.ts';
import { until } from './until.ts';

/** An agent that is starting gets this long to say that it is ready. */
const STARTING_MS = 30_000;

/** Just after an interrupt, the agent's log may yet show that its prompt was not put back. */
const LOG_LAG_MS = 2000;

const REASON_MS = 5000;
const MOST_QUEUED = 100;

const refusal = (name: string, { why, advice = '' }: Obstacle) =>
  new PaddockError('refused', `Not sent to ${name}: ${why}. ${advice}`.trim());

function newEntry({ pane, tracker }: AgentPane, text: string, fields: Partial<Entry> = {}): Entry {
  const ticket = `${pane.id}-p${randomBytes(3).toString('hex')}`;
  return {
    ticket,
    text,
    queuedAt: Date.now(),
    agentSince: tracker.tracked.since,
    afterTurn: tracker.tracked.turn.number,
    notBefore: 0,
    force: false,
    client: null,
    typed: false,
    ...fields,
  };
}

/** A new prompt is a reason to try again to wake an agent that could not. */
function forgetFailedWaking({ pane }: AgentPane): void {
  const sleep = SLEEP.of(pane);
  if (sleep?.failure) SLEEP.set(pane, { ...sleep, failure: undefined });
}

/** Submits prompts to agents, and follows the turns that they start. */
export class Prompts {
  readonly #queues = new Map<string, PromptQueue>();

  constructor(
    private readonly agents: Agents,
    feed: Feed,
    table: Table<StoredQueue>,
  ) {
    agents.on('watching', (agentPane) => {
      const { pane } = agentPane;
      this.#queues.set(pane.id, new PromptQueue(agentPane, memoryFor(pane, table, 'prompts'), feed));
      pane.on('closed', () => this.#queues.delete(pane.id));
    });
  }

  async submit(
    caller: Caller,
    request: PromptRequest,
    signal: AbortSignal,
  ): Promise<{ ticket: string; queued: boolean; pane: Pane }> {
    const queue = this.#queueOf(request.pane);
    const { agentPane } = queue;
    const { pane, tracker } = agentPane;
    const name = pane.mention;
    const text = asPrompt(new TextDecoder().decode(request.bytes));
    if (!text) throw new PaddockError('invalid', 'The prompt is empty.');
    if (queue.entries.length >= MOST_QUEUED)
      throw new PaddockError('limit', `${name} has reached the limit of ${MOST_QUEUED} queued prompts.`);
    // A queue is saved whole at each change.
    if (queue.entries.reduce((sum, entry) => sum + entry.text.length, text.length) > LIMITS.pasteBytes)
      throw new PaddockError('limit', `${name} has reached the limit of 16 MB of queued prompts.`);
    const { resetsAt } = pane.activity;
    if (request.afterReset && !resetsAt)
      throw refusal(name, { why: 'it has not run out of a quota with a known reset time' });
    const holds = request.queue || request.afterReset;
    if (request.take) pane.control.clearFor(caller, true);
    if (!holds && !request.force)
      await until(agentPane, () => tracker.verdict?.state !== 'unknown' || !tracker.inForeground, STARTING_MS);
    await until(agentPane, () => request.force || !tracker.followed.draft.restored, LOG_LAG_MS);
    if (!holds) await sleep(queue.unsettledMs);
    // A caller that gave up meanwhile must not find its prompt sent after all.
    signal.throwIfAborted();

    const notBefore = request.afterReset && resetsAt ? Date.parse(resetsAt) + AFTER_RESET_MS : 0;
    const entry = newEntry(agentPane, text, { notBefore, force: request.force, client: caller.id });
    const { ticket } = entry;
    forgetFailedWaking(agentPane);
    const obstacle = queue.obstacle(entry);
    if (obstacle?.advice && (!tracker.verdict || !holds)) throw refusal(name, obstacle);
    // What carries on a turn that ran out of quota comes before the prompts that were to follow that turn.
    queue.add(entry, { first: request.afterReset });
    const queued = await this.#tryNow(queue, entry, { mayBeHeld: holds });
    return { ticket, queued, pane: pane.info };
  }

  /** Sends a waiting prompt to the agent that runs there now, past a draft that is only guessed, a quota or control. */
  async sendAnyway(caller: Caller, ticket: string): Promise<{ queued: boolean }> {
    const { queue, entry } = this.#find(ticket);
    const { pane, tracker } = queue.agentPane;
    if (queue.isBeingSubmitted(entry)) throw new PaddockError('stale', 'That prompt is being sent.');
    if (!tracker.verdict) {
      const advice = pane.record.restorable ? '`paddock restore` brings it back.' : 'Start one, and try again.';
      throw refusal(pane.mention, { why: 'no agent runs there', advice });
    }
    pane.control.clearFor(caller, true);
    // An agent that is starting would lose it.
    await until(
      queue.agentPane,
      () => tracker.verdict?.state !== 'unknown' || tracker.tracked.since < Date.now() - STARTING_MS,
      STARTING_MS,
    );
    if (!queue.entries.includes(entry) || queue.isBeingSubmitted(entry)) return { queued: false };
    forgetFailedWaking(queue.agentPane);
    queue.insist(entry, caller.id);
    return { queued: await this.#tryNow(queue, entry, { mayBeHeld: false }) };
  }

  /** All of it, of which its record has only the start. */
  textOf(ticket: string): string {
    return this.#find(ticket).entry.text;
  }

  holdupIn({ pane }: AgentPane): Holdup | null {
    return this.#queues.get(pane.id)?.holdup ?? null;
  }

  /** Tells an agent why it was denied, and returns once it has that or must wait for it. */
  async explainDenial(agentPane: AgentPane, reason: string, caller: Caller): Promise<void> {
    const queue = this.#queueOf(agentPane.pane.id);
    // The words before it keep a reason that starts with `/` or `!` from being run as a command.
    const entry = newEntry(agentPane, `I denied that: ${asPrompt(reason)}`, { client: caller.id });
    queue.add(entry, { first: true });
    await until(agentPane, () => !queue.entries.includes(entry), REASON_MS);
  }

  /** Queues a pane's first prompt. Asked again, as after a crash, it does nothing. */
  enqueueOnce(agentPane: AgentPane, text: string): void {
    const queue = this.#queues.get(agentPane.pane.id);
    if (queue?.isUnused) queue.add(newEntry(agentPane, asPrompt(text)));
  }

  /** Why a prompt waits, or null if it is not queued. */
  whyQueued(pane: string, ticket: string): string | null {
    const queue = this.#queueOf(pane);
    const entry = queue.entries.find((queued) => queued.ticket === ticket);
    return entry ? (queue.obstacle(entry)?.why ?? 'an earlier prompt comes first') : null;
  }

  /** A prompt is lost once it will never be typed, or was typed with no sign that its agent took it. */
  fateOf(ticket: string): 'waiting' | 'submitted' | 'lost' {
    const queue = this.#queueWith(ticket);
    if (queue?.turnOf(ticket) !== undefined) return 'submitted';
    const entry = queue?.entries.find((queued) => queued.ticket === ticket);
    return queue && entry && !queue.isUncertain(entry) && !queue.whyVoid(entry) ? 'waiting' : 'lost';
  }

  /** Takes a prompt out of its queue, if it is still there. */
  withdraw(ticket: string): void {
    this.#queueWith(ticket)?.remove(ticket);
  }

  /** Whether a prompt is still to be submitted there. */
  isPending({ pane }: AgentPane): boolean {
    return this.#queues.get(pane.id)?.next !== undefined;
  }

  /** Those that will not be sent unless the user says so count too. */
  countIn({ pane }: AgentPane): number {
    return this.#queues.get(pane.id)?.entries.length ?? 0;
  }

  /** Hands what waited for one agent in a pane to the one that has taken up its conversation, behind `first`. */
  handOver(agentPane: AgentPane, since: number, first: string | undefined): void {
    const queue = this.#queueOf(agentPane.pane.id);
    if (first) queue.add(newEntry(agentPane, asPrompt(first)), { first: true });
    queue.readdress(since);
  }

  async wait(ticket: string, signal: AbortSignal): Promise<Pane> {
    const queue = this.#queueOf(paneIdIn(ticket));
    const { pane, tracker } = queue.agentPane;
    const waiting = () => queue.entries.find((entry) => entry.ticket === ticket);
    let outcome: Pane | undefined;
    // The pane is taken as it is at that moment, since a queued prompt may start the next turn at once.
    await until(
      queue.agentPane,
      () => {
        const [entry, turn, state] = [waiting(), queue.turnOf(ticket), tracker.verdict?.state];
        if (entry && state) return queue.isUncertain(entry) || queue.whyVoid(entry) !== null;
        const running = turn === tracker.tracked.turn.number && (state === 'working' || state === 'stalled');
        if (turn !== undefined && state && !running) outcome = pane.info;
        return !running;
      },
      signal,
    );
    if (outcome?.draft && queue.turnOf(ticket) === 0) {
      throw new PaddockError(
        'unconfirmed',
        `${pane.mention} took that for a command and started no turn. Look at the pane.`,
      );
    }
    if (outcome) return outcome;
    const entry = waiting();
    if (entry && queue.isUncertain(entry)) throw this.#unconfirmed(queue, entry);
    const voided = entry && queue.whyVoid(entry);
    if (voided) throw new PaddockError('refused', `Not sent to ${pane.mention}: ${voided}.`);
    const why = pane.closed || !tracker.verdict ? `The agent in ${pane.mention} exited` : 'The prompt was cancelled';
    throw new PaddockError('refused', `${why} before that turn ended.`);
  }

  cancel(ticket: string): void {
    if (!this.#find(ticket).queue.remove(ticket)) throw new PaddockError('stale', 'That prompt is being sent.');
  }

  #find(ticket: string): { queue: PromptQueue; entry: Entry } {
    const queue = this.#queueOf(paneIdIn(ticket));
    const entry = queue.entries.find((queued) => queued.ticket === ticket);
    if (entry) return { queue, entry };
    throw new PaddockError(
      'stale',
      `${ticket} is not queued: it has been submitted or cancelled. \`paddock queue\` lists what is.`,
    );
  }

  /** Returns once it has been submitted or has to wait, and says whether it waits. */
  async #tryNow(queue: PromptQueue, entry: Entry, { mayBeHeld }: { mayBeHeld: boolean }): Promise<boolean> {
    const { ticket } = entry;
    const holdup = () => (queue.holdup?.tickets.includes(ticket) ? queue.holdup : null);
    const waits = () => !queue.isBeingSubmitted(entry) && (queue.next !== entry || queue.hasToWait(entry));
    await until(queue.agentPane, () => !queue.entries.includes(entry) || holdup() !== null || waits(), 2 * STARTING_MS);
    if (queue.isUncertain(entry)) throw this.#unconfirmed(queue, entry);
    const held = holdup();
    if (!held || mayBeHeld) return queue.turnOf(ticket) === undefined;
    throw new PaddockError(
      'held',
      `Not sent to ${queue.agentPane.pane.mention}: ${queue.whyVoid(entry) ?? held.why}. Nothing was pressed. Look at the pane. The prompt stays queued, and \`paddock queue --cancel ${ticket}\` takes it back.`,
    );
  }

  #unconfirmed(queue: PromptQueue, { ticket }: Entry): PaddockError {
    queue.remove(ticket);
    return new PaddockError(
      'unconfirmed',
      `The prompt is not confirmed: it was typed into ${queue.agentPane.pane.mention}, but no turn started. It will not be typed again. Look at the pane.`,
    );
  }

  #queueWith(ticket: string): PromptQueue | undefined {
    return this.#queues.get(paneIdIn(ticket));
  }

  #queueOf(pane: string): PromptQueue {
    return this.#queues.get(this.agents.find(pane).pane.id) as PromptQueue;
  }
}
