import type { Workspaces } from '../../launch/workspaces.ts';
import type { Table } from '../../platform/store.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';

export interface Note {
  text: string;
  revision: number;
}

/** Notes are kept by a workspace's path, so that closing it and opening it again loses none. */
export class Notes {
  constructor(
    private readonly table: Table<Note>,
    private readonly workspaces: Workspaces,
    private readonly feed: Feed,
  ) {}

  get(workspace: string): Note {
    return this.table.get(this.workspaces.get(workspace).path) ?? { text: '', revision: 0 };
  }

  save(workspace: string, { text, revision }: Note): { revision: number } {
    if (this.get(workspace).revision !== revision) {
      throw new PaddockError('stale', 'These notes were changed in another window. Nothing was saved.');
    }
    this.table.put(this.workspaces.get(workspace).path, { text, revision: revision + 1 });
    this.feed.publish('notes', workspace, { id: workspace, revision: revision + 1 });
    return { revision: revision + 1 };
  }
}
