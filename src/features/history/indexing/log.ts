// What the index knows of one log.

import type { About, Log, Reader } from '../../../agents/logs/reader.ts';
import { adapterById } from '../../../agents/profiles.ts';
import type { Environment } from '../../../platform/programs.ts';
import type { Message } from '../../../protocol/conversation.ts';

const TITLE_LENGTH = 200;

/** An agent, with the variables that say where it keeps its files. */
export interface Home {
  agent: string;
  adapter: string;
  env: Environment;
}

/** `reply` is the start of the first reply, which stands in for a missing prompt. */
export type Known = About & { reply?: string | undefined };

/** A log as it is on the disk now. */
export interface Found extends Log {
  home: Home;
  stamp: string;
  /** In bytes. A guess for rows. */
  size: number;
  modifiedAt: number;
  createdAt: number;
  /** Whether this is a pinned copy. */
  copy?: true;
}

/** How far a log has been read. */
export interface Progress {
  /** The stamp at which it had been read to its end. */
  stamp: string;
  offset: number;
  /** A checksum of the bytes before `offset`, by which a rewritten file is noticed. */
  check: number;
  /** How many records have been stored. */
  count: number;
  lastKey: string | null;
  /** Each record that does not follow the one before it, with the one that it does follow, or -1. */
  branches: [start: number, parent: number][];
  known: Known;
  memory: Record<string, unknown>;
}

export interface IndexedLog {
  number: number;
  found: Found;
  /** From its start and its end, until it has been read through. */
  glimpse: { stamp: string; known: Known } | null;
  progress: Progress;
}

export const unread = (): Progress => ({
  stamp: '',
  offset: 0,
  check: 0,
  count: 0,
  lastKey: null,
  branches: [],
  known: {},
  memory: {},
});

export const keyIn = (home: Home, { path, rows }: Log): string => `${home.adapter}\n${path}\n${rows?.id ?? ''}`;

export const keyOf = (found: Found): string => keyIn(found.home, found);

export const readerOf = ({ home }: Pick<Found, 'home'>): Reader => adapterById(home.adapter)?.reader as Reader;

export const isBehind = ({ found, progress }: IndexedLog): boolean => found.stamp !== progress.stamp;

/** A copy on one line, since a slice would keep all of a huge string alive. */
const shortened = (text: string | undefined) =>
  text && Buffer.from(text.trimStart().slice(0, TITLE_LENGTH).replace(/\s+/g, ' ').trim()).toString();

export function learn(known: Known, about: About | undefined, messages: Message[], at: number | undefined): void {
  if (about) {
    known.id ??= about.id;
    known.cwd ??= about.cwd;
    known.kind ??= about.kind;
    known.base ??= about.base;
    known.file ??= about.file;
    known.startedAt ??= about.startedAt;
    known.forkOf ??= about.forkOf;
    known.origin ??= about.origin;
    if (about.covers?.length) known.covers = [...(known.covers ?? []), ...about.covers];
    if (about.laterOrigins) known.laterOrigins = [...(known.laterOrigins ?? []), ...about.laterOrigins];
    known.prompt ??= shortened(about.prompt);
    known.title = shortened(about.title) || known.title;
    known.name = shortened(about.name) || known.name;
  }
  known.prompt ??= shortened(messages.find(({ kind }) => kind === 'user')?.text);
  known.reply ??= shortened(messages.find(({ kind }) => kind === 'assistant')?.text);
  const latest = Math.max(about?.updatedAt ?? 0, (messages.length > 0 && at) || 0);
  if (latest > (known.updatedAt ?? 0)) known.updatedAt = latest;
}

/** All that is known of a log, from its finder first. */
export function aboutOf({ found, glimpse, progress }: IndexedLog): Known {
  const read = glimpse?.known ?? progress.known;
  const known: Known = { reply: read.reply };
  learn(known, found.about, [], undefined);
  // What was read has been through `learn` already.
  known.id ??= read.id;
  known.cwd ??= read.cwd;
  known.kind ??= read.kind;
  known.base ??= read.base;
  known.startedAt ??= read.startedAt;
  known.forkOf ??= read.forkOf;
  known.origin ??= read.origin;
  known.laterOrigins ??= read.laterOrigins;
  known.prompt ??= read.prompt;
  known.title ??= read.title;
  known.name ??= read.name;
  if (read.covers) known.covers = [...(known.covers ?? []), ...read.covers];
  if ((read.updatedAt ?? 0) > (known.updatedAt ?? 0)) known.updatedAt = read.updatedAt;
  return known;
}
