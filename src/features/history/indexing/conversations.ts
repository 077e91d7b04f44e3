// Works out which conversations the logs make: which log of each is its current one, which are forks, and their titles.

import { basename } from 'node:path';
import { crc32 } from 'node:zlib';
import { ONE_SHOT_FOLDER } from '../../../agents/adapter.ts';
import { type Home, type IndexedLog, type Known, keyOf } from './log.ts';

/** A conversation, as the index gives it to the main thread. */
export interface Row {
  id: string;
  /** The id that its agent knows. */
  ownId: string;
  home: Home;
  path: string;
  title: string;
  cwd: string | null;
  forkOf: string | null;
  createdAt: number;
  updatedAt: number;
  copyOnly: boolean;
}

export interface Listed extends Row {
  log: IndexedLog;
}

export interface Arrangement {
  /** Newest first. */
  conversations: Listed[];
  /** The logs that another can start in, by `fileKey`. */
  files: Map<string, IndexedLog>;
}

interface Described {
  log: IndexedLog;
  about: Readonly<Known>;
}

export const fileKey = ({ found }: IndexedLog, name: string): string => `${found.home.adapter} ${name}`;

/** Whether a log goes on with a conversation that began in another. */
export const isRewind = ({ id, file }: Known): boolean => file !== undefined && file !== id;

const startOf = ({ log, about }: Described) => about.startedAt ?? log.found.createdAt;

function byAge(a: Described, b: Described): number {
  const byName = () => (a.about.file ? basename(a.log.found.path).localeCompare(basename(b.log.found.path)) : 0);
  return (
    startOf(a) - startOf(b) || byName() || a.log.found.createdAt - b.log.found.createdAt || a.log.number - b.log.number
  );
}

/** The logs of each conversation, oldest first. It has several if its agent starts a new file at a rewind. */
function byConversation(oldestFirst: Described[]): Described[][] {
  const all: Described[][] = [];
  const latest = new Map<string, Described[]>();
  for (const described of oldestFirst) {
    const { log, about } = described;
    const key = `${log.found.home.agent} ${about.id}`;
    const earlier = about.file && !log.found.copy ? latest.get(key) : undefined;
    if (earlier?.every((other) => other.about.file !== about.file)) earlier.push(described);
    else {
      const logs = [described];
      all.push(logs);
      if (about.file && !log.found.copy) latest.set(key, logs);
    }
  }
  return all;
}

/** What was first said on the path that ends in the last of these logs, or else on one that was abandoned. */
function openingOf(logs: Described[]): string | undefined {
  const path = logs.slice(-1);
  for (const earlier of logs.slice(0, -1).reverse())
    if (earlier.about.file === path[0]?.about.base?.conversation) path.unshift(earlier);
  return [...path, ...logs].map(({ about }) => about.prompt ?? about.reply).find(Boolean);
}

/** A fork inherits its title, and would look just like its original. */
function distinctTitle(title: string, taken: Set<string>): string {
  let distinct = title;
  for (let count = 1; taken.has(distinct); count++) distinct = `Fork${count > 1 ? ` ${count}` : ''}: ${title}`;
  return distinct;
}

export function arrange(logs: IndexedLog[], aboutOf: (log: IndexedLog) => Readonly<Known>): Arrangement {
  const oldestFirst = logs
    .map((log) => ({ log, about: aboutOf(log) }))
    .filter(({ about }) => about.id && about.kind !== 'foreign')
    .sort(byAge);
  const files = new Map<string, IndexedLog>();
  for (const { log, about } of oldestFirst) {
    const key = fileKey(log, about.file ?? `${about.id}`);
    // A copy has the logs that it starts in at its front, so offsets into it mean nothing.
    const usable = !(log.found.copy && about.base);
    if (usable && (files.get(key)?.found.copy ?? true)) files.set(key, log);
  }

  const conversations: Listed[] = [];
  const origins = new Map<string, string>();
  /** By id: a conversation's title before it was made distinct, and the titles of all that share its original. */
  const families = new Map<string, { title: string; taken: Set<string> }>();
  for (const own of byConversation(oldestFirst)) {
    const [first, { log, about }] = [own[0], own.at(-1)] as [Described, Described];
    const { id: ownId = '', cwd = null, kind, base, name, title: saved, origin, updatedAt } = about;
    const opening = openingOf(own);
    if (kind || cwd?.endsWith(`/${ONE_SHOT_FOLDER}`) || !(opening || first.about.base || base)) continue;
    const { home, path, modifiedAt, copy } = log.found;
    const id = families.has(ownId) ? `${ownId}~${crc32(keyOf(log.found)).toString(36)}` : ownId;
    const inherited = isRewind(first.about) ? undefined : first.about.base?.conversation;
    const source = first.about.forkOf ?? inherited ?? (origin && origins.get(fileKey(log, origin)));
    const forkOf = source && source !== ownId ? source : null;
    for (const start of [origin ?? [], about.laterOrigins ?? []].flat())
      if (!origins.has(fileKey(log, start))) origins.set(fileKey(log, start), ownId);
    const parent = forkOf === null ? undefined : families.get(forkOf);
    const plain = name ?? saved ?? opening ?? parent?.title ?? 'Fork';
    const taken = parent?.taken ?? new Set<string>();
    const title = distinctTitle(plain, taken);
    families.set(id, { title: plain, taken: taken.add(title) });
    conversations.push({
      id,
      ownId,
      home,
      path,
      title,
      cwd,
      forkOf,
      createdAt: first.log.found.createdAt,
      updatedAt: updatedAt ?? modifiedAt,
      copyOnly: !!copy,
      log,
    });
  }
  return { conversations: conversations.sort((a, b) => b.updatedAt - a.updatedAt), files };
}
