import { lstatSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { SYSTEM } from '../platform/system.ts';
import type { PaneRecord } from './record.ts';

type Owner = Pick<PaneRecord, 'id' | 'private'>;

/** Where panes keep their files. A private pane's output goes to memory that outlives the server, or nowhere. */
export class PaneFolders {
  constructor(private readonly root: string) {}

  endingFile({ id }: Owner): string {
    return join(this.root, id, 'ending');
  }

  create({ id }: Owner): void {
    mkdirSync(join(this.root, id), { recursive: true, mode: 0o700 });
  }

  journal(pane: Owner): string | null {
    if (!pane.private) return join(this.root, pane.id);
    const folder = inMemory(pane);
    if (!folder) return null;
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      // All users share the parent folder, so one of them may have made this name first.
      const stats = lstatSync(folder);
      return stats.isDirectory() && stats.uid === process.getuid?.() ? folder : null;
    } catch {
      return null;
    }
  }

  /** For what its program is started with, and what its hooks report. Those pass through the disk if they must. */
  exchange(pane: Owner): string {
    return this.journal(pane) ?? join(this.root, pane.id);
  }

  remove(pane: Owner): void {
    for (const folder of [join(this.root, pane.id), pane.private && this.journal(pane)]) {
      if (folder) rmSync(folder, { recursive: true, force: true });
    }
  }
}

const inMemory = ({ id }: Owner) => SYSTEM.memoryFolder && join(SYSTEM.memoryFolder, `paddock-${id}`);
