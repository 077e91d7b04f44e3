// Finds the lines that a comment is about, in a file that has changed since.

import type { Anchor } from '../checkouts/records.ts';

/** How many lines on each side tell apart lines that read alike, as braces and blanks do. */
const AROUND = 3;

const MOST_LINES = 20;
const LONGEST_LINE = 200;

/** Indentation changes without a line becoming another. */
export const linesOf = (text: string): string[] => text.split('\n').map((line) => line.trim().slice(0, LONGEST_LINE));

export const quoteAsAnchor = (quote: string): Anchor => ({
  before: [],
  lines: linesOf(quote).slice(0, MOST_LINES),
  after: [],
});

/** `line` counts from 1. */
export function anchorAt(file: string[], line: number, count: number): Anchor {
  const [start, end] = [line - 1, line - 1 + count];
  return {
    before: file.slice(Math.max(0, start - AROUND), start).reverse(),
    lines: file.slice(start, end),
    after: file.slice(end, end + AROUND),
  };
}

/**
 * Where an anchor's lines are now: those that read the same, with the most of their neighbours, and then nearest to
 * `line`. Lines that were rewritten are known by all their neighbours being there. Null if they are gone.
 */
export function lineNow(file: string[], { before, lines, after }: Anchor, line: number): number | null {
  const neighbours = [...before, ...after];
  let best = { line: null as number | null, score: 0 };
  for (let start = 0; start + lines.length <= file.length; start++) {
    const same = lines.every((text, offset) => file[start + offset] === text);
    const kept =
      before.filter((text, offset) => file[start - 1 - offset] === text).length +
      after.filter((text, offset) => file[start + lines.length + offset] === text).length;
    if (!same && (kept < neighbours.length || !neighbours.some(Boolean))) continue;
    const score = kept + Number(same) + 1 / (2 + Math.abs(start + 1 - line));
    if (score > best.score) best = { line: start + 1, score };
  }
  return best.line;
}
