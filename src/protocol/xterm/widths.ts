import { WIDTH_RUNS } from './width-runs.ts';

type Width = 0 | 1 | 2;

function unpack(): Uint8Array {
  const table = new Uint8Array(0x110000);
  let start = 0;
  for (const run of WIDTH_RUNS.trim().split(/\s/)) {
    const end = start + Number.parseInt(run.slice(1), 36);
    table.fill(Number(run[0]), start, end);
    start = end;
  }
  return table;
}

/** Unpacked only for text that needs it, which most runs of the CLI have none of. */
let widths: Uint8Array | undefined;

function wcwidth(codePoint: number): Width {
  if (codePoint >= 0x20 && codePoint < 0x7f) return 1;
  widths ??= unpack();
  return (widths[codePoint] ?? 1) as Width;
}

// xterm.js packs a character's properties as `width << 1 | joinsPrevious`.
const JOINS_PREVIOUS = 1;
const WIDTH_BITS = 0b110;

/** An xterm.js Unicode provider that gives every character the width that the engine gives it. */
export const ENGINE_WIDTHS = {
  version: 'engine',
  wcwidth,
  charProperties(codePoint: number, preceding: number): number {
    const width = wcwidth(codePoint);
    // The engine joins a zero-width character to the cell before it even when a sequence came between them.
    return width === 0 ? (preceding & WIDTH_BITS) | JOINS_PREVIOUS : width << 1;
  },
};
