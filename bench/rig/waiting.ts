import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 60_000;

/** Asks until there is an answer. */
export async function eventually<T>(
  what: string,
  ask: () => T | Promise<T>,
  everyMs = 25,
): Promise<NonNullable<Exclude<T, false>>> {
  for (const end = performance.now() + PATIENCE_MS; performance.now() < end; await sleep(everyMs)) {
    const answer = await ask();
    if (answer) return answer as NonNullable<Exclude<T, false>>;
  }
  throw new Error(`Timed out waiting for ${what}.`);
}

export function inTime<T>(what: string, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`Timed out waiting for ${what}.`)), PATIENCE_MS).unref();
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** In milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
