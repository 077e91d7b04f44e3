import { ByteWriter } from './bytes.ts';
import { locate } from './cell-encoder.ts';
import type { Engine } from './engine.ts';
import { check } from './wasm.ts';

const OPTIONS_BYTES = 40;
const SELECTION_BYTES = 32;

/** Offsets in the formatter's options. */
const Flag = { emitVt: 4, unwrap: 8, trim: 9, region: 18, tabStops: 19, keyboard: 21, link: 30, charsets: 33 };

/** Runs the engine's formatter from the start of row `top` to a cell. */
function format(engine: Engine, top: number, end: { x: number; y: number }, flags: number[]): string {
  const { wasm } = engine;
  const options = wasm.scratch + 256;
  const selection = options + OPTIONS_BYTES;
  wasm.words([OPTIONS_BYTES, 0, 0, 24, 0, 0, 12, 0, 0, selection], options);
  for (const flag of flags) wasm.bytes[options + flag] = 1;
  wasm.words([SELECTION_BYTES, 0, 0, 0, 0, 0, 0, 0], selection);
  locate(engine, selection + 4, 0, top);
  locate(engine, selection + 16, end.x, end.y);

  const formatter = wasm.create((out) => wasm.api.ghostty_formatter_terminal_new(0, out, engine.handle, options));
  const out = new ByteWriter();
  const result = wasm.stream(
    (writer) => wasm.api.ghostty_formatter_format(formatter, writer),
    (piece) => {
      out.append(piece);
      return true;
    },
  );
  wasm.api.ghostty_formatter_free(formatter);
  check(result);
  return out.bytes.toString();
}

/** The screen that is showing as plain text, with wrapped lines joined. `history` adds all that scrolled off. */
export function plainText(engine: Engine, { history }: { history: boolean }): string {
  const { cols, rows } = engine.size;
  const top = history ? -engine.historyRows : 0;
  const cells = format(engine, top, { x: cols - 1, y: rows - 1 }, [Flag.unwrap, Flag.trim]);
  // The engine keeps some control characters in cells, and this text may be printed to another terminal.
  const text = cells.replace(/[\0-\t\v-\x1f\x7f-\x9f]/g, '').trimEnd();
  if (!history || !engine.onAlternateScreen) return text;
  return [plainText(primaryScreenOf(engine.copy({ history })), { history }), text].filter(Boolean).join('\n');
}

/** The text from a row to the end of the screen. */
export const textFrom = (engine: Engine, top: number): string =>
  format(engine, top, { x: engine.size.cols - 1, y: engine.size.rows - 1 }, []);

/** The first columns of a row of the screen. */
export const rowText = (engine: Engine, y: number, columns: number): string =>
  columns > 0 ? format(engine, y, { x: Math.min(columns, engine.size.cols) - 1, y }, []).replace(/\n/g, '') : '';

/** The text of each row, from the oldest of the history to the last that is not blank. */
export function rowTexts(engine: Engine): string[] {
  return textFrom(engine, -engine.historyRows)
    .replace(/[\0-\t\v-\x1f\x7f-\x9f]/g, ' ')
    .trimEnd()
    .split('\n');
}

/** Leaves the alternate screen of a copy, changing nothing else. */
export function primaryScreenOf(copy: Engine): Engine {
  copy.write(Buffer.from('\x1b[?47l'));
  return copy;
}

/** State that the engine shows only through its formatter, as the sequences that set it. */
export function hiddenState(engine: Engine): { margins: string; tabStops: string; keyboard: string; pen: string } {
  const extras = (...flags: number[]) => format(engine, 0, { x: 0, y: 0 }, [Flag.emitVt, ...flags]);
  // The formatter always adds the text of a cell, before or after the part that is wanted.
  const cell = extras();
  const only = (...flags: number[]) => extras(...flags).replace(cell, '');
  return {
    margins: extras(Flag.region).match(/\x1b\[\d+;\d+r/)?.[0] ?? '',
    tabStops: extras(Flag.tabStops).match(/\x1b\[3g(?:\x1b\[\d+G\x1bH)*/)?.[0] ?? '',
    keyboard: extras(Flag.keyboard).match(/\x1b\[>4;\dm/)?.[0] ?? '',
    pen: only(Flag.link, Flag.charsets),
  };
}
