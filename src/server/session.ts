import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { homedir } from 'node:os';
import * as z from 'zod';
import type { Caller } from '../panes/control.ts';
import { isCredentialOf } from '../panes/credential.ts';
import type { Pane } from '../panes/pane.ts';
import { messageOf, PaddockError } from '../protocol/errors.ts';
import { type Frame, FrameKind, type Link, messageFrame, readMessage } from '../protocol/frames.ts';
import { LIMITS } from '../protocol/limits.ts';
import {
  ATTACHED,
  type ClientMessage,
  type Hello,
  PROTOCOL_VERSION,
  type ServerMessage,
} from '../protocol/messages.ts';
import type { Change } from '../protocol/state.ts';
import { printable } from '../protocol/text.ts';
import { LinkMonitor } from './link-monitor.ts';
import type { Rights } from './rights.ts';
import { accessOf, assertMayCall, notForAgents } from './rights.ts';
import type { Services } from './services/index.ts';
import { Views } from './views.ts';

/** A client with this much unread gets no bells, and only the latest form of each record once it reads again. */
const CONGESTED_BYTES = 1024 * 1024;
const CONGESTED_RETRY_MS = 250;

/** A change is sent at once, but in a stream of them no more often than this, since a client redraws for each. */
const CHANGES_MS = 25;

const clientMessage: z.ZodType<ClientMessage> = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('hello'),
    protocol: z.int(),
    label: z.string(),
    credential: z.string().optional(),
    host: z.string().optional(),
    at: z.number().optional(),
    limit: z.enum(['observe', 'agent']).optional(),
  }),
  z.object({ type: z.literal('clock'), at: z.number() }),
  z.object({ type: z.literal('call'), id: z.int(), path: z.array(z.string()), input: z.unknown() }),
  z.object({ type: z.enum(['watch', 'ping', 'pong']) }),
  z.object({ type: z.literal('ack'), view: z.int(), bytes: z.int().min(0) }),
]);

export interface SessionHost {
  services: Services;
  version: string;
  /** Called when a client connects. */
  greeted(): void;
  call(session: Session, path: readonly string[], input: unknown): Promise<unknown>;
}

/** Who is at the other end of a link. */
export interface Peer {
  rights: Rights;
  /** Its process, if that is on this host. */
  pid?: number | undefined;
  /** The id of the device whose credential it gave. */
  device?: string;
  deviceName?: string;
}

