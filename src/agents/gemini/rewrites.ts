// Gemini CLI logs what its model remembers. It removes a turn that failed, and at a compaction it writes a summary and
// copies of the latest messages, and removes all others. A transcript keeps what was said, and leaves out the copies.

import type { Reading } from '../logs/reader.ts';

/** A rewind to a copy is followed back to its original across this many prompts. */
const REMEMBERED_PROMPTS = 100;

export interface LoggedMessage {
  id: string;
  /** No model is named on a copy of a reply. A copy of a prompt looks like any other. */
  kind: 'prompt' | 'reply' | 'copied reply' | 'summary' | 'other';
  /** Of its words. */
  checksum: number;
}

export interface RewritesMemory {
  /** The messages since the last reply or removal, which may turn out to be copies. */
  sinceReply: LoggedMessage[];
  prompts: LoggedMessage[];
  /** By the id of each prompt that the last compaction copied, the id under which it is shown. */
  originals: Record<string, string>;
}

export function noteMessage(message: LoggedMessage, memory: Partial<RewritesMemory>): void {
  if (message.kind === 'prompt') memory.prompts = [...(memory.prompts ?? []), message].slice(-REMEMBERED_PROMPTS);
  if (message.kind === 'reply' || !memory.sinceReply) memory.sinceReply = [];
  if (message.kind !== 'reply') memory.sinceReply.push(message);
}

export const originalOf = (id: string, { originals = {} }: Partial<RewritesMemory>): string =>
  Object.hasOwn(originals, id) ? (originals[id] ?? id) : id;

/** The record that removes these is shown only if it ends a compaction. */
export function readRemoval(ids: unknown[], memory: Partial<RewritesMemory>): Reading {
  const { sinceReply = [], prompts = [] } = memory;
  memory.sinceReply = [];
  const removed = new Set(ids);
  const forgotten = prompts.filter(({ id }) => removed.has(id));
  const copies = sinceReply.slice(sinceReply.findLastIndex(({ id }) => removed.has(id)) + 1);
  if (forgotten.length === 0 || !copies.some(({ kind }) => kind === 'copied reply')) return { repeats: true };
  const lastFirst = copies.filter(({ kind }) => kind === 'prompt').reverse();
  // `/chat resume` writes another conversation in the same way, and that has not been shown yet.
  const isSame = copies.some(({ kind }) => kind === 'summary') || lastFirst[0]?.checksum === forgotten.at(-1)?.checksum;
  if (!isSame) return { repeats: true };
  const pairs = lastFirst.map(({ id }, back) => [id, originalOf(forgotten.at(-1 - back)?.id ?? id, memory)]);
  memory.originals = Object.fromEntries(pairs);
  return { removes: copies.map(({ id }) => id) };
}
