import { EventEmitter } from 'node:events';
import type { Duplex } from 'node:stream';
import { encodeFrame, FrameDecoder } from './frames.ts';
import type { Message } from './messages.ts';

/** Sent and not yet acknowledged. More is faster on a long line, and delays an echo behind a flood. */
const WINDOW_BYTES = 2 ** 20;

const BEAT_MS = 5000;
const MISSED_BEATS = 4;

type Head =
  | { hello: { received: number; acknowledged: number; fresh: boolean; now: number } }
  | { ack: number }
  | { counted: Message }
  | { once: Message };

interface Events {
  message: [Message, Buffer];
  /** With `replaced`, the other end is a new process, which knows nothing of what went before. */
  connected: [{ replaced: boolean }];
  away: [];
  room: [];
}

/** Messages that arrive once and in order, over one connection after another. */
export class Channel extends EventEmitter<Events> {
  /** Whether it has yet to hear from the other end. */
  fresh = true;
  connected = false;
  /** How far the other end's clock is ahead. */
  skewMs = 0;
  #connection: Duplex | null = null;
  #waiting: { type: Message['type']; frame: Buffer }[] = [];
  readonly #unacknowledged: Buffer[] = [];
  #bytes = { waiting: 0, unacknowledged: 0 };
  #acknowledged = 0;
  #received = 0;

  /** Bytes that have no room in the window yet. */
  get backlog(): number {
    return this.#bytes.waiting;
  }

  send(message: Message, body?: Uint8Array): void {
    const frame = encodeFrame({ counted: message }, body);
    this.#waiting.push({ type: message.type, frame });
    this.#bytes.waiting += frame.length;
    this.#flush();
  }

  /** It goes now or never, and is not sent again if the connection drops. */
  sendOnce(message: Message, body?: Uint8Array): void {
    if (this.connected) this.#connection?.write(encodeFrame({ once: message }, body));
  }

  /** Drops the oldest waiting messages of a type, until the backlog is that small. */
  shed(type: Message['type'], backlog: number): void {
    this.#waiting = this.#waiting.filter((waiting) => {
      if (waiting.type !== type || this.#bytes.waiting <= backlog) return true;
      this.#bytes.waiting -= waiting.frame.length;
      return false;
    });
  }

  /** Takes the place of any other connection. It resolves when this one has gone, and rejects if it spoke nonsense. */
  attach(connection: Duplex): Promise<void> {
    this.#connection?.destroy();
    [this.#connection, this.connected] = [connection, false];
    const decoder = new FrameDecoder<Head>();
    const acknowledge = () => this.connected && connection.write(encodeFrame({ ack: this.#received }));
    let missed = 0;
    const heartbeat = setInterval(() => (++missed > MISSED_BEATS ? connection.destroy() : acknowledge()), BEAT_MS);
    const hello = { received: this.#received, acknowledged: this.#acknowledged, fresh: this.fresh, now: Date.now() };
    connection.write(encodeFrame({ hello }));

    return new Promise((resolve, reject) => {
      connection.on('data', (chunk: Buffer) => {
        if (connection.destroyed) return;
        missed = 0;
        const before = this.#received;
        try {
          for (const { head, body } of decoder.decode(chunk)) this.#take(head, body);
          if (this.#received > before) acknowledge();
        } catch (error) {
          reject(error);
          connection.destroy();
        }
      });
      connection.on('error', () => {}).on('end', () => connection.destroy());
      connection.on('close', () => {
        clearInterval(heartbeat);
        if (this.#connection === connection) {
          [this.#connection, this.connected] = [null, false];
          this.emit('away');
        }
        resolve();
      });
      connection.resume();
    });
  }

  #take(head: Head, body: Buffer): void {
    if ('hello' in head) {
      const { received, acknowledged, fresh, now } = head.hello;
      const replaced = fresh && !this.fresh;
      if (this.fresh) [this.#received, this.#acknowledged] = [acknowledged, received];
      else if (!fresh) this.#forget(received);
      [this.fresh, this.connected, this.skewMs] = [false, true, now - Date.now()];
      for (const frame of [...this.#unacknowledged]) this.#connection?.write(frame);
      this.#flush();
      this.emit('connected', { replaced });
    } else if ('ack' in head) {
      this.#forget(head.ack);
      this.#flush();
    } else if ('counted' in head) {
      this.#received++;
      this.emit('message', head.counted, body);
    } else this.emit('message', head.once, body);
  }

  #forget(count: number): void {
    for (const frame of this.#unacknowledged.splice(0, count - this.#acknowledged)) {
      this.#bytes.unacknowledged -= frame.length;
      this.#acknowledged++;
    }
  }

  #flush(): void {
    while (this.connected && this.#bytes.unacknowledged < WINDOW_BYTES) {
      const frame = this.#waiting.shift()?.frame;
      if (!frame) return void this.emit('room');
      this.#bytes.waiting -= frame.length;
      this.#bytes.unacknowledged += frame.length;
      this.#unacknowledged.push(frame);
      this.#connection?.write(frame);
    }
  }
}
