import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import * as z from 'zod';
import type { Caller } from '../panes/control.ts';
import { messageOf, PaddockError } from '../protocol/errors.ts';
import { type Frame, FrameKind, type Link, messageFrame, readMessage } from '../protocol/frames.ts';
import { LIMITS } from '../protocol/limits.ts';
import { ATTACHED, type ClientMessage, PROTOCOL_VERSION, type ServerMessage } from '../protocol/messages.ts';
import type { Change } from '../protocol/state.ts';
import { printable } from '../protocol/text.ts';
import type { Services } from './services.ts';
import { Views } from './views.ts';

/** A client with this much unread gets no bells, and only the latest form of each record once it reads again. */
const CONGESTED_BYTES = 1024 * 1024;
const CONGESTED_RETRY_MS = 250;

const clientMessage: z.ZodType<ClientMessage> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('hello'), protocol: z.int(), label: z.string() }),
  z.object({ type: z.literal('call'), id: z.int(), path: z.array(z.string()), input: z.unknown() }),
  z.object({ type: z.enum(['watch', 'ping']) }),
  z.object({ type: z.literal('ack'), view: z.int(), bytes: z.int().min(0) }),
]);

export interface SessionHost {
  services: Services;
  version: string;
  call(session: Session, path: readonly string[], input: unknown): Promise<unknown>;
}

/** One client's connection. Its views and its control end with it. */
export class Session implements Caller {
  readonly id = randomUUID();
  label = 'a client';
  readonly views = new Views(this, (view) => ({
    output: (body) => this.link.send({ kind: FrameKind.output, number: view, body }),
    event: (event) => {
      const dispensable = event.type === 'bell' || event.type === 'clipboard' || event.type === 'input-refused';
      if (!dispensable || this.link.backlog < CONGESTED_BYTES) this.#send({ type: 'view', view, event });
    },
  }));

  readonly #ended = new AbortController();
  readonly #waiting = new Map<string, AbortController>();
  readonly #changes = new Map<string, Change>();
  #changeTimer: NodeJS.Timeout | undefined;
  #unsubscribe: (() => void) | undefined;

  /** `pid` is the caller's process, if it is on this host. */
  constructor(
    private readonly host: SessionHost,
    private readonly link: Link,
    private readonly pid?: number,
  ) {
    setMaxListeners(0, this.signal);
    link.onFrame = (frame) => this.#receive(frame);
    link.onClose = () => this.#close();
  }

  get signal(): AbortSignal {
    return this.#ended.signal;
  }

  /** A signal for a call that waits, which aborts when the next call with this key comes, or the connection ends. */
  supersede(key: string): AbortSignal {
    const waiting = new AbortController();
    this.abandon(key);
    this.#waiting.set(key, waiting);
    return waiting.signal;
  }

  abandon(key: string): void {
    this.#waiting.get(key)?.abort();
    this.#waiting.delete(key);
  }

  assertPerson(action: string): void {
    const { agents, settings } = this.host.services;
    if (this.pid === undefined || settings.user.safety.agents_act_as_user || !agents.encloses(this.pid)) return;
    throw new PaddockError(
      'refused',
      `A command that an agent runs may not ${action}. Ask the user to, or to set safety.agents_act_as_user in config.toml.`,
    );
  }

  #receive(frame: Frame): void {
    if (frame.kind !== FrameKind.message) {
      this.views.input(frame);
      return;
    }
    let message: ClientMessage;
    let bytes: Uint8Array;
    try {
      if (frame.number > LIMITS.messageBytes) throw new Error('too large');
      const read = readMessage(frame);
      message = clientMessage.parse(read.message);
      bytes = Buffer.from(read.attachment);
    } catch {
      this.link.close();
      return;
    }
    if (message.type === 'hello') this.#greet(message.label);
    else if (message.type === 'watch') this.#watch();
    else if (message.type === 'ping') this.#send({ type: 'pong' });
    else if (message.type === 'ack') this.views.acknowledge(message.view, message.bytes);
    else if (message.type === 'call')
      void this.#answer(message.id, message.path, { ...(message.input as object), bytes });
  }

  #greet(label: string): void {
    const { services, version } = this.host;
    this.label = printable(label.slice(0, 80));
    services.settings.refresh();
    const problems = Object.values(services.feed.state.problems);
    this.#send({
      type: 'welcome',
      protocol: PROTOCOL_VERSION,
      version,
      client: this.id,
      host: services.host,
      problems,
    });
  }

  #watch(): void {
    const { feed } = this.host.services;
    this.#send({ type: 'state', state: feed.state });
    this.#unsubscribe ??= feed.subscribe((change) => {
      this.#changes.set(`${change.collection}/${change.id}`, change);
      this.#sendChangesAfter(0);
    });
  }

  async #answer(id: number, path: readonly string[], input: unknown): Promise<void> {
    let answer: ServerMessage;
    let bytes: unknown;
    try {
      const output = await this.host.call(this, path, input);
      bytes = (output as { bytes?: unknown } | undefined)?.bytes;
      answer = {
        type: 'result',
        id,
        output: bytes instanceof Uint8Array ? { ...(output as object), bytes: ATTACHED } : output,
      };
    } catch (error) {
      const known = error instanceof PaddockError;
      if (!known && !this.signal.aborted) console.error(`${path.join('.')} failed:`, error);
      answer = { type: 'error', id, code: known ? error.code : 'internal', message: messageOf(error) };
    }
    // A caller sees the effects of its call in its state by the time the call returns.
    this.#sendChanges();
    this.link.send(messageFrame(answer, bytes instanceof Uint8Array ? bytes : undefined));
    // The connection may have closed before the call began.
    if (this.signal.aborted) this.#close();
  }

  #sendChangesAfter(delayMs: number): void {
    this.#changeTimer ??= setTimeout(() => {
      this.#changeTimer = undefined;
      if (this.link.backlog < CONGESTED_BYTES) this.#sendChanges();
      else this.#sendChangesAfter(CONGESTED_RETRY_MS);
    }, delayMs);
  }

  #sendChanges(): void {
    if (this.#changes.size > 0) this.#send({ type: 'changes', changes: [...this.#changes.values()] });
    this.#changes.clear();
  }

  #send(message: ServerMessage): void {
    this.link.send(messageFrame(message));
  }

  #close(): void {
    for (const controller of [this.#ended, ...this.#waiting.values()]) controller.abort();
    this.#unsubscribe?.();
    clearTimeout(this.#changeTimer);
    this.views.closeAll();
    for (const pane of this.host.services.panes.all) pane.control.release(this);
  }
}
