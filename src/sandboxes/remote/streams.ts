// Many two-way streams of bytes on one channel. Each has a window of its own, so a slow one holds up no other.

import { Duplex } from 'node:stream';
import type { Channel } from './channel.ts';
import type { Purpose, StreamMessage } from './messages.ts';

const WINDOW_BYTES = 512 * 1024;
const MOST_STREAMS = 512;

class Stream extends Duplex {
  #inFlight = 0;
  #owed = 0;
  #blocked: (() => void) | null = null;

  constructor(
    private readonly channel: Channel,
    private readonly stream: number,
  ) {
    super();
  }

  receive(message: StreamMessage, body: Buffer): void {
    if (message.type === 'end') this.push(null);
    else if (message.type === 'reset') this.destroy();
    else if (message.type === 'taken') {
      this.#inFlight -= message.bytes;
      this.#unblock();
    } else if (this.readableLength > 2 * WINDOW_BYTES) this.destroy(new Error('The other end ignored the window.'));
    else {
      this.#owed += body.length;
      if (this.push(body)) this._read();
    }
  }

  override _read(): void {
    const bytes = this.#owed;
    this.#owed = 0;
    if (bytes > 0) this.channel.send({ type: 'taken', stream: this.stream, bytes });
  }

  override _write(chunk: Buffer, _: string, done: () => void): void {
    this.#inFlight += chunk.length;
    this.#blocked = done;
    this.channel.send({ type: 'data', stream: this.stream }, chunk);
    this.#unblock();
  }

  override _final(done: () => void): void {
    this.channel.send({ type: 'end', stream: this.stream });
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    if (!this.readableEnded || !this.writableFinished) this.channel.send({ type: 'reset', stream: this.stream });
    done(error);
  }

  #unblock(): void {
    const done = this.#blocked;
    if (this.#inFlight >= WINDOW_BYTES) return;
    this.#blocked = null;
    done?.();
  }
}

export class Streams {
  readonly #open = new Map<number, Stream>();
  #last = 0;

  /** The two ends count in opposite directions, so that their numbers never meet. */
  constructor(
    private readonly channel: Channel,
    private readonly step: 1 | -1,
    accept: (stream: Duplex, purpose: Purpose) => void,
  ) {
    channel.on('message', (message, body) => {
      if (!('stream' in message)) return;
      if (message.type !== 'open') this.#open.get(message.stream)?.receive(message, body);
      else if (this.#open.size >= MOST_STREAMS || this.#open.has(message.stream))
        channel.send({ type: 'reset', stream: message.stream });
      else accept(this.#add(message.stream), message.purpose);
    });
    channel.on('connected', ({ replaced }) => {
      if (replaced) for (const stream of this.#open.values()) stream.destroy();
    });
  }

  open(purpose: Purpose): Duplex {
    this.#last += this.step;
    const stream = this.#add(this.#last);
    this.channel.send({ type: 'open', stream: this.#last, purpose });
    return stream;
  }

  #add(number: number): Stream {
    const stream = new Stream(this.channel, number);
    this.#open.set(number, stream);
    return stream.on('error', () => {}).on('close', () => this.#open.delete(number));
  }
}
