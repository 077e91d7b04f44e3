import type { HistoryMatch, HistoryWindow } from '../../../protocol/contract/views.ts';
import { widthOf } from '../chrome/line.ts';
import type { Rect } from '../layout.ts';
import type { Source } from './source.ts';

const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(value, most));

/** Where someone is in a history: what shows, the current line, the selection and the match. */
export class ReadingPosition {
  size: Source['size'] = { lines: 0, columns: 0 };
  top = 0;
  column = 0;
  line = 0;
  /** The other end of the selected lines. */
  anchor: number | undefined;
  found: { text: string; match: HistoryMatch } | undefined;

  constructor(public rect: Rect) {}

  get lastTop(): number {
    return Math.max(0, this.size.lines - this.rect.rows);
  }

  get selection(): [number, number] {
    const anchor = this.anchor ?? this.line;
    return [Math.min(anchor, this.line), Math.max(anchor, this.line)];
  }

  /** For the server to paint. */
  get window(): HistoryWindow {
    const { top, column, rect, found } = this;
    const marks = Array.from({ length: rect.rows }, (_, row) => top + row)
      .filter((line) => this.selects(line))
      .map((line) => ({ line, from: 0, to: column + rect.cols }));
    if (found && this.anchor === undefined) {
      const { line, before, text } = found.match;
      marks.push({ line, from: widthOf(before), to: widthOf(before + text) });
    }
    return { line: top, column, marks };
  }

  selects(line: number): boolean {
    const [first, last] = this.selection;
    return this.anchor !== undefined && line >= first && line <= last;
  }

  goTo(line: number): void {
    this.line = clamp(line, 0, this.size.lines - 1);
    this.top = clamp(clamp(this.top, this.line - this.rect.rows + 1, this.line), 0, this.lastTop);
  }

  /** Goes to a line, and puts it in the middle if it was out of sight. */
  centre(line: number): void {
    const { rows } = this.rect;
    if (line < this.top || line >= this.top + rows) this.top = line - Math.floor(rows / 2);
    this.goTo(line);
  }

  /** Scrolls so that this many lines show, from the current one. */
  bringIn(count: number): void {
    this.top = Math.max(this.top, this.line + count - this.rect.rows);
    this.goTo(this.line);
  }

  scroll(lines: number): void {
    this.top += lines;
    this.goTo(this.line + lines);
  }

  pan(column: number): void {
    this.column = clamp(column, 0, this.size.columns - this.rect.cols);
  }

  /** Follows the lines to where they now are. If the current one is gone, it goes to the end. */
  relocate(size: Source['size'], moved: (line: number) => number | undefined): void {
    const { anchor, found } = this;
    const [line, match] = [moved(this.line) ?? size.lines, found && moved(found.match.line)];
    this.size = size;
    this.anchor = anchor === undefined ? undefined : moved(anchor);
    this.found = found && match !== undefined ? { ...found, match: { ...found.match, line: match } } : undefined;
    this.top += line - this.line;
    this.goTo(line);
  }
}
