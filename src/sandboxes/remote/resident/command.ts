import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { resolve } from 'node:path';
import type { Duplex } from 'node:stream';
import { finished } from 'node:stream/promises';
import { join, quote } from 'shlex';
import { memoryKillsAround, memoryKillsIn, ROOT } from '../../../platform/cgroups/limits.ts';
import type { Size } from '../../../protocol/pane.ts';
import type { Channel } from '../channel.ts';
import type { Start } from '../messages.ts';

/** Output that is kept while no link takes it. Beyond that the oldest goes, so that the program never waits. */
const KEPT_BYTES = 8 * 2 ** 20;

const REDRAW_MS = 100;

async function exitCodeOf(child: ChildProcess): Promise<number> {
  const [code, signal] = (await once(child, 'close')) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}

/** Under version 1 of cgroups, a container finds its own at the top, and not under the path that it is told. */
export const wasStarved = (): boolean => memoryKillsAround(process.pid) + memoryKillsIn(`${ROOT}/memory`) > 0;

export async function runOnPipes({ command, cwd, env }: Start, channel: Channel, stdio: Duplex): Promise<number> {
  const [program = '', ...args] = command;
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  stdio.pipe(child.stdin.on('error', () => {}));
  child.stdout.pipe(stdio);
  child.stderr.on('data', (bytes) => channel.send({ type: 'errors' }, bytes));
  const [code] = await Promise.all([exitCodeOf(child), finished(stdio, { readable: false })]);
  return code;
}

/** A command on a pty, which `script` makes, since Node cannot. */
export class Terminal {
  readonly exitCode: Promise<number>;
  readonly #script: ChildProcessWithoutNullStreams;
  #size: Size;
  #hasGap = false;

  constructor(start: Start & { size: Size }, channel: Channel, beforeOutput: (output: Buffer) => void) {
    const { command, cwd, env, size } = start;
    const own = (name: string) => quote(resolve(name));
    this.#size = size;
    rmSync('tty', { force: true });
    this.#noteSize(size);
    writeFileSync(
      'command.sh',
      `rm "$0"; unset SHELL; tty >${own('tty')}; stty -ixon iutf8 $(cat ${own('size')})\nexec ${join(command)}\n`,
    );
    const words = ['-qefc', `exec /bin/sh ${own('command.sh')}`, '/dev/null'];
    this.#script = spawn('script', words, { cwd, env: { ...process.env, ...env, SHELL: '/bin/sh' } });
    this.exitCode = exitCodeOf(this.#script);

    const { stdin, stdout, stderr } = this.#script;
    stdin.on('error', () => {});
    stderr.on('data', (bytes) => channel.send({ type: 'errors' }, bytes));
    stdout.on('data', (output: Buffer) => {
      try {
        beforeOutput(output);
      } finally {
        channel.send({ type: 'output' }, output);
      }
      if (channel.connected && channel.backlog > 0) stdout.pause();
      else if (channel.backlog > KEPT_BYTES) {
        channel.shed('output', KEPT_BYTES / 2);
        this.#hasGap = true;
      }
    });
    channel.on('room', () => stdout.resume()).on('away', () => stdout.resume());
    channel.on('connected', ({ replaced }) => (replaced || this.#hasGap) && this.#redraw());
  }

  type(keys: Buffer): void {
    this.#script.stdin.write(keys);
  }

  resize(size: Size): void {
    this.#size = size;
    this.#apply(size);
  }

  /** A program draws its whole screen again when the size changes. */
  #redraw(): void {
    this.#hasGap = false;
    this.#apply({ ...this.#size, cols: this.#size.cols - 1 });
    setTimeout(() => this.#apply(this.#size), REDRAW_MS);
  }

  #noteSize({ rows, cols }: Size): void {
    writeFileSync('size', `rows ${rows} cols ${cols}`);
  }

  #apply(size: Size): void {
    this.#noteSize(size);
    spawnSync('/bin/sh', ['-c', 'stty -F "$(cat tty)" $(cat size)'], { stdio: 'ignore' });
  }
}
