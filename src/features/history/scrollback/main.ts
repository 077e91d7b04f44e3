// The entry point of the thread that searches the saved screens of parked panes.

import { type MessagePort, parentPort } from 'node:worker_threads';
import type { SavedScreen } from '../../../panes/journal.ts';
import { ScreenFile } from '../../../panes/screen-file.ts';
import { Matcher, termsOf } from '../../../protocol/search.ts';
import { findIn, searchedText } from './lines.ts';

/** Someone who types a query searches again at each pause, so texts are kept, up to this many characters. */
const MOST_KEPT = 32 * 1024 * 1024;

export type Question = SavedScreen & { query: string };

const kept = new Map<string, string>();
let keptLength = 0;

/** Null if the file is not as it should be. The server then finds out why. */
function textOf({ path, position, rest }: SavedScreen): string | null {
  const file = ScreenFile.open(path);
  if (!file || file.end < position || file.header.position > position) return null;
  const key = JSON.stringify([path, file.header, position + rest.length]);
  const known = kept.get(key);
  if (known !== undefined) return known;
  const engine = file.restore(position);
  engine.write(rest);
  const text = searchedText(engine);
  keptLength += text.length;
  if (keptLength <= MOST_KEPT) kept.set(key, text);
  return text;
}

const port = parentPort as MessagePort;
let last = { query: '', matcher: new Matcher([]) };

port.on('message', ({ query, ...saved }: Question) => {
  if (query !== last.query) last = { query, matcher: new Matcher(termsOf(query)) };
  try {
    const text = textOf(saved);
    port.postMessage(text === null ? null : findIn(text, last.matcher));
  } catch {
    port.postMessage(null);
  }
});
