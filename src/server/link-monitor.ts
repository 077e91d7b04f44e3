import type { Link } from '../protocol/frames.ts';
import { HEARTBEAT_MS } from '../protocol/messages.ts';

/** By now its client has said that the host is offline, and the user no longer expects those keys to land. */
const LATE_MS = 5000;

/** A paste or a file gets as long again as a slow link needs for it. */
const SLOW_BYTES_PER_MS = 10;

/** What it takes to have a client on another machine: knowing when it has gone, and when its input is stale. */
export class LinkMonitor {
  /** By the client's clock. It is told again before input, so no input was sent much after this. */
  #toldAt: number;
  /** The least that the two clocks have differed, which is that of a quick trip. */
  #offset: number;
  readonly #heartbeat: NodeJS.Timeout;

  constructor(at: number, link: Link, ping: () => void) {
    this.#toldAt = at;
    this.#offset = Date.now() - at;
    let [read, silentBeats] = [link.bytesRead, 0];
    this.#heartbeat = setInterval(() => {
      silentBeats = link.bytesRead === read ? silentBeats + 1 : 0;
      read = link.bytesRead;
      if (silentBeats > 1) link.close();
      else ping();
    }, HEARTBEAT_MS);
  }

  toldTime(at: number): void {
    this.#toldAt = at;
    this.#offset = Math.min(this.#offset, Date.now() - at);
  }

  /** Whether input of this size was held up on its way, as by a link that was cut and came back. */
  isLate(bytes: number): boolean {
    return Date.now() - this.#offset - this.#toldAt > LATE_MS + bytes / SLOW_BYTES_PER_MS;
  }

  close(): void {
    clearInterval(this.#heartbeat);
  }
}
