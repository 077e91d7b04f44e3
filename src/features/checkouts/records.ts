import type { Table } from '../../platform/store.ts';
import type { Comment } from '../../protocol/checkout.ts';

/** The lines that a comment is on, and those around them. */
export interface Anchor {
  /** Nearest first. */
  before: string[];
  lines: string[];
  after: string[];
}

export interface StoredComment extends Comment {
  anchor?: Anchor | undefined;
  /** Of the queued prompt that has it. It is kept until the agent has that. */
  ticket?: string | undefined;
}

/** A checkout that is made and set up ahead of need. */
export interface Spare {
  project: string;
  /** Its repository's own folder. */
  common: string;
  commit: string;
  /** Its `setupStamp`. */
  stamp: string;
  /** The pane of its set-up, if it has one. */
  pane: string | null;
  /** Its `statusDigest` from when it became ready, and null until then. */
  status: string | null;
  /** When that was, in milliseconds since the epoch. */
  readyAt?: number;
}

/** What Paddock keeps about one checkout. */
export interface CheckoutRecord {
  path: string;
  /** As the user chose it, and the branch that it was chosen for. */
  base?: { name: string; of: string | null };
  batch?: string;
  ports?: { first: number; count: number } | undefined;
  /** From before git makes it until its first pane has started, with the project's `copy` and `setup`. */
  unfinished?: true | undefined;
  /** Until a task takes it. It is in no list. */
  spare?: Spare | undefined;
  /** So its `copy` and `setup` were done before it had a branch. */
  wasSpare?: true | undefined;
  /** The commit whose diff against the base was last shown. A merge that names no commit means this one. */
  shown?: string | undefined;
  /** The name of the base in that diff. */
  shownAgainst?: string | undefined;
  /** The commit that the user asked to merge, if that failed. A review then shows what has changed since. */
  approved?: { commit: string; at: string } | undefined;
  /** A snapshot, and the name of the folder that has its objects. */
  looked?: { commit: string; objects: string; at: string } | undefined;
  /** The stamps of files that are marked as viewed. */
  viewed: [path: string, stamp: string][];
  comments: StoredComment[];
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
    this.table.putOrRetry(path, null);
  }
}
