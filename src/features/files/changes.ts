import { existsSync, type FSWatcher, statSync, watch } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inside, stampOf } from './inside.ts';

/** A program that saves a file may take several steps, and a build may write without pause. */
const SETTLE_MS = 100;

function stampAt(path: string): string {
  try {
    return stampOf(statSync(path, { bigint: true }));
  } catch {
    return '';
  }
}

/** Files are replaced as often as rewritten, so what is watched is a folder: the nearest that exists. */
function folderToWatch(path: string): string {
  return existsSync(path) && statSync(path).isDirectory() ? path : folderToWatch(dirname(path));
}

/** Resolves to the paths that no longer have their stamps, once there are any, or to none when `signal` aborts. */
export async function awaitChanges(
  root: string,
  stamps: Record<string, string>,
  signal: AbortSignal,
): Promise<string[]> {
  const places = await Promise.all(
    Object.keys(stamps).map(async (path) => ({ path, real: await inside(root, path).catch(() => '') })),
  );
  const watched = places.filter(({ real }) => real);
  while (!signal.aborted) {
    const watchers: FSWatcher[] = [];
    const { promise: stirred, stir } = stirring(signal);
    try {
      for (const folder of new Set(watched.map(({ real }) => folderToWatch(real))))
        watchers.push(watch(folder, stir).on('error', stir));
      const changed = watched.filter(({ path, real }) => stampAt(real) !== stamps[path]);
      if (changed.length > 0) return changed.map(({ path }) => path);
      await stirred;
    } finally {
      stir();
      for (const watcher of watchers) watcher.close();
    }
    if (!signal.aborted) await sleep(SETTLE_MS);
  }
  return [];
}

function stirring(signal: AbortSignal): { promise: Promise<void>; stir: () => void } {
  let resolve = () => {};
  const promise = new Promise<void>((settle) => {
    resolve = settle;
  });
  const stir = () => {
    signal.removeEventListener('abort', stir);
    resolve();
  };
  signal.addEventListener('abort', stir);
  return { promise, stir };
}
