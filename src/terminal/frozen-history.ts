import type { HistoryMatch } from '../protocol/contract/views.ts';
import { type Found, joinedText, matchAt, matchesIn, type TextLine } from '../protocol/lines.ts';
import { ByteWriter } from './bytes.ts';
import { CellEncoder } from './cell-encoder.ts';
import type { Engine } from './engine.ts';
import { primaryScreenOf, rowTexts } from './format.ts';

export interface HistoryLine extends TextLine {
  engine: Engine;
  y: number;
}

function linesOf(engine: Engine): HistoryLine[] {
  const encoder = new CellEncoder(engine, new ByteWriter());
  const top = -engine.historyRows;
  return rowTexts(engine).map((text, row) => ({ engine, y: top + row, text, wraps: encoder.wraps(top + row) }));
}

/** A copy of all that a terminal has shown, to read while its program runs on. An alternate screen comes last. */
export class FrozenHistory {
  readonly lines: HistoryLine[];
  readonly columns: number;
  /** The line that was at the top of the screen. */
  readonly screenStart: number;
  #searched: { text: string; matches: Found[] } | undefined;

  constructor(live: Engine) {
    const copy = live.copy({ history: true });
    const screens = live.onAlternateScreen ? [primaryScreenOf(copy), live.copy({ history: false })] : [copy];
    this.lines = screens.flatMap(linesOf);
    this.screenStart = this.lines.findLastIndex(({ y }) => y === 0);
    this.columns = live.size.cols;
  }

  text(from: number, to: number): string {
    return joinedText(this.lines.slice(from, to + 1));
  }

  search(text: string, at: { index: number } | { notAfterLine: number }): HistoryMatch | null {
    if (this.#searched?.text !== text) this.#searched = { text, matches: [...matchesIn(this.lines, text)] };
    const { matches } = this.#searched;
    const wanted = 'index' in at ? at.index : matches.findLastIndex(({ line }) => line <= at.notAfterLine);
    return matchAt(matches, wanted);
  }
}
