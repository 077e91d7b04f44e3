import { createORPCClient } from '@orpc/client';
import type { Api } from '../protocol/contract/index.ts';
import { PaddockError } from '../protocol/errors.ts';
import { type Frame, FrameKind, type Link, messageFrame, readMessage } from '../protocol/frames.ts';
import { LIMITS, MESSAGE_TOO_LARGE, PASTE_TOO_LARGE } from '../protocol/limits.ts';
import { type ClientMessage, PROTOCOL_VERSION, type ServerMessage, type Welcome } from '../protocol/messages.ts';

/** A healthy server greets within milliseconds. This leaves room for a loaded machine. */
const WELCOME_TIMEOUT_MS = 5000;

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

  private constructor(
    readonly link: Link,
    readonly welcome: Welcome,
  ) {
    link.onFrame = (frame) => this.#receive(frame);
    link.onClose = () => {
      this.#closed = true;
      for (const call of this.#calls.values()) call.reject(disconnected());
      this.#calls.clear();
      this.onClose();
    };
  }

  static open(link: Link, label: string): Promise<Connection> {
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
      link.send(messageFrame({ type: 'hello', protocol: PROTOCOL_VERSION, label } satisfies ClientMessage));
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

  #receive(frame: Frame): void {
    if (frame.kind === FrameKind.output) {
      this.onOutput(frame.number, frame.body);
      return;
    }
    const message = readMessage(frame).message as ServerMessage;
    if (message.type !== 'result' && message.type !== 'error') {
      this.onMessage(message);
      return;
    }
    const call = this.#calls.get(message.id);
    this.#calls.delete(message.id);
    if (message.type === 'result') call?.resolve(message.output);
    else call?.reject(new PaddockError(message.code, message.message));
  }
}
