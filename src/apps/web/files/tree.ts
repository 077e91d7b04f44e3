import type { Client } from '../../../client/client.ts';
import { hasCode, messageOf } from '../../../protocol/errors.ts';
import { Store } from '../app/store.ts';
import { under } from './roots.ts';

export interface TreeRow {
  path: string;
  name: string;
  depth: number;
  /** Undefined for a file. */
  expanded: boolean | undefined;
  /** Its place among its siblings, from 1, for screen readers. */
  position: number;
  siblings: number;
}

interface Folder {
  stamp: string;
  folders: string[];
  files: string[];
}

/** Beyond this many names, sorting them as a person would takes long enough to feel. */
const COLLATED = 5000;
const { compare } = new Intl.Collator(undefined, { numeric: true });
const sorted = (names: string[]) => names.sort(names.length > COLLATED ? undefined : compare);

/** The folders of a workspace that are open, each read when it is opened. */
export class Tree extends Store<{ root: string; rows: TreeRow[]; error: string | null }> {
  readonly open = new Map<string, Folder>();

  constructor(
    private readonly client: Client,
    private readonly workspace: string,
    root: string,
  ) {
    super({ root, rows: [], error: null });
  }

  async expand(path: string): Promise<void> {
    try {
      const { stamp, folders, files } = await this.client.api.files.list({ workspace: this.workspace, path });
      this.open.set(path, { stamp, folders: sorted(folders), files: sorted(files) });
      this.update({ error: null });
    } catch (error) {
      if (hasCode(error, 'disconnected')) return;
      this.open.delete(path);
      this.update({ error: messageOf(error) });
    }
    this.#flatten();
  }

  setRoot(root: string): void {
    if (root === this.getSnapshot().root) return;
    this.open.clear();
    this.update({ root, rows: [] });
    void this.expand(root);
  }

  collapse(path: string): void {
    for (const other of this.open.keys()) if (`${other}/`.startsWith(`${path}/`)) this.open.delete(other);
    this.#flatten();
  }

  /** Opens the folders that lead to a file. */
  async reveal(path: string): Promise<void> {
    const { root } = this.getSnapshot();
    const names = path.split('/');
    const parents = names
      .map((_, count) => names.slice(0, count).join('/'))
      .filter(({ length }) => length >= root.length);
    await Promise.all(parents.filter((parent) => !this.open.has(parent)).map((parent) => this.expand(parent)));
  }

  #flatten(): void {
    const rows: TreeRow[] = [];
    const add = (parent: string, depth: number) => {
      const { folders = [], files = [] } = this.open.get(parent) ?? {};
      const siblings = folders.length + files.length;
      for (const [index, name] of folders.concat(files).entries()) {
        const path = under(parent, name);
        const expanded = index < folders.length ? this.open.has(path) : undefined;
        rows.push({ path, name, depth, expanded, position: index + 1, siblings });
        if (expanded) add(path, depth + 1);
      }
    };
    add(this.getSnapshot().root, 0);
    this.update({ rows });
  }
}
