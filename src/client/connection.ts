import { createORPCClient } from '@orpc/client';
import type { Api } from '../protocol/contract/index.ts';
import { PaddockError } from '../protocol/errors.ts';
import { type Frame, FrameKind, type Link, messageFrame, readMessage } from '../protocol/frames.ts';
import { LIMITS, MESSAGE_TOO_LARGE, PASTE_TOO_LARGE } from '../protocol/limits.ts';
import {
  ATTACHED,
  type ClientMessage,
  PROTOCOL_VERSION,
  type ServerMessage,
  type Welcome,
} from '../protocol/messages.ts';

/** A healthy server greets within milliseconds. This leaves room for a loaded machine. */
const WELCOME_TIMEOUT_MS = 5000;

/** After input, a server that says nothing for this long is asked, and if it stays silent twice more, given up. */
const SILENCE_MS = 2500;

type Call = (path: readonly string[], input: unknown) => Promise<unknown>;
export const apiOver = (call: Call): Api => createORPCClient({ call });

export const disconnected = () =>
  new PaddockError('disconnected', 'The connection to the server was lost before it answered.');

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

  private constructor(
    readonly link: Link,
    readonly welcome: Welcome,
  ) {
    link.onFrame = (frame) => this.#receive(frame);
    link.onClose = () => this.#end();
  }

  static open(link: Link, label: string, credential?: string): Promise<Connection> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        reject(new PaddockError('timeout', 'The server is unresponsive.'));
        link.close();
      }, WELCOME_TIMEOUT_MS);
      link.onFrame = (frame) => {
        clearTimeout(timer);
        resolve(new Connection(link, readMessage(frame).message as Welcome));
      };
      link.onClose = () => {
        clearTimeout(timer);
        reject(disconnected());
      };
      link.send(messageFrame({ type: 'hello', protocol: PROTOCOL_VERSION, label, credential } satisfies ClientMessage));
    });
  }

  send(message: ClientMessage): void {
    this.link.send(messageFrame(message));
  }

  call(path: readonly string[], input: unknown): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw disconnected();
      const { bytes, ...fields } = input as { bytes?: Uint8Array };
      if (bytes && bytes.length > LIMITS.pasteBytes) throw new PaddockError('limit', PASTE_TOO_LARGE);
      const id = this.#nextCall++;
      const frame = messageFrame({ type: 'call', id, path, input: fields } satisfies ClientMessage, bytes);
      if (frame.number > LIMITS.messageBytes) throw new PaddockError('limit', MESSAGE_TOO_LARGE);
      this.#calls.set(id, { resolve, reject });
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
    else {
      this.link.close();
      this.#end();
    }
  }

  #end(): void {
    if (this.#closed) return;
    this.#closed = true;
    clearInterval(this.#silence?.timer);
    for (const call of this.#calls.values()) call.reject(disconnected());
    this.#calls.clear();
    this.onClose();
  }

  #receive(frame: Frame): void {
    this.#heard = true;
    if (this.#closed) return;
    if (frame.kind === FrameKind.output) {
      this.onOutput(frame.number, frame.body);
      return;
    }
    const { message, attachment } = readMessage(frame) as { message: ServerMessage; attachment: Uint8Array };
    if (message.type !== 'result' && message.type !== 'error') {
      this.onMessage(message);
      return;
    }
    const call = this.#calls.get(message.id);
    this.#calls.delete(message.id);
    if (message.type === 'error') call?.reject(new PaddockError(message.code, message.message));
    else if ((message.output as { bytes?: unknown } | undefined)?.bytes !== ATTACHED) call?.resolve(message.output);
    else call?.resolve({ ...(message.output as object), bytes: new Uint8Array(attachment) });
  }
}
