import { native } from '../platform/native.ts';
import type { ColorScheme } from '../protocol/colors.ts';
import type { Size } from '../protocol/pane.ts';
import type { Effects } from '../terminal/effects.ts';
import { type Engine, SYNCHRONIZED_OUTPUT } from '../terminal/engine.ts';
import { notificationText, StatusScanner } from '../terminal/status-scanner.ts';
import type { Journal, SavedScreen } from './journal.ts';
import { FULL_READ } from './pump.ts';

const FRAME_END = Buffer.from(`\x1b[?${SYNCHRONIZED_OUTPUT}l`);
const COLOR_SCHEME_REPORTS = 2031;

/** A synchronized frame that stays open this long is shown as it is. */
const FRAME_TIMEOUT_MS = 1000;

/** The output buffer is emptied when less than one read of a pty would fit. */
const LEAST_ROOM = 4096;

export interface ScreenListener extends Omit<Effects, 'titleChanged'> {
  title(title: string): void;
  /** Output that the engine has just taken in. The bytes are valid only during the call. */
  output(bytes: Buffer): void;
  /** The program has asked for a desktop notification. */
  notified(text: string): void;
  /** The body of a program status sequence. */
  status(body: string): void;
  /** After the last of those in a run of reads, and before that run is marked as acted on. */
  reported(): void;
  /** The value that the program has given a user variable (OSC 1337). */
  variable(value: string): void;
  /** Into any pane. */
  someoneTypes(): boolean;
}

