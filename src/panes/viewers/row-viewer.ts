import type { Viewport } from '../../protocol/contract/views.ts';
import { ACK_STEP } from '../../protocol/messages.ts';
import { RowPainter } from '../../terminal/row-painter.ts';
import { Viewer } from './viewer.ts';

const FRAME_MS = { desktop: 16, phone: 16, preview: 100 };

/** After a key, this many frames go at once, since an echo often comes in more than one piece. */
const FRAMES_PER_KEY = 3;

const MOST_IN_FLIGHT = 4 * ACK_STEP;

/** Sends the rows that changed, at most once a frame, and at once after a key. A slow client gets fewer frames. */
export class RowViewer extends Viewer {
  #painter: RowPainter | undefined;
  #modes = '';
  #stale = false;
  #awaitingFrame = false;
  #paintedAt = 0;
  #promptFrames = 0;
  #timer: NodeJS.Timeout | undefined;

  reset(): void {
    this.#painter = undefined;
    this.#stale = true;
    this.flowed();
  }

  override update(viewport: Viewport): void {
    super.update(viewport);
    this.reset();
  }

  output(): void {
    this.#stale = true;
  }

  override typed(): void {
    this.#promptFrames = FRAMES_PER_KEY;
  }

  flowed(): void {
    if (!this.#stale || this.#awaitingFrame || this.closed || this.inFlight > MOST_IN_FLIGHT) return;
    const wait = this.#promptFrames > 0 ? 0 : this.#paintedAt + FRAME_MS[this.viewport.role] - performance.now();
    if (wait <= 0) {
      this.#awaitingFrame = true;
      this.screen.whenWhole(this.#paint);
      return;
    }
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.flowed();
    }, wait + 1);
  }

  readonly #paint = (): void => {
    this.#awaitingFrame = false;
    this.#stale = false;
    const { size, rows } = this.viewport;
    if (this.closed || !size || !rows) return;
    const { engine } = this.screen;
    const first = this.#painter?.engine !== engine;
    if (first || !this.#painter) {
      this.#painter = new RowPainter(engine, { ...size, ...rows });
      this.sink.event({ type: 'reset', size: engine.size });
    }
    // The modes go first, so that keys typed in answer to the picture are encoded for it.
    const modes = engine.inputModes;
    const key = `${modes.enabled} ${modes.kittyFlags}`;
    if (key !== this.#modes) this.sink.event({ type: 'modes', modes });
    this.#modes = key;
    this.send(this.#painter.paint());
    if (first) this.sink.event({ type: 'live' });
    this.#paintedAt = performance.now();
    this.#promptFrames = Math.max(0, this.#promptFrames - 1);
  };
}
