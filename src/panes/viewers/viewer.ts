import type { Viewport } from '../../protocol/contract/views.ts';
import type { ViewEvent } from '../../protocol/messages.ts';
import type { Screen } from '../screen.ts';

export interface ViewSink {
  /** Whether its client is on another machine, where what is in flight may take long to arrive. */
  distant: boolean;
  output(bytes: Uint8Array): void;
  event(event: ViewEvent): void;
}

/** A client parses one frame at a stretch, so a large picture goes in pieces that leave its page responsive. */
const PIECE_BYTES = 32 * 1024;

/** Shows a pane's screen to one view. It never makes the program wait, and what it has in flight is bounded. */
export abstract class Viewer {
  /** Bytes that were sent and that the client has not yet shown. */
  protected inFlight = 0;
  protected closed = false;

  constructor(
    protected readonly screen: Screen,
    readonly sink: ViewSink,
    public viewport: Viewport,
  ) {}

  /** The view is new, or the pane's size has changed. */
  abstract reset(): void;
  /** The engine has taken in these bytes. */
  abstract output(bytes: Buffer): void;
  /** A run of output has ended. */
  abstract flowed(): void;
  /** Its client typed, so the next output is awaited. */
  typed(): void {}

  update(viewport: Viewport): void {
    this.viewport = viewport;
  }

  acknowledge(bytes: number): void {
    this.inFlight = Math.max(0, this.inFlight - bytes);
    this.flowed();
  }

  close(): void {
    this.closed = true;
  }

  protected get reach(): 'near' | 'distant' {
    return this.sink.distant ? 'distant' : 'near';
  }

  protected send(bytes: Buffer): void {
    this.inFlight += bytes.length;
    for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
      this.sink.output(bytes.length <= PIECE_BYTES ? bytes : bytes.subarray(start, start + PIECE_BYTES));
    }
  }
}
