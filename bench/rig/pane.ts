import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, existsSync, openSync, readFileSync, writeSync } from 'node:fs';
import type { Scratch } from './scratch.ts';
import { SIZE } from './terminal.ts';
import { eventually, inTime } from './waiting.ts';

export type PaneInput = 'echoed' | 'discarded';

const reportFile = (scratch: Scratch, index: number) => scratch.path(`pane-${index}`);

/** What every pane runs: it says where it is, and then is `cat` on a raw terminal, as an agent's would be. */
export function paneCommand(scratch: Scratch, index: number, input: PaneInput): string[] {
  const script = `stty raw -echo; echo $$ $(tty) >$0; exec cat${input === 'discarded' ? ' >/dev/null' : ''}`;
  return ['/bin/sh', '-c', script, reportFile(scratch, index)];
}

/** The program's side of a pane. Workloads write straight to its terminal, so they are the same in any multiplexer. */
export class Pane {
  readonly #fd: number;

  private constructor(
    private readonly scratch: Scratch,
    readonly pid: number,
    readonly tty: string,
  ) {
    this.#fd = this.open();
    scratch.onClose(() => closeSync(this.#fd));
  }

  /** Waits until the pane's program runs, at the benchmark's size. */
  static async find(scratch: Scratch, index: number, { cols, rows } = SIZE): Promise<Pane> {
    const file = reportFile(scratch, index);
    const report = () => existsSync(file) && /^(\d+) (\S+)\n/.exec(readFileSync(file, 'utf8'));
    const [, pid, tty = ''] = await eventually(`pane ${index} to start`, report);
    const pane = new Pane(scratch, Number(pid), tty);
    const size = () => scratch.run('stty', '-F', tty, 'size');
    await eventually(`pane ${index} to take its size`, async () => (await size()) === `${rows} ${cols}\n`);
    return pane;
  }

  /** The caller closes it. */
  open(flags = 0): number {
    return openSync(this.tty, constants.O_WRONLY | constants.O_NOCTTY | flags);
  }

  /** For short texts: it blocks while the pty is full. */
  print(text: string): void {
    writeSync(this.#fd, text);
  }

  /** Starts `cat` in a session of its own, so that it is scheduled as a pane's program is. */
  startCat(files: string[]): ChildProcess {
    return spawn('cat', files, { env: this.scratch.env, detached: true, stdio: ['ignore', this.#fd, 'ignore'] });
  }

  async cat(...files: string[]): Promise<void> {
    const [code] = await inTime('a pane to take its output', once(this.startCat(files), 'exit'));
    if (code !== 0) throw new Error(`cat could not write to ${this.tty}.`);
  }
}