/** A pane's screen: an engine while the pane is in use, and otherwise only its journal. */
export class Screen {
  #engine: Engine | undefined;
  #scanner = new StatusScanner();
  #size: Size;
  /** Replies wait until their query is marked as acted on, so that no later server answers it again. */
  #replies: Buffer[] = [];
  /** Titles wait until the engine has returned, since their listeners may use it. */
  #titles: string[] = [];
  readonly #effects: Effects;
  #acting = false;
  #frameWaiters: (() => void)[] = [];
  #frameTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly journal: Journal,
    private scheme: ColorScheme,
    private readonly listener: ScreenListener,
  ) {
    this.#size = journal.size;
    this.#effects = {
      ...listener,
      reply: (bytes) => this.#replies.push(bytes),
      titleChanged: () => this.#titles.push(this.engine.title),
    };
  }

  get size(): Size {
    return this.#size;
  }

  get parked(): boolean {
    return !this.#engine;
  }

  /** How many bytes of output it has had. */
  get position(): number {
    return this.journal.outputBuffer.end;
  }

  get hasMuchUnpacked(): boolean {
    return this.#engine?.hasMuchUnpacked ?? false;
  }

  /** Restores a parked screen. */
  get engine(): Engine {
    return this.#engine ?? this.#use(this.journal.restore());
  }

  /** Null unless it is parked, when its files hold all that it has. */
  savedIfParked(): SavedScreen | null {
    return this.parked ? this.journal.saved() : null;
  }

  copyIfParked(): Engine {
    return this.#engine ?? this.journal.restore();
  }

  /** Acts on output that the last server read and did not live to act on. */
  recover(): void {
    const { outputBuffer } = this.journal;
    if (outputBuffer.fresh.length > 0 || outputBuffer.room < LEAST_ROOM) this.#act();
    else outputBuffer.release();
  }

  /**
   * Takes in one read of a pty, and passes on the result. Storing a state costs more than parsing a read, so after a
   * status it goes on through a flood, to about `most` bytes, and all that is stored once.
   */
  pull(source: { read(address: number, length: number): number }, most = 1): number {
    // A listener that asks to catch up is called from the midst of a read, whose bytes must not be acted on twice.
    if (this.#acting) return 0;
    const { outputBuffer } = this.journal;
    let count = outputBuffer.fill(source);
    let total = count;
    if (count <= 0) return count;
    this.#act(() => {
      if (count < FULL_READ || total >= most || outputBuffer.room < LEAST_ROOM) return 0;
      count = Math.max(0, outputBuffer.fill(source));
      total += count;
      return count;
    });
    return total;
  }

  /** Takes in a short sequence as if the program had written it. */
  inject(sequence: string): void {
    this.journal.outputBuffer.add(Buffer.from(sequence));
    this.#act();
  }

  resize(size: Size): void {
    const { engine } = this;
    engine.resize(size);
    this.#size = size;
    this.journal.checkpoint(engine);
    if (engine.hasBeenWider) this.compact();
    this.#endFrame();
  }

  /** Gives back the memory that its engine can do without. */
  compact(): void {
    const unused = this.#engine?.compact();
    if (unused) native.discard(unused);
  }

  /** Call after the pty has its new size, since a program may have asked to be told of that in band. */
  sendReplies(): void {
    if (this.#replies.length > 0) this.listener.reply(Buffer.concat(this.#replies.splice(0)));
  }

  setScheme(scheme: ColorScheme): void {
    this.scheme = scheme;
    this.engine.setScheme(scheme);
    if (!this.engine.mode(COLOR_SCHEME_REPORTS)) return;
    this.listener.reply(Buffer.from(`\x1b[?997;${scheme === 'dark' ? 1 : 2}n`));
  }

  /** Calls `look` when no synchronized frame is half drawn: now, or at the end of one. */
  whenWhole(look: () => void): void {
    if (!this.engine.mode(SYNCHRONIZED_OUTPUT)) {
      look();
      return;
    }
    this.#frameWaiters.push(look);
    this.#frameTimer ??= setTimeout(() => {
      this.engine.setMode(SYNCHRONIZED_OUTPUT, false);
      this.#endFrame();
    }, FRAME_TIMEOUT_MS);
  }

  /** Saves the screen in its lasting form, and says whether that worked. If so, `park` also drops the engine. */
  rest({ park }: { park: boolean }): boolean {
    if (this.#engine && !this.journal.settle(this.#engine)) return false;
    if (park && !this.#frameTimer) {
      this.#engine = undefined;
      this.journal.outputBuffer.release();
    }
    return true;
  }

  /** For when its files have been deleted. */
  saveAfresh(): void {
    this.journal.checkpoint(this.engine, { portable: true });
  }

  close(): void {
    this.#endFrame();
    this.#engine = undefined;
    this.journal.outputBuffer.close();
  }

  #use(engine: Engine): Engine {
    engine.setScheme(this.scheme);
    engine.effects = this.#effects;
    this.#scanner = new StatusScanner();
    this.#scanner.scan(engine.continuation() ?? Buffer.alloc(0));
    this.#engine = engine;
    return engine;
  }

  /** `readMore` gives the count of bytes that it has added. */
  #act(readMore = () => 0): void {
    this.#acting = true;
    try {
      this.#actOnFresh(readMore);
    } finally {
      this.#acting = false;
      // Should a listener have thrown, the output still counts as seen.
      this.journal.outputBuffer.commit();
    }
  }

  #actOnFresh(readMore: () => number): void {
    const { outputBuffer } = this.journal;
    const { engine } = this;
    if (this.#take(outputBuffer.fresh)) {
      for (let count = readMore(); count > 0; count = readMore()) this.#take(outputBuffer.fresh.subarray(-count));
      this.listener.reported();
    }
    outputBuffer.commit();
    this.sendReplies();
    if (this.#engine !== engine) this.journal.checkpoint(this.engine);
    else if (outputBuffer.room < LEAST_ROOM) this.journal.flush(engine, { typing: this.listener.someoneTypes() });
  }

  /** Says whether they held a report. */
  #take(bytes: Buffer): boolean {
    let done = 0;
    const sequences = this.#scanner.scan(bytes);
    for (const sequence of sequences) {
      const { kind, body, terminator, end } = sequence;
      if (kind !== 'status' && kind !== 'variable') {
        const text = notificationText(sequence);
        if (text) this.listener.notified(text);
        continue;
      }
      // The answer must come before that of any query that follows.
      this.#parse(bytes.subarray(done, end));
      done = end;
      if (kind === 'variable')
        this.listener.variable(Buffer.from(body.slice(body.indexOf('=') + 1), 'base64').toString());
      else if (body === '?') this.#replies.push(Buffer.from(`\x1b]7501;?${terminator}`));
      else this.listener.status(body);
    }
    if (done < bytes.length) this.#parse(done === 0 ? bytes : bytes.subarray(done));
    return done > 0;
  }

  #parse(bytes: Buffer): void {
    // A program that draws without pause may never end a read between frames, so stop after the last whole one.
    const frameEnd = this.#frameTimer ? bytes.lastIndexOf(FRAME_END) : -1;
    const cut = frameEnd === -1 ? bytes.length : frameEnd + FRAME_END.length;
    this.#write(cut === bytes.length ? bytes : bytes.subarray(0, cut));
    if (this.#frameTimer && !this.engine.mode(SYNCHRONIZED_OUTPUT)) this.#endFrame();
    if (cut < bytes.length) this.#write(bytes.subarray(cut));
  }

  #write(bytes: Buffer): void {
    try {
      this.engine.write(bytes);
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      console.error('The terminal engine failed on some output, which is skipped:', error);
      this.#use(this.journal.restore());
    }
    this.listener.output(bytes);
    if (this.#titles.length > 0) for (const title of this.#titles.splice(0)) this.listener.title(title);
  }

  #endFrame(): void {
    clearTimeout(this.#frameTimer);
    this.#frameTimer = undefined;
    for (const look of this.#frameWaiters.splice(0)) look();
  }
}
