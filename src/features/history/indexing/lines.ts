// Reads JSON Lines in bounded memory, however long the file or a line of it is.

import { readSync } from 'node:fs';

const KB = 1024;
const MB = 1024 * KB;

/** In a line over `line` bytes, a string over `string` keeps only its start and its end. Longer lines are passed over. */
export const CLIPPING = { line: MB, string: 256 * KB, longestLine: 128 * MB, longestClipped: 8 * MB };

const [NEWLINE, QUOTE, BACKSLASH] = [0x0a, 0x22, 0x5c];
const CUT = Buffer.from('\\n[…]\\n');
const decoder = new TextDecoder();

/** The escapes of a surrogate pair take this many bytes. */
const LONGEST_ESCAPE = 12;

function isEscaped(bytes: Buffer, at: number): boolean {
  let slashes = 0;
  while (bytes[at - slashes - 1] === BACKSLASH) slashes++;
  return slashes % 2 === 1;
}

/** The nearest place at or before `at` that splits no escape and no character. */
function boundary(bytes: Buffer, at: number): number {
  for (let back = 0; back < LONGEST_ESCAPE; back++) {
    if (bytes[at - back] === BACKSLASH) return at - back - Number(isEscaped(bytes, at - back));
  }
  let start = at;
  while (((bytes[start] ?? 0) & 0xc0) === 0x80 && at - start < 3) start--;
  return start;
}

export function clipStrings(line: Buffer, longest = CLIPPING.string): Buffer {
  const kept: Buffer[] = [];
  let from = 0;
  for (let open = line.indexOf(QUOTE); open !== -1; ) {
    let close = line.indexOf(QUOTE, open + 1);
    while (close !== -1 && isEscaped(line, close)) close = line.indexOf(QUOTE, close + 1);
    if (close === -1) break;
    if (close - open > longest) {
      kept.push(line.subarray(from, boundary(line, open + longest / 2)), CUT);
      from = boundary(line, close - longest / 4);
    }
    open = line.indexOf(QUOTE, close + 1);
  }
  return from === 0 ? line : Buffer.concat([...kept, line.subarray(from)]);
}

/** Undefined for a line that is blank, torn or not an object. */
export function parseLine(line: Buffer): unknown {
  const bytes = line.length > CLIPPING.line ? clipStrings(line) : line;
  if (bytes.length < 2 || bytes.length > CLIPPING.longestClipped) return undefined;
  try {
    const record = JSON.parse(decoder.decode(bytes));
    return typeof record === 'object' && record ? record : undefined;
  } catch {
    return undefined;
  }
}

export interface Line {
  record: unknown;
  position: number;
  size: number;
  /** Where to read on from. */
  next: number;
}

/** Kept for the life of the thread, as a new one for each long line would wait for the collector. */
let shared: Buffer = Buffer.allocUnsafeSlow(MB);

function reserve(bytes: number): Buffer {
  // Pages that are never written cost nothing.
  if (bytes > shared.length) shared = Buffer.allocUnsafeSlow(CLIPPING.longestLine);
  return shared;
}

export function lineAt(fd: number, position: number, size: number): unknown {
  const buffer = reserve(size);
  return parseLine(buffer.subarray(0, readSync(fd, buffer, 0, size, position)));
}

/**
 * The lines from `start`, with `record` undefined for those that hold none. A last line without a line end is given
 * only if it is whole. Nothing else in this file may be used until the caller is done.
 */
export function* linesOf(fd: number, start: number, chunk = 256 * KB): Generator<Line> {
  // `buffer` holds `held` bytes of an unfinished line, which starts at `position`.
  let [buffer, position, held, skipped] = [shared, start, 0, 0];
  for (;;) {
    if (held + chunk > CLIPPING.longestLine) [skipped, held] = [skipped + held, 0];
    if (held + chunk > buffer.length) {
      const small = buffer;
      buffer = reserve(held + chunk);
      small.copy(buffer, 0, 0, held);
    }
    const count = readSync(fd, buffer, held, chunk, position + skipped + held);
    const bytes = buffer.subarray(0, held + count);
    let from = 0;
    for (let end = bytes.indexOf(NEWLINE, held); end !== -1; end = bytes.indexOf(NEWLINE, from)) {
      const size = skipped + end - from;
      const record = skipped > 0 ? undefined : parseLine(bytes.subarray(from, end));
      yield { record, position, size, next: position + size + 1 };
      [position, from, skipped] = [position + size + 1, end + 1, 0];
    }
    held = bytes.length - from;
    if (from > 0) buffer.copyWithin(0, from, bytes.length);
    if (count > 0) continue;
    const record = skipped > 0 ? undefined : parseLine(buffer.subarray(0, held));
    if (record) yield { record, position, size: held, next: position + held };
    return;
  }
}
