import { writeSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import { actAsTerminal } from '../../platform/console.ts';
import { compileEagerly } from '../../platform/warm.ts';
import { type Input, InputDecoder } from '../../protocol/input-decoder.ts';
import {
  BRACKETED_PASTE,
  FOCUS_REPORTS,
  INPUT_MODES,
  type InputModes,
  NO_INPUT_MODES,
  switchInputModes,
} from '../../protocol/input-modes.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Size } from '../../protocol/pane.ts';
import { printable } from '../../protocol/text.ts';
import { FOLLOW_THEME, Theme, UNFOLLOW_THEME } from './theme.ts';

/** How long the rest of a sequence may take to arrive before its first byte counts as the Escape key. */
const ESCAPE_MS = 10;

// The alternate screen has a keyboard stack of its own, so the push comes after entering it.
const ENTER = `\x1b[?1049h\x1b[>0u\x1b[H\x1b[2J${FOLLOW_THEME}`;
const LEAVE = `${UNFOLLOW_THEME}\x1b[?2026l\x1b[0m\x1b[0 q\x1b[?25h\x1b[<u\x1b[?1049l`;

const ALL_KITTY_FLAGS = 31;

const clamp = (cells: number, usual: number, most: number) => Math.max(2, Math.min(cells || usual, most));

const throughTmux = (sequence: string) => `\x1bPtmux;${sequence.replaceAll('\x1b', '\x1b\x1b')}\x1b\\`;

interface TerminalListener {
  input(inputs: Input[]): void;
  /** It no longer shows what was drawn. */
  resized(): void;
  themeChanged(): void;
  lost(): void;
}

/** The user's own terminal, taken over, and given back as it was on every way out. */
export class OuterTerminal {
  readonly theme = new Theme(
    (output) => this.write(output),
    () => this.listener.themeChanged(),
  );
  readonly #decoder = new InputDecoder();
  readonly #keyboard: ReadStream;
  #restoreConsole = () => {};
  #modes = NO_INPUT_MODES;
  #escapeTimer: NodeJS.Timeout | undefined;
  #open = false;
  #isLent = false;

  constructor(private readonly listener: TerminalListener) {
    compileEagerly();
    const buffer = Buffer.allocUnsafe(64 * 1024);
    const callback = (length: number) => {
      this.#read(buffer.subarray(0, length));
      return true;
    };
    this.#keyboard = new ReadStream(0, { readable: true, onread: { buffer, callback } });
    process.stdout.on('error', listener.lost);
    // Not the stream's `resize`, which misses a terminal that shrank, lost its contents and grew back.
    process.on('SIGWINCH', listener.resized);
    this.#keyboard.on('end', listener.lost).on('error', listener.lost);
    for (const signal of ['SIGHUP', 'SIGTERM']) process.on(signal, listener.lost);
    // A program that has borrowed the terminal shares its signals from the keyboard.
    for (const signal of ['SIGINT', 'SIGQUIT']) process.on(signal, () => this.#isLent || listener.lost());
    process.on('exit', () => this.restore());
    // Before the error is printed, or it would vanish with the alternate screen.
    process.on('uncaughtExceptionMonitor', () => this.restore());
    this.#takeOver();
  }

  get size(): Size {
    return { cols: clamp(process.stdout.columns, 80, LIMITS.cols), rows: clamp(process.stdout.rows, 24, LIMITS.rows) };
  }

  /** Pastes are always bracketed, so that nothing in one is taken for a command. The modes may be another host's words. */
  set modes({ enabled, kittyFlags }: InputModes) {
    const wanted = [...enabled, BRACKETED_PASTE, FOCUS_REPORTS];
    const modes = {
      enabled: INPUT_MODES.filter((mode) => wanted.includes(mode)),
      kittyFlags: kittyFlags & ALL_KITTY_FLAGS,
    };
    this.write(switchInputModes(this.#modes, modes));
    this.#modes = modes;
  }

  write(output: string | Uint8Array): void {
    if (this.#open && output.length > 0) this.#writeNow(typeof output === 'string' ? Buffer.from(output) : output);
  }

  copy(text: string): void {
    this.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
  }

  /** Raises a desktop notification, in a terminal that has them. */
  notify(text: string): void {
    const only777 = process.env.TERM?.match(/^(foot|rxvt)/) || process.env.VTE_VERSION;
    const sequence = `\x1b]${only777 ? '777;notify;Paddock;' : '9;Paddock: '}${printable(text)}\x1b\\`;
    this.write(process.env.TMUX ? throughTmux(sequence) : sequence);
  }

  /** Gives the terminal to another program, such as an editor, until that has ended. */
  async lend<T>(run: () => Promise<T>): Promise<T> {
    this.restore();
    this.#isLent = true;
    try {
      return await run();
    } finally {
      this.#isLent = false;
      this.#takeOver();
      this.listener.resized();
    }
  }

  restore(): void {
    if (!this.#open) return;
    this.write(switchInputModes(this.#modes, NO_INPUT_MODES) + LEAVE);
    this.#open = false;
    clearTimeout(this.#escapeTimer);
    this.#restoreConsole();
    this.#keyboard.setRawMode(false).pause();
  }

  #takeOver(): void {
    this.#keyboard.setRawMode(true).resume();
    this.#restoreConsole = actAsTerminal();
    this.#open = true;
    this.write(ENTER);
    this.#modes = NO_INPUT_MODES;
    this.modes = NO_INPUT_MODES;
  }

  /** A terminal's descriptor blocks, and going round its stream shortens every echo. */
  #writeNow(bytes: Uint8Array): void {
    try {
      for (let done = 0; done < bytes.length; ) done += writeSync(process.stdout.fd, bytes, done);
    } catch {
      this.#open = false;
      this.listener.lost();
    }
  }

  #read(chunk: Buffer, flush = false): void {
    clearTimeout(this.#escapeTimer);
    const inputs = this.#decoder.decode(chunk, { flush }).filter((input) => !this.theme.takes(input));
    if (this.#decoder.undecided) this.#escapeTimer = setTimeout(() => this.#read(Buffer.alloc(0), true), ESCAPE_MS);
    if (inputs.length > 0) this.listener.input(inputs);
  }
}
