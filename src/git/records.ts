import type { Table } from '../platform/store.ts';
import type { Comment } from '../protocol/checkout.ts';

/** What Paddock keeps about one checkout. */
export interface CheckoutRecord {
  path: string;
  /** As the user chose it, and the branch that it was chosen for. */
  base?: { name: string; of: string | null };
  batch?: string;
  ports?: { first: number; count: number };
  /** The last commit of its own that has landed. After a squash or a rebase git cannot tell. */
  landed?: string;
  /** A snapshot, and the name of the folder that has its objects. */
  looked?: { commit: string; objects: string; at: string } | undefined;
  /** The stamps of files that are marked as viewed. */
  viewed: [path: string, stamp: string][];
  comments: Comment[];
}

export class CheckoutRecords {
  constructor(private readonly table: Table<CheckoutRecord>) {}

  all(): CheckoutRecord[] {
    return this.table.all();
  }

  get(path: string): CheckoutRecord {
    return this.table.get(path) ?? { path, viewed: [], comments: [] };
  }

  update(path: string, fields: Partial<CheckoutRecord>): void {
    this.table.put(path, { ...this.get(path), ...fields, path });
  }

  forget(path: string): void {
    this.table.keep(path, null);
  }
}
