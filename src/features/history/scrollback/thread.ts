import { Worker } from 'node:worker_threads';
import type { Found } from './lines.ts';
import type { Question } from './main.ts';

/** The thread ends, and gives its memory back, after this long without a question. */
const IDLE_MS = 30_000;

/** Searches saved screens, on a thread of its own that runs only while it is needed. */
export class ScrollbackThread {
  #running: { worker: Worker; idle: NodeJS.Timeout; waiting: ((found: Found | null) => void)[] } | undefined;

  /** Null if it could not. */
  find(question: Question): Promise<Found | null> {
    this.#running ??= this.#start();
    const { worker, idle, waiting } = this.#running;
    idle.refresh();
    worker.postMessage(question);
    return new Promise((resolve) => waiting.push(resolve));
  }

  #start() {
    const worker = new Worker(new URL('./scrollback.js', import.meta.url), { execArgv: [] });
    const waiting: ((found: Found | null) => void)[] = [];
    worker.on('message', (found: Found | null) => waiting.shift()?.(found));
    worker.on('error', (error) => console.error('The search of saved screens failed:', error));
    const idle = setTimeout(() => worker.terminate(), IDLE_MS);
    worker.on('exit', () => {
      clearTimeout(idle);
      this.#running = undefined;
      for (const resolve of waiting) resolve(null);
    });
    return { worker, idle, waiting };
  }
}
