// Node starts a program by forking, which stops the thread that echoes keys for 5 ms or more, and for longer the larger
// the server is. So while many gits are run, a small process starts them.

import { fork } from 'node:child_process';
import { type GitResult, type GitRun, runHere } from './run.ts';

/** It starts after this many gits within a second. Fewer, such as the footers', are not worth its memory. */
const BURST = { runs: 4, ms: 1000 };
const IDLE_MS = 10_000;

class Helper {
  /** Until it is, gits start here, so that none waits for it. */
  isReady = false;
  readonly #child;
  readonly #waiting = new Map<number, { run: GitRun; resolve(result: GitResult | Promise<GitResult>): void }>();
  readonly #idle = setTimeout(() => this.#waiting.size === 0 && this.#end(), IDLE_MS).unref();
  #lastId = 0;

  constructor(script: string) {
    this.#child = fork(script, { execArgv: [], cwd: '/', stdio: 'ignore', serialization: 'advanced' })
      .on('message', ({ id = 0, result }: { id?: number; result: GitResult }) => {
        this.isReady = true;
        this.#waiting.get(id)?.resolve(result);
        this.#waiting.delete(id);
        this.#idle.refresh();
      })
      .on('error', () => this.#end())
      .on('disconnect', () => this.#end());
  }

  run(run: GitRun): Promise<GitResult> {
    const id = ++this.#lastId;
    return new Promise((resolve) => {
      this.#waiting.set(id, { run, resolve });
      this.#child.send({ id, run });
    });
  }

  /** Only gits that can safely be run twice come here, so those that it has not answered are run again. */
  #end(): void {
    if (helper === this) helper = undefined;
    clearTimeout(this.#idle);
    if (this.#child.connected) this.#child.disconnect();
    for (const { run, resolve } of this.#waiting.values()) resolve(runHere(run));
    this.#waiting.clear();
  }
}

let script: string | undefined;
let helper: Helper | undefined;
let recentStarts: number[] = [];

/** Without this, every git starts in this process. `built` is the bundle of `main.ts`. */
export function enableGitHelper(built: string): void {
  script = built;
}

export async function runGit(run: GitRun): Promise<GitResult> {
  if (helper?.isReady) return helper.run(run);
  const now = performance.now();
  recentStarts = [...recentStarts.filter((start) => now - start < BURST.ms), now];
  if (script && recentStarts.length > BURST.runs) helper ??= new Helper(script);
  return runHere(run);
}
