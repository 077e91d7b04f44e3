// How an adapter tells where its agent keeps conversations, and what their records mean. All of it runs off the main
// thread, except `homes`. A record is whatever was in the log, so pick out fields and trust none.

import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import type { Environment } from '../../platform/programs.ts';
import type { Message } from '../../protocol/conversation.ts';

export type Database = Pick<DatabaseSyncInstance, 'prepare'>;

/** The only way for a reader to the disk. What is missing is empty. What fails is empty too, and raises a warning. */
export interface Disk {
  /** The files whose names match, in a folder and at most `depth` levels below it. Links are not followed. */
  files(folder: string, name: RegExp, depth: number): string[];
  folders(folder: string): string[];
  text(path: string): string | undefined;
  json(path: string): unknown;
  /** The records of a small JSON Lines file, such as an index. */
  records(path: string): unknown[];
  /** The database is opened read-only. */
  inDatabase<Row>(path: string, read: (database: Database) => Row[]): Row[];
  query(path: string, sql: string, ...values: (string | null)[]): unknown[];
}

export interface About {
  /** For these the first value counts. */
  id?: string | undefined;
  cwd?: string | undefined;
  /** Only for a conversation whose messages cannot be read. Otherwise its first `user` message is taken. */
  prompt?: string | undefined;
  /** A subagent's log is not listed, but its tokens count. A `foreign` one is another agent's, and is passed over. */
  kind?: 'subagent' | 'foreign' | undefined;
  /** For an agent that starts a new log at a rewind, this log's own name. The last to start is the conversation. */
  file?: string | undefined;
  /** Milliseconds since the epoch. By default, when the file was made. */
  startedAt?: number | undefined;
  /** A log that holds no history: it starts with that many bytes of the one with that `file`, or else that id. */
  base?: { conversation: string; bytes: number } | undefined;
  /** The id of the conversation that it is a fork of. */
  forkOf?: string | undefined;
  /** Where forks are not marked: what names its first message, in a fork too, and in no unrelated conversation. */
  origin?: string | undefined;
  /** For these the last value counts. The name that the user gave outranks the title that the agent did. */
  title?: string | undefined;
  name?: string | undefined;
  /** Milliseconds since the epoch. The time of the last message is taken if that is later. */
  updatedAt?: number | undefined;
  /** Subagents whose tokens this log's figures include, so that their own logs do not count. These add up. */
  covers?: string[] | undefined;
  /** The `origin` of a fork that is made from here on, for an agent whose forks start at a compaction. These add up. */
  laterOrigins?: string[] | undefined;
}

/** One conversation on the disk: JSON Lines, those in `.zst`, a `.json` document, or with `rows` part of a database. */
export interface Log {
  path: string;
  /** Outranks what its records say. */
  about?: About;
  /** `id` picks its rows, and `stamp` changes whenever they do. */
  rows?: { id: string; stamp: string };
  /** For an agent that keeps only a total. It counts for the day of the last message. */
  total?: Total | undefined;
}

/** What one reply used. Records with the same `key` count once, across forks too, and in one log the last counts. */
export interface Spending {
  key: string;
  model: string | undefined;
  /** Without what was read from or written to the cache. */
  input: number;
  /** With reasoning. */
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that is kept for an hour, which costs more. */
  cacheWriteForHour?: number | undefined;
  /** It adds up several replies, so it does not tell how long a prompt was. */
  isSum?: boolean;
  costUsd?: number | undefined;
}

export type Total = Omit<Spending, 'key'>;

/** What a record says besides its messages. */
export interface Reading {
  about?: About | undefined;
  /** The name by which later records refer to this one. */
  key?: string | undefined;
  /** It takes the place of a recent record with the same key, if there is one. */
  replaces?: boolean | undefined;
  /** The record that it continues from, or null for the start. Whatever lies between is an abandoned branch. */
  follows?: string | null | undefined;
  /** That record is abandoned, with all after it. */
  rewindsTo?: string | undefined;
  removes?: string[] | undefined;
  /** Those are looked for only among recent records, since they may not be there at all. */
  removesRecent?: boolean | undefined;
  /** Another record tells the same, so its messages are not shown. */
  repeats?: boolean | undefined;
  /** Its kind, if the reader does not know that. Such records are counted, and the user is told. */
  unknown?: string | undefined;
  /** Several, if more than one model worked on a reply. */
  spent?: Spending | Spending[] | undefined;
  /** For an agent that gives cost only as a total so far, which a fork inherits: that, after the reply with this key. */
  runningCost?: { after: string; totalUsd: number } | undefined;
}

export interface Reader<Memory = Record<string, unknown>> {
  /** The folders that hold its logs, given HOME and the adapter's `homeVariables`. */
  homes(env: Environment): string[];
  /** With `only`, no log is wanted but the one with that `rows.id`. */
  find(env: Environment, disk: Disk, only?: string): Log[];
  /** For logs in a database. */
  rows?: {
    /** In order. `version` changes whenever that row's record does. */
    list(database: Database, id: string): { position: number; version: number }[];
    /** Plain JSON data, or undefined if it is gone. */
    record(database: Database, id: string, position: number): unknown;
  };
  /** For logs that are a JSON document: the records that it would have as lines. They may be in other files. */
  recordsIn?(document: unknown, path: string, disk: Disk): Iterable<unknown>;
  /** When a record was made, in milliseconds since the epoch. */
  time(record: unknown): number | undefined;
  /** What a person should read of a record. It is asked again whenever that is shown, so it depends on nothing else. */
  messages(record: unknown): Message[];
  /** `memory` is this log's own, and is stored as JSON between readings. */
  read(record: unknown, memory: Partial<Memory>): Reading;
}
