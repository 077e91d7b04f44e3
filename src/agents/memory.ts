import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Pane } from '../panes/pane.ts';
import type { Table } from '../platform/store.ts';

export interface Memory<T> {
  load(): T | undefined;
  /** Null forgets it. */
  save(value: T | null): void;
}

/** Where something about a pane outlives the server: the store, or for a private pane its folder in memory. */
export function memoryFor<T>(pane: Pane, table: Table<T>, name: string): Memory<T> {
  if (!pane.record.private) return { load: () => table.get(pane.id), save: (value) => table.keep(pane.id, value) };
  const file = pane.folder && join(pane.folder, `${name}.json`);
  return {
    load() {
      try {
        return (file && JSON.parse(readFileSync(file, 'utf8'))) || undefined;
      } catch {
        return undefined;
      }
    },
    save(value) {
      if (!file) return;
      try {
        writeFileSync(`${file}~`, JSON.stringify(value), { mode: 0o600 });
        renameSync(`${file}~`, file);
      } catch {
        // It is still right in this process.
      }
    },
  };
}
