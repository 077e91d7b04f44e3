import type { HistoryMatch } from '../protocol/contract/views.ts';
import { Brush } from './brush.ts';
import { ByteWriter } from './bytes.ts';
import type { Engine } from './engine.ts';
import { primaryScreenOf, rowTexts } from './format.ts';

export interface HistoryLine {
  engine: Engine;
  y: number;
  text: string;
  /** Whether it runs on into the next. */
  wraps: boolean;
}

type Found = Pick<HistoryMatch, 'line' | 'before' | 'text'>;

function linesOf(engine: Engine): HistoryLine[] {
  const brush = new Brush(engine, new ByteWriter());
  const top = -engine.historyRows;
  return rowTexts(engine).map((text, row) => ({ engine, y: top + row, text, wraps: brush.wraps(top + row) }));
}

/** A copy of all that a terminal has shown, to read while its program runs on. An alternate screen comes last. */
export class FrozenHistory {
  readonly lines: HistoryLine[];
  readonly columns: number;
  #searched: { text: string; matches: Found[] } | undefined;

  constructor(live: Engine) {
    const copy = live.copy({ history: true });
    const screens = live.onAlternateScreen ? [primaryScreenOf(copy), live.copy({ history: false })] : [copy];
    this.lines = screens.flatMap(linesOf);
    this.columns = live.size.cols;
  }

  text(from: number, to: number): string {
    const lines = this.lines.slice(from, to + 1);
    return lines
      .map(({ text, wraps }) => (wraps ? text : `${text.trimEnd()}\n`))
      .join('')
      .trimEnd();
  }

  search(text: string, at: { index: number } | { notAfterLine: number }): HistoryMatch | null {
    if (this.#searched?.text !== text) this.#searched = { text, matches: [...this.#matches(text)] };
    const { matches } = this.#searched;
    const count = matches.length;
    const wanted = 'index' in at ? at.index : matches.findLastIndex(({ line }) => line <= at.notAfterLine);
    const index = ((wanted % count) + count) % count;
    const match = matches[index];
    return match ? { ...match, index, count } : null;
  }

  /** A match may run over the end of a row that wraps. */
  *#matches(wanted: string): Generator<Found> {
    const pattern = new RegExp(wanted.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), /\p{Lu}/u.test(wanted) ? 'gu' : 'giu');
    let rows: string[] = [];
    for (const [last, { text, wraps }] of this.lines.entries()) {
      rows.push(text);
      if (wraps && last < this.lines.length - 1) continue;
      let [row, start] = [0, 0];
      for (const { 0: match, index } of rows.join('').matchAll(pattern)) {
        while (index >= start + (rows[row]?.length ?? 0)) start += rows[row++]?.length ?? 0;
        const [held, offset] = [rows[row] ?? '', index - start];
        const line = last + 1 - rows.length + row;
        yield { line, before: held.slice(0, offset), text: held.slice(offset, offset + match.length) };
      }
      rows = [];
    }
  }
}
