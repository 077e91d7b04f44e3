import { ALL_INPUT_MODES, type InputModes, switchInputModes } from '../../protocol/input-modes.ts';
import { ACK_STEP } from '../../protocol/messages.ts';
import { SCROLLBACK_LINES } from '../../terminal/engine.ts';
import { repaint } from '../../terminal/repaint.ts';
import { RowPainter } from '../../terminal/row-painter.ts';
import { Viewer } from './viewer.ts';

/** A client with this much live output still to show has fallen behind. More would delay the echo of its keys. */
const BEHIND_BYTES = { near: 256 * 1024, distant: 96 * 1024 };

/** A client that is behind gets the screen this often, and at once after a key. */
const PICTURE_MS = 100;

/** It follows the program's own bytes again once that many pictures in a row found this little output. */
const CALM = { pictures: 4, bytes: 32 * 1024 };

/** Side margins and grapheme clustering, which the browser's terminal lacks and a program may force. */
const UNSHARED_MODES = [69, 2027];

/** Ends any open sequence or frame, and undoes whatever would misplace painted rows. */
const PREPARE_FOR_PICTURES = '\x18\x1b[?2026l\x1b[?6l\x1b[r\x1b[4l\x1b(B\x0f\x1b]8;;\x1b\\';

interface Pictures {
  painter: RowPainter | undefined;
  modes: InputModes;
  timer: NodeJS.Timeout;
  /** Output since the last picture, and how many before it were calm. */
  bytes: number;
  calm: number;
}

/**
 * Feeds a client's own terminal: a repaint, and then the program's bytes. While the client cannot follow those, it gets
 * pictures of the screen alone, and a whole repaint afterwards.
 */
export class StreamViewer extends Viewer {
  #following = false;
  #pictures: Pictures | undefined;
  #repaintWanted = false;
  #awaitingFrame = false;
  #keyPending = false;
  /** What is in flight of the last repaint, which does not count as being behind. */
  #repaintBytes = 0;

  reset(): void {
    this.#stopPictures();
    this.#following = false;
    this.#repaintWanted = true;
    this.flowed();
  }

  output(bytes: Buffer): void {
    if (this.#pictures) this.#pictures.bytes += bytes.length;
    if (!this.#following) return;
    if (this.inFlight - this.#repaintBytes > BEHIND_BYTES[this.reach] || this.#usesUnsharedMode())
      this.#startPictures();
    else this.send(bytes);
  }

  override typed(): void {
    this.#keyPending = true;
  }

  override acknowledge(bytes: number): void {
    this.#repaintBytes = Math.max(0, this.#repaintBytes - bytes);
    super.acknowledge(bytes);
  }

  flowed(): void {
    if (this.#repaintWanted) this.#whenReady(BEHIND_BYTES[this.reach], () => this.#repaint());
    else if (this.#keyPending && this.#pictures) this.#whenReady(BEHIND_BYTES[this.reach], () => this.#sendPicture());
  }

  override close(): void {
    super.close();
    this.#stopPictures();
  }

  #usesUnsharedMode(): boolean {
    return UNSHARED_MODES.some((mode) => this.screen.engine.mode(mode));
  }

  #whenReady(mostInFlight: number, paint: () => void): void {
    if (this.#awaitingFrame || this.inFlight > mostInFlight) return;
    this.#awaitingFrame = true;
    this.screen.whenWhole(() => {
      this.#awaitingFrame = false;
      if (!this.closed) paint();
      if (!this.closed && this.#repaintWanted) this.flowed();
    });
  }

  #repaint(): void {
    const { engine } = this.screen;
    this.#repaintWanted = false;
    this.sink.event({ type: 'reset', size: engine.size });
    this.send(repaint(engine, this.viewport.role === 'preview' ? 0 : SCROLLBACK_LINES));
    this.sink.event({ type: 'live' });
    this.#repaintBytes = this.inFlight;
    this.#following = true;
  }

  #startPictures(): void {
    this.#following = false;
    this.#keyPending = false;
    this.send(Buffer.from(PREPARE_FOR_PICTURES));
    const timer = setInterval(() => this.#tick(), PICTURE_MS);
    this.#pictures = { painter: undefined, modes: ALL_INPUT_MODES, timer, bytes: 0, calm: 0 };
  }

  #stopPictures(): void {
    clearInterval(this.#pictures?.timer);
    this.#pictures = undefined;
  }

  #tick(): void {
    const pictures = this.#pictures;
    if (!pictures) return;
    pictures.calm = pictures.bytes < CALM.bytes ? pictures.calm + 1 : 0;
    pictures.bytes = 0;
    if (pictures.calm >= CALM.pictures && !this.#usesUnsharedMode()) this.reset();
    else this.#whenReady(2 * ACK_STEP, () => this.#sendPicture());
  }

  #sendPicture(): void {
    const pictures = this.#pictures;
    if (!pictures) return;
    const { engine } = this.screen;
    const modes = engine.inputModes;
    pictures.painter ??= new RowPainter(engine, { ...engine.size, left: 0, top: 0, cursor: true });
    this.send(Buffer.concat([Buffer.from(switchInputModes(pictures.modes, modes)), pictures.painter.paint()]));
    pictures.modes = modes;
    this.#keyPending = false;
  }
}
