import { unwatchFile, watch, watchFile } from 'node:fs';
import { SYSTEM, type System } from './system.ts';

const LOOK_MS = 500;

/** Calls `changed` when a file comes into a folder, with its name if that is known. Gives a function that stops it. */
export function watchArrivals(
  folder: string,
  changed: (name: string | null) => void,
  { watchesMiss }: Pick<System, 'watchesMiss'> = SYSTEM,
): () => void {
  const watcher = watch(folder, (_, name) => changed(name)).on('error', () => {});
  const looked = ({ nlink }: { nlink: number }) => nlink > 0 && changed(null);
  if (watchesMiss) watchFile(folder, { interval: LOOK_MS }, looked);
  return () => {
    watcher.close();
    unwatchFile(folder, looked);
  };
}
