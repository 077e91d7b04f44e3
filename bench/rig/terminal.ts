import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, constants, openSync } from 'node:fs';
import { Pty } from '../../src/panes/pty.ts';
import { CLOSED } from '../../src/platform/native-interface.ts';
import { mapFile, openPty } from '../../src/platform/syscalls.ts';
import { scanFor } from './marker.ts';
import type { Scratch } from './scratch.ts';
import { inTime } from './waiting.ts';

export const SIZE = { cols: 120, rows: 40 };
export const SCROLLBACK_LINES = 10_000;

const landing = mapFile(null, 65536);

/** A program on a real pty, whose output is read at once and discarded. Times are from `performance.now()`. */
export class Terminal {
  readonly startedAt: number;
  readonly #pty: Pty;
  readonly #child: ChildProcess;
  readonly #exit: Promise<{ at: number; code: number | null }>;
  #onOutput: ((chunk: Buffer) => void) | undefined;

  constructor(scratch: Scratch, command: string[]) {
    const { master, slavePath } = openPty();
    this.#pty = new Pty(master);
    this.#pty.resize(SIZE);
    this.#pty.onReadable = () => this.#read();
    const slave = openSync(slavePath, constants.O_RDWR | constants.O_NOCTTY);
    this.startedAt = performance.now();
    // Opening the path again makes it the controlling terminal.
    this.#child = spawn('/bin/sh', ['-c', 'exec <>"$0"; exec "$@"', slavePath, ...scratch.onTerminal(command)], {
      cwd: scratch.home,
      env: scratch.env,
      detached: true,
      stdio: [slave, slave, slave],
    });
    closeSync(slave);
    this.#exit = new Promise((resolve) => this.#child.on('exit', (code) => resolve({ at: performance.now(), code })));
    scratch.onClose(() => this.#pty.close());
  }

  type(text: string): void {
    this.#pty.write(Buffer.from(text));
  }

  /** When the character is next drawn. Longer text is found only where it is written in one piece. */
  shows(character: string): Promise<number> {
    const scan = scanFor(character);
    const shown = new Promise<number>((resolve) => {
      this.#onOutput = (chunk) => {
        if (!scan(chunk)) return;
        this.#onOutput = undefined;
        resolve(performance.now());
      };
    });
    return inTime(`"${character}" to be drawn`, shown);
  }

  /** How long the program ran. It must succeed. */
  async runTime(): Promise<number> {
    const { at, code } = await inTime('a command to end', this.#exit);
    if (code !== 0) throw new Error(`${this.#child.spawnargs.slice(4).join(' ')} exited with ${code}.`);
    return at - this.startedAt;
  }

  async close(): Promise<void> {
    this.#child.kill('SIGKILL');
    await this.#exit;
    this.#pty.close();
  }

  #read(): void {
    const count = this.#pty.read(landing.address, landing.bytes.length);
    if (count === CLOSED) this.#pty.close();
    else if (count > 0) this.#onOutput?.(landing.bytes.subarray(0, count));
  }
}
