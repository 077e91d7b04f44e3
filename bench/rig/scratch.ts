import { execFile } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { processesWithHome, signal } from './processes.ts';

const open = new Set<Scratch>();

process.on('exit', () => {
  for (const scratch of [...open].reverse()) scratch.close();
});

/** A HOME and an environment built from nothing. Every process that inherits them ends when it closes. */
export class Scratch {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), 'bench-')));
  readonly env: Record<string, string> = {
    HOME: this.home,
    TMPDIR: this.home,
    PATH: '/usr/bin:/bin',
    SHELL: '/bin/sh',
    LANG: 'C.UTF-8',
    TERM: 'xterm-256color',
  };
  /** What becomes of a command that is run on a terminal. */
  onTerminal = (command: string[]): string[] => command;
  readonly #releases: (() => void)[] = [];

  constructor() {
    open.add(this);
  }

  path(name: string): string {
    return join(this.home, name);
  }

  async run(program: string, ...args: string[]): Promise<string> {
    return (await promisify(execFile)(program, args, { cwd: this.home, env: this.env, maxBuffer: 2 ** 28 })).stdout;
  }

  pids(): number[] {
    return processesWithHome(this.home);
  }

  onClose(release: () => void): void {
    this.#releases.push(release);
  }

  close(): void {
    if (!open.delete(this)) return;
    // All are stopped first, or Paddock's keeper and server would replace each other.
    for (let pids = this.pids(); pids.length > 0; pids = this.pids()) {
      for (const pid of pids) signal(pid, 'SIGSTOP');
      for (const pid of pids) signal(pid, 'SIGKILL');
    }
    for (const release of this.#releases) release();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

export async function withScratch<T>(use: (scratch: Scratch) => Promise<T>): Promise<T> {
  const scratch = new Scratch();
  try {
    return await use(scratch);
  } finally {
    scratch.close();
  }
}
