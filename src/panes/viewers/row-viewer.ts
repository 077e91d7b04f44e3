import type { HistorySize, Viewport } from '../../protocol/contract/views.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { ACK_STEP } from '../../protocol/messages.ts';
import { FrozenHistory } from '../../terminal/frozen-history.ts';
import { paintHistory, RowPainter } from '../../terminal/row-painter.ts';
import { Viewer } from './viewer.ts';

const FRAME_MS = { desktop: 16, phone: 16, preview: 100 };

/** After a key, this many frames go at once, since an echo often comes in more than one piece. */
const FRAMES_PER_KEY = 3;

/** The echo of a key waits behind all that is in flight. */
const MOST_IN_FLIGHT = { near: 4 * ACK_STEP, distant: ACK_STEP };

/** Sends the rows that changed, at most once a frame, and at once after a key. A slow client gets fewer frames. */
export class RowViewer extends Viewer {
  #painter: RowPainter | undefined;
  #history: FrozenHistory | undefined;
  #modes = '';
  #origin = { x: 0, y: 0 };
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
    // The user has just asked for this, so it does not wait for the next frame.
    this.#promptFrames ||= 1;
    this.reset();
  }

  output(): void {
    if (!this.viewport.rows?.history) this.#stale = true;
  }

  get history(): FrozenHistory {
    if (this.#history) return this.#history;
    throw new PaddockError('stale', 'That history has been closed. Open it again.');
  }

  freeze(): HistorySize {
    this.#history = new FrozenHistory(this.screen.engine);
    const { lines, columns, screenStart } = this.#history;
    return { lines: lines.length, columns, screenStart };
  }

  thaw(): void {
    this.#history = undefined;
  }

  override typed(): void {
    this.#promptFrames = FRAMES_PER_KEY;
  }

  flowed(): void {
    if (!this.#stale || this.#awaitingFrame || this.closed || this.inFlight > MOST_IN_FLIGHT[this.reach]) return;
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

  /** A frame goes whole, or its client might draw something of its own in the middle of a sequence. */
  protected override send(frame: Buffer): void {
    this.inFlight += frame.length;
    if (frame.length > 0) this.sink.output(frame);
  }

  readonly #paint = (): void => {
    this.#awaitingFrame = false;
    this.#stale = false;
    const { size, rows } = this.viewport;
    if (this.closed || !size || !rows) return;
    const { engine } = this.screen;
    const first = this.#painter?.engine !== engine;
    if (first || !this.#painter) {
      this.#painter = new RowPainter(engine, { ...rows, cols: size.cols, rows: rows.height ?? size.rows });
      if (rows.placement !== undefined) this.sink.event({ type: 'placed', placement: rows.placement });
      this.sink.event({ type: 'reset', size: engine.size });
    }
    // The modes go first, so that keys typed in answer to the picture are encoded for it.
    const modes = engine.inputModes;
    const key = `${modes.enabled} ${modes.kittyFlags}`;
    if (key !== this.#modes) this.sink.event({ type: 'modes', modes });
    this.#modes = key;
    if (rows.history && this.#history) this.send(paintHistory(this.#history, this.#painter.canvas, rows.history));
    else if (rows.height !== 0) this.send(this.#painter.paint());
    const { origin } = this.#painter;
    // In a flood this changes with every frame, and only a view that has the cursor can pass the mouse on.
    if (rows.cursor && (first || origin.x !== this.#origin.x || origin.y !== this.#origin.y))
      this.sink.event({ type: 'origin', ...origin });
    this.#origin = origin;
    if (first) this.sink.event({ type: 'live' });
    this.#paintedAt = performance.now();
    this.#promptFrames = Math.max(0, this.#promptFrames - 1);
  };
}
