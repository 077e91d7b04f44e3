import { createORPCClient } from '@orpc/client';
import type { Api } from '../protocol/contract/index.ts';
import { PaddockError } from '../protocol/errors.ts';
import { type Frame, FrameKind, type Link, messageFrame, readMessage } from '../protocol/frames.ts';
import { LIMITS, MESSAGE_TOO_LARGE, PASTE_TOO_LARGE } from '../protocol/limits.ts';
import {
  ATTACHED,
  type ClientMessage,
  type Greeting,
  HEARTBEAT_MS,
  PROTOCOL_VERSION,
  type ServerMessage,
  type Welcome,
} from '../protocol/messages.ts';

/** A healthy server greets within milliseconds. This leaves room for a loaded machine. */
const WELCOME_TIMEOUT_MS = { near: 5000, distant: 15_000 };

/** A distant server is told the time before input, unless it was this lately. */
const CLOCK_MS = 500;

/** After input, a server that says nothing for this long is asked, and if it stays silent twice more, given up. */
const SILENCE_MS = 2500;

/** `distant` is for a server on another machine, which a `host` is too. */
export type Dialling = Omit<Greeting, 'at'> & { distant?: boolean };

type Call = (path: readonly string[], input: unknown) => Promise<unknown>;
/** Each area, such as `api.tasks`, keeps its identity. A hook that depended on a new one would run again without end. */
export function apiOver(call: Call): Api {
  const areas = new Map<string | symbol, unknown>();
  return new Proxy(createORPCClient<Api>({ call }), {
    get(api, name) {
      if (!areas.has(name)) areas.set(name, Reflect.get(api, name));
      return areas.get(name);
    },
  });
}

export const disconnected = () =>
  new PaddockError('disconnected', 'The connection to the server was lost before it answered.');

/** Null for what is no message, as another host may send. */
function messageIn(frame: Frame): { message: ServerMessage; attachment: Uint8Array } | null {
  try {
    const read = readMessage(frame);
    return read.message ? (read as ReturnType<typeof messageIn>) : null;
  } catch {
    return null;
  }
}

/** One greeted link to a server. It never reconnects, and never repeats a call. */
export class Connection {
  readonly api = apiOver((path, input) => this.call(path, input));
  onMessage: (message: ServerMessage) => void = () => {};
  onOutput: (view: number, bytes: Uint8Array) => void = () => {};
  onClose: () => void = () => {};

  readonly #calls = new Map<number, { resolve: (output: unknown) => void; reject: (error: Error) => void }>();
  #nextCall = 0;
  #closed = false;
  #silence: { timer: ReturnType<typeof setInterval>; rounds: number } | undefined;
  #heard = true;

  #toldTimeAt = 0;
  /** A distant server is heard from at every beat. */
  readonly #watchdog: ReturnType<typeof setInterval> | undefined;
  #missedBeats = 0;

  private constructor(
    readonly link: Link,
    readonly welcome: Welcome,
    private readonly distant: boolean,
  ) {
    link.onFrame = (frame) => this.#receive(frame);
    link.onClose = () => this.#end();
    if (distant) this.#watchdog = setInterval(() => ++this.#missedBeats > 2 && this.#giveUp(), HEARTBEAT_MS);
  }

  static open(link: Link, label: string, { distant: far = false, ...greeting }: Dialling = {}): Promise<Connection> {
    const distant = far || greeting.host !== undefined;
    return new Promise((resolve, reject) => {
      const fail = (error: Error) => {
        clearTimeout(timer);
        reject(error);
        link.close();
      };
      const timer = setTimeout(
        () => fail(new PaddockError('timeout', 'The server is unresponsive.')),
        WELCOME_TIMEOUT_MS[distant ? 'distant' : 'near'],
      );
      link.onFrame = (frame) => {
        const answer = messageIn(frame)?.message;
        clearTimeout(timer);
        if (answer?.type === 'welcome') resolve(new Connection(link, answer, distant));
        else fail(answer?.type === 'error' ? new PaddockError(answer.code, answer.message) : disconnected());
      };
      link.onClose = () => fail(disconnected());
      const at = distant ? Date.now() : undefined;
      link.send(
        messageFrame({ type: 'hello', protocol: PROTOCOL_VERSION, label, ...greeting, at } satisfies ClientMessage),
      );
    });
  }

  /** Call before sending input, so that a distant server can refuse what reaches it late. */
  tellTime(): void {
    if (!this.distant || Math.abs(Date.now() - this.#toldTimeAt) < CLOCK_MS) return;
    this.#toldTimeAt = Date.now();
    this.send({ type: 'clock', at: this.#toldTimeAt });
  }

  send(message: ClientMessage): void {
    this.link.send(messageFrame(message));
  }

  call(path: readonly string[], input: unknown): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw disconnected();
      const { bytes, ...fields } = input as { bytes?: Uint8Array; env?: unknown };
      // Another machine has an environment of its own, and is not to learn this one's secrets.
      if (this.distant) delete fields.env;
      if (bytes && bytes.length > LIMITS.pasteBytes) throw new PaddockError('limit', PASTE_TOO_LARGE);
      const id = this.#nextCall++;
      const frame = messageFrame({ type: 'call', id, path, input: fields } satisfies ClientMessage, bytes);
      if (frame.number > LIMITS.messageBytes) throw new PaddockError('limit', MESSAGE_TOO_LARGE);
      this.#calls.set(id, { resolve, reject });
      this.tellTime();
      this.link.send(frame);
    });
  }

  close(): void {
    this.link.close();
  }

  /** Call after sending input. A suspended server or a dead link closes nothing, and must not pass for a live one. */
  expectLife(): void {
    this.#heard = false;
    this.#silence ??= { timer: setInterval(() => this.#checkSilence(), SILENCE_MS), rounds: 0 };
  }

  #checkSilence(): void {
    const silence = this.#silence;
    if (!silence) return;
    // A large paste on a slow link is still on its way.
    if (this.#heard || this.link.backlog > 0) silence.rounds = 0;
    if (this.#heard) {
      clearInterval(silence.timer);
      this.#silence = undefined;
    } else if (++silence.rounds < 3) this.send({ type: 'ping' });
    else this.#giveUp();
  }

  #giveUp(): void {
    this.link.close();
    this.#end();
  }

  #end(): void {
    if (this.#closed) return;
    this.#closed = true;
    clearInterval(this.#silence?.timer);
    clearInterval(this.#watchdog);
    for (const call of this.#calls.values()) call.reject(disconnected());
    this.#calls.clear();
    this.onClose();
  }

  #receive(frame: Frame): void {
    this.#heard = true;
    this.#missedBeats = 0;
    if (this.#closed) return;
    if (frame.kind === FrameKind.output) {
      this.onOutput(frame.number, frame.body);
      return;
    }
    const read = messageIn(frame);
    if (!read) {
      this.#giveUp();
      return;
    }
    const { message, attachment } = read;
    if (message.type !== 'result' && message.type !== 'error') {
      if (message.type === 'ping') this.send({ type: 'pong' });
      else this.onMessage(message);
      return;
    }
    const call = this.#calls.get(message.id);
    this.#calls.delete(message.id);
    if (message.type === 'error') call?.reject(new PaddockError(message.code, message.message));
    else if ((message.output as { bytes?: unknown } | undefined)?.bytes !== ATTACHED) call?.resolve(message.output);
    else call?.resolve({ ...(message.output as object), bytes: new Uint8Array(attachment) });
  }
}
