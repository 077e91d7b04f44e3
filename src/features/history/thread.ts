import { Worker } from 'node:worker_threads';
import type { IndexStatus } from '../../protocol/conversation.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Index, IndexPaths } from './indexing/index.ts';
import type { FromIndex, IndexSetup, ToIndex } from './indexing/main.ts';

/** The thread ends, and gives its memory back, after this long without a call. */
const IDLE_MS = 60_000;

/** The server asks these for itself, for a title, a cost or a sleep, which are no reason to keep the index in memory. */
const IN_PASSING: { methods: (keyof Index)[]; idleMs: number } = { methods: ['locate', 'totals'], idleMs: 2000 };

/** How long the server's exit waits for the thread to finish its slice. */
const LAST_SLICE_MS = 3000;

/** A small young generation has long lines' garbage collected early. */
const LIMITS = { maxOldGenerationSizeMb: 224, maxYoungGenerationSizeMb: 24 };

interface Call {
  message: ToIndex;
  resolve(output: never): void;
  reject(error: Error): void;
  retried?: true;
}

/** The index, on a thread of its own that runs only while it is needed. */
export class IndexThread {
  #worker: Worker | undefined;
  /** The index is locked until the last thread has ended. */
  #ended: Promise<unknown> = Promise.resolve();
  readonly #calls = new Map<number, Call>();
  #nextCall = 0;
  #idle: NodeJS.Timeout | undefined;
  #wantedUntil = 0;

  constructor(
    private readonly paths: IndexPaths,
    private readonly report: (status: IndexStatus | null) => void,
  ) {}

  call<Method extends keyof Index>(method: Method, input: Parameters<Index[Method]>[0]): ReturnType<Index[Method]> {
    clearTimeout(this.#idle);
    const answer = new Promise<never>((resolve, reject) =>
      this.#send({ message: { id: this.#nextCall++, method, input }, resolve, reject }),
    );
    return answer.finally(() => method !== 'rest' && this.#restLater(method)) as ReturnType<Index[Method]>;
  }

  get isRunning(): boolean {
    return this.#worker !== undefined;
  }

  /** Ends the thread, unless it is in use. */
  async rest(): Promise<void> {
    if (!this.#worker || this.#calls.size > 0) return;
    const last = this.#nextCall;
    await this.call('rest', undefined).catch(() => {});
    if (this.#nextCall === last + 1) this.#stop();
  }

  #send(call: Call): void {
    void this.#ended.then(() => {
      this.#calls.set(call.message.id, call);
      this.#worker ??= this.#start();
      this.#worker.postMessage(call.message);
    });
  }

  #restLater(method: keyof Index): void {
    const now = performance.now();
    const idleMs = IN_PASSING.methods.includes(method) ? IN_PASSING.idleMs : IDLE_MS;
    this.#wantedUntil = Math.max(this.#wantedUntil, now + idleMs);
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => this.rest(), this.#wantedUntil - now);
  }

  #stop(): void {
    const worker = this.#worker;
    if (!worker) return;
    this.#worker = undefined;
    this.#ended = new Promise((resolve) => worker.once('exit', resolve));
    worker.postMessage('end');
  }

  #start(): Worker {
    const setup: IndexSetup = { paths: this.paths, hasEnded: new Int32Array(new SharedArrayBuffer(4)) };
    const options = { workerData: setup, resourceLimits: LIMITS, execArgv: [] };
    const worker = new Worker(new URL('./history.js', import.meta.url), options);
    // A thread that is terminated inside SQLite aborts the whole process, so this one always ends itself.
    const endFirst = () => {
      worker.postMessage('end');
      Atomics.wait(setup.hasEnded, 0, 0, LAST_SLICE_MS);
    };
    process.on('exit', endFirst);
    let ending = { failure: 'its thread ended', discarded: false };
    worker.on('message', (message: FromIndex) => {
      if ('status' in message) return this.report(message.status);
      if ('failure' in message) ending = message;
      else {
        const call = this.#calls.get(message.id);
        this.#calls.delete(message.id);
        if ('output' in message) call?.resolve(message.output as never);
        else call?.reject(new PaddockError(message.code, message.message));
      }
    });
    worker.on('error', (error) => {
      ending.failure = messageOf(error);
    });
    worker.on('exit', () => {
      process.off('exit', endFirst);
      if (this.#worker !== worker) return;
      this.#worker = undefined;
      this.report(null);
      const calls = [...this.#calls.values()];
      this.#calls.clear();
      const failure = `The index of conversations in ${this.paths.index} failed: ${ending.failure}. No log was changed.`;
      for (const call of calls) {
        if (ending.discarded && !call.retried) this.#send({ ...call, retried: true });
        else call.reject(new PaddockError('refused', failure));
      }
    });
    return worker;
  }
}
