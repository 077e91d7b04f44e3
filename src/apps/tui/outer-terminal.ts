import { writeSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import { actAsTerminal } from '../../platform/console.ts';
import { compileEagerly } from '../../platform/warm.ts';
import { type Input, InputDecoder } from '../../protocol/input-decoder.ts';
import { BRACKETED_PASTE, type InputModes, NO_INPUT_MODES, switchInputModes } from '../../protocol/input-modes.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Size } from '../../protocol/pane.ts';
import { printable } from '../../protocol/text.ts';

/** How long the rest of a sequence may take to arrive before its first byte counts as the Escape key. */
const ESCAPE_MS = 10;

// The alternate screen has a keyboard stack of its own, so the push comes after entering it.
const ENTER = '\x1b[?1049h\x1b[>0u\x1b[H\x1b[2J';
const LEAVE = '\x1b[?2026l\x1b[0m\x1b[0 q\x1b[?25h\x1b[<u\x1b[?1049l';

const clamp = (cells: number, usual: number, most: number) => Math.max(2, Math.min(cells || usual, most));

const throughTmux = (sequence: string) => `\x1bPtmux;${sequence.replaceAll('\x1b', '\x1b\x1b')}\x1b\\`;

/** The user's own terminal, taken over, and given back as it was on every way out. */
export class OuterTerminal {
  readonly #decoder = new InputDecoder();
  readonly #keyboard: ReadStream;
  readonly #restoreConsole: () => void;
  #modes = NO_INPUT_MODES;
  #escapeTimer: NodeJS.Timeout | undefined;
  #open = true;

  constructor(private readonly listener: { input(inputs: Input[]): void; resized(): void; lost(): void }) {
    compileEagerly();
    const buffer = Buffer.allocUnsafe(64 * 1024);
    const callback = (length: number) => {
      this.#read(buffer.subarray(0, length));
      return true;
    };
    this.#keyboard = new ReadStream(0, { readable: true, onread: { buffer, callback } }).setRawMode(true).resume();
    this.#restoreConsole = actAsTerminal();
    process.stdout.on('error', listener.lost);
    // Not the stream's `resize`, which misses a terminal that shrank, lost its contents and grew back.
    process.on('SIGWINCH', listener.resized);
    this.#keyboard.on('end', listener.lost).on('error', listener.lost);
    for (const signal of ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM']) process.on(signal, listener.lost);
    process.on('exit', () => this.restore());
    // Before the error is printed, or it would vanish with the alternate screen.
    process.on('uncaughtExceptionMonitor', () => this.restore());
    this.write(ENTER);
    this.modes = NO_INPUT_MODES;
  }

  get size(): Size {
    return { cols: clamp(process.stdout.columns, 80, LIMITS.cols), rows: clamp(process.stdout.rows, 24, LIMITS.rows) };
  }

  /** Pastes are always bracketed, so that nothing in one is taken for a command. */
  set modes({ enabled, kittyFlags }: InputModes) {
    const modes = { enabled: [...new Set([...enabled, BRACKETED_PASTE])], kittyFlags };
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

  restore(): void {
    if (!this.#open) return;
    this.write(switchInputModes(this.#modes, NO_INPUT_MODES) + LEAVE);
    this.#open = false;
    clearTimeout(this.#escapeTimer);
    this.#restoreConsole();
    this.#keyboard.setRawMode(false).pause();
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
    const inputs = this.#decoder.decode(chunk, { flush });
    if (this.#decoder.undecided) this.#escapeTimer = setTimeout(() => this.#read(Buffer.alloc(0), true), ESCAPE_MS);
    if (inputs.length > 0) this.listener.input(inputs);
  }
}