/** One client's connection. Its views and its control end with it. */
export class Session implements Caller {
  readonly id = randomUUID();
  label = 'a client';
  readonly views = new Views(this, (view) => ({
    distant: this.isDistant,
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
  #changesSentAt = 0;
  #unsubscribe: (() => void) | undefined;
  #hello: Hello | undefined;
  #monitor: LinkMonitor | undefined;

  constructor(
    private readonly host: SessionHost,
    private readonly link: Link,
    public peer: Peer,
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

  /** Gives `wait` a signal that aborts after that long, or when the connection ends. */
  async waiting<T>(seconds: number | undefined, wait: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const key = randomUUID();
    const timer = seconds === undefined ? undefined : setTimeout(() => this.abandon(key), 1000 * seconds);
    try {
      return await wait(this.supersede(key));
    } finally {
      clearTimeout(timer);
      this.abandon(key);
    }
  }

  abandon(key: string): void {
    this.#waiting.get(key)?.abort();
    this.#waiting.delete(key);
  }

  /** The pane whose credential it gave, or that its process runs in. */
  get pane(): Pane | undefined {
    const { rights, pid } = this.peer;
    if (rights === 'pane') return this.#paneOfCredential();
    return pid === undefined ? undefined : this.host.services.panes.around(pid)?.[0];
  }

  #paneOfCredential(): Pane {
    const credential = this.#hello?.credential;
    const pane = this.host.services.panes.get(credential?.split('.')[0]);
    if (pane && credential && isCredentialOf(pane.record, credential)) return pane;
    throw new PaddockError('unauthorized', "That is no running pane's credential. A credential ends with its pane.");
  }

  get isDistant(): boolean {
    return this.#monitor !== undefined;
  }

  get isPerson(): boolean {
    const { agents, settings } = this.host.services;
    const { rights, pid } = this.peer;
    if (rights !== 'full') return false;
    if (settings.user.safety.agents_act_as_user) return true;
    return this.#hello?.limit !== 'agent' && (pid === undefined || !agents.encloses(pid));
  }

  assertPerson(action: string): void {
    if (!this.isPerson) throw notForAgents(action);
  }

  /** The pane whose agent is calling, unless the user is. */
  get agentPane(): Pane | null {
    return (!this.isPerson && this.pane) || null;
  }

  #receive(frame: Frame): void {
    if (frame.kind !== FrameKind.message) {
      if (this.#monitor?.isLate(frame.body.length)) this.link.close();
      else if (this.peer.rights === 'full') this.views.input(frame);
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
    if (message.type === 'hello') this.#greet(message);
    else if (message.type === 'watch' && this.peer.rights !== 'pane') this.#watch();
    else if (message.type === 'ping') this.#send({ type: 'pong' });
    else if (message.type === 'clock') this.#monitor?.toldTime(message.at);
    else if (message.type === 'ack') this.views.acknowledge(message.view, message.bytes);
    else if (message.type !== 'call') return;
    else if (this.#monitor?.isLate(bytes.length) && accessOf(message.path)?.isInput) this.link.close();
    else {
      // Only a process of this host has an environment that means anything here.
      const foreign = this.peer.pid === undefined || this.isDistant;
      void this.#answer(message.id, message.path, {
        ...(message.input as object),
        bytes,
        ...(foreign && { env: undefined }),
      });
    }
  }

  #greet(hello: Hello): void {
    if (this.#hello) return;
    const { services, version } = this.host;
    this.#hello = hello;
    this.label = printable((hello.label || this.peer.deviceName || this.label).slice(0, 80));
    if (hello.limit === 'observe' && this.peer.rights === 'full') this.peer = { ...this.peer, rights: 'observe' };
    const { rights } = this.peer;
    if (hello.host !== undefined && rights !== 'pane') {
      const limit = rights === 'observe' ? rights : this.isPerson ? undefined : 'agent';
      this.#close();
      services.hosts.join(hello.host, this.link, { ...hello, label: this.label, limit });
      return;
    }
    if (hello.at !== undefined)
      this.#monitor = new LinkMonitor(hello.at, this.link, () => this.#send({ type: 'ping' }));
    this.host.greeted();
    this.#send({
      type: 'welcome',
      protocol: PROTOCOL_VERSION,
      version,
      client: this.id,
      host: services.host,
      home: homedir(),
      observing: rights === 'observe',
      problems: rights === 'pane' ? [] : Object.values(services.feed.state.problems),
    });
  }

  #watch(): void {
    const { feed } = this.host.services;
    this.#send({ type: 'state', state: feed.state });
    this.#unsubscribe ??= feed.subscribe((change) => {
      this.#changes.set(`${change.collection}/${change.id}`, change);
      this.#sendChangesAfter(Math.max(0, this.#changesSentAt + CHANGES_MS - performance.now()));
    });
  }

  async #answer(id: number, path: readonly string[], input: Record<string, unknown>): Promise<void> {
    let answer: ServerMessage;
    let bytes: unknown;
    try {
      const { rights } = this.peer;
      assertMayCall({ rights, isPerson: () => this.isPerson }, path, input);
      if (rights === 'pane') this.#paneOfCredential();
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
    if (this.#changes.size === 0) return;
    this.#send({ type: 'changes', changes: [...this.#changes.values()] });
    this.#changesSentAt = performance.now();
    this.#changes.clear();
  }

  #send(message: ServerMessage): void {
    this.link.send(messageFrame(message));
  }

  #close(): void {
    for (const controller of [this.#ended, ...this.#waiting.values()]) controller.abort();
    this.#unsubscribe?.();
    this.#monitor?.close();
    clearTimeout(this.#changeTimer);
    this.views.closeAll();
    for (const pane of this.host.services.panes.all) pane.control.release(this);
  }
}
