import type { ChildProcess } from 'node:child_process';
import { closeSync, fstatSync, statSync, writeSync } from 'node:fs';
import { INHERITED, spawnKeeper } from '../platform/keeper.ts';
import type { Paths } from '../platform/paths.ts';
import { closeOnExec, openPipe, tryLock } from '../platform/syscalls.ts';
import { messageOf } from '../protocol/errors.ts';

const RETRY_MS = 1000;

/** The server's side of the keeper: it sees to it that one always holds a copy of every pty master. */
export class KeeperHandle {
  readonly #masters: Map<string, number>;
  #keeper: ChildProcess | undefined;
  /** The writing end of the present keeper's pipe. At first that is the keeper that started this server. */
  #pipe = INHERITED.predecessor;
  #lock = INHERITED.lock;
  #pending: NodeJS.Timeout | undefined;
  #ended = false;

  /** `inherited` lists the panes whose masters this process was started with. */
  constructor(
    private readonly paths: Paths,
    inherited: string[],
    private readonly report: (problem: string | null) => void,
  ) {
    this.#masters = new Map(inherited.map((pane, index) => [pane, INHERITED.firstMaster + index]));
    [INHERITED.lock, INHERITED.predecessor, ...this.#masters.values()].forEach(closeOnExec);
  }

  get masters(): ReadonlyMap<string, number> {
    return this.#masters;
  }

  get keeperPid(): number | null {
    return this.#keeper?.pid ?? null;
  }

  /** Returns once a keeper holds the master, and throws if none can. */
  hold(pane: string, master: number): void {
    this.#masters.set(pane, master);
    try {
      this.replaceKeeper();
    } catch (error) {
      this.#masters.delete(pane);
      throw error;
    }
  }

  drop(pane: string): void {
    if (this.#masters.delete(pane) && this.#keeper) this.#replaceAfter(0);
  }

  /** Starts a new keeper, and only then ends the old one. */
  replaceKeeper(): void {
    const { reader, writer } = openPipe();
    const charge = { lock: this.#lock, masters: this.#masters, env: process.env };
    let keeper: ChildProcess;
    try {
      keeper = spawnKeeper(this.paths, { ...charge, pipe: reader, predecessor: this.#pipe }).on('error', () => {});
      if (keeper.pid === undefined) throw new Error('the system refused to start another process');
    } catch (error) {
      closeSync(writer);
      throw error;
    } finally {
      closeSync(reader);
    }
    this.#retireKeeper();
    this.#pipe = writer;
    this.#keeper = keeper;
    keeper.on('exit', (_code, signal) => {
      if (keeper !== this.#keeper) return;
      // One that exits by itself cannot run, and replacing it at once would be a busy loop.
      if (signal) this.#replaceOrRetry();
      else this.#replaceAfter(RETRY_MS);
    });
    this.report(null);
  }

  /** Whether the instance's lock is still the file that this server and its keeper hold. */
  get holdsLock(): boolean {
    return statSync(this.paths.lock, { throwIfNoEntry: false })?.ino === fstatSync(this.#lock).ino;
  }

  /** For a lock that was deleted. False if another server has taken the instance meanwhile. */
  lockAgain(): boolean {
    const lock = tryLock(this.paths.lock);
    if (lock !== null) this.#lock = lock;
    return lock !== null;
  }

  /** Ends the keeper, so that nothing starts the server again. */
  end(): void {
    this.#ended = true;
    this.#retireKeeper();
  }

  #retireKeeper(): void {
    clearTimeout(this.#pending);
    this.#pending = undefined;
    this.#keeper = undefined;
    try {
      // Its successor says the same, but may be killed first.
      writeSync(this.#pipe, 'retire\n');
    } catch {
      // It is dead already.
    }
    closeSync(this.#pipe);
  }

  #replaceAfter(delayMs: number): void {
    this.#pending ??= setTimeout(() => this.#replaceOrRetry(), delayMs);
  }

  #replaceOrRetry(): void {
    this.#pending = undefined;
    if (this.#ended) return;
    try {
      this.replaceKeeper();
    } catch (error) {
      this.report(`The keeper could not be started (${messageOf(error)}), so a crash of the server would end panes.`);
      this.#replaceAfter(RETRY_MS);
    }
  }
}
