import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Pane } from '../panes/pane.ts';
import type { Table } from '../platform/store.ts';

export interface Memory<T> {
  load(): T | undefined;
  /** Null forgets it. If the disk refuses, it is still right in this process. */
  save(value: T | null): void;
  saveOrThrow(value: T): void;
}

/** Where something about a pane outlives the server: the store, or for a private pane its folder in memory. */
export function memoryFor<T>(pane: Pane, table: Table<T>, name: string): Memory<T> {
  if (!pane.record.private) {
    return {
      load: () => table.get(pane.id),
      save: (value) => table.putOrRetry(pane.id, value),
      saveOrThrow: (value) => table.put(pane.id, value),
    };
  }
  const file = pane.folder && join(pane.folder, `${name}.json`);
  const write = (value: T | null) => {
    if (!file) return;
    writeFileSync(`${file}~`, JSON.stringify(value), { mode: 0o600 });
    renameSync(`${file}~`, file);
  };
  return {
    load() {
      try {
        return (file && JSON.parse(readFileSync(file, 'utf8'))) || undefined;
      } catch {
        return undefined;
      }
    },
    save(value) {
      try {
        write(value);
      } catch {
        // The next save has all of it again.
      }
    },
    saveOrThrow: write,
  };
}
