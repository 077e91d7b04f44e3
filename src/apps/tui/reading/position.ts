import type { HistoryMatch, HistoryWindow } from '../../../protocol/contract/views.ts';
import { widthOf } from '../chrome/line.ts';
import { clamp, type Rect } from '../layout/rect.ts';
import type { Run } from './cells.ts';
import type { Source } from './source.ts';

export interface Spot {
  line: number;
  cell: number;
}

/** Where someone is in a history: what shows, the current line, the selection and the match. */
export class ReadingPosition {
  size: Source['size'] = { lines: 0, columns: 0 };
  top = 0;
  column = 0;
  line = 0;
  /** The cursor's place in the text of its line. */
  cell = 0;
  /** The other end of the selection. */
  anchor: Spot | undefined;
  /** A selection is of whole lines until the cursor has been moved along one. */
  selectsCharacters = false;
  found: { text: string; match: HistoryMatch } | undefined;

  constructor(public rect: Rect) {}

  get lastTop(): number {
    return Math.max(0, this.size.lines - this.rect.rows, this.size.screenStart ?? 0);
  }

  get spot(): Spot {
    return { line: this.line, cell: this.cell };
  }

  get selection(): [Spot, Spot] {
    const [spot, anchor = spot] = [this.spot, this.anchor];
    return (anchor.line - spot.line || anchor.cell - spot.cell) < 0 ? [anchor, spot] : [spot, anchor];
  }

  /** For the server to paint. */
  get window(): HistoryWindow {
    const { top, column, rect, found } = this;
    const marks = Array.from({ length: rect.rows }, (_, row) => top + row).flatMap((line) => {
      const cells = this.selectedIn(line);
      return cells ? { line, from: cells.first, to: Math.min(cells.last + 1, column + rect.cols) } : [];
    });
    if (found && this.anchor === undefined) {
      const { line, before, text } = found.match;
      marks.push({ line, from: widthOf(before), to: widthOf(before + text) });
    }
    return { line: top, column, marks };
  }

  selectedIn(line: number): Run | undefined {
    const [start, end] = this.selection;
    if (!this.anchor || line < start.line || line > end.line) return undefined;
    const first = this.selectsCharacters && line === start.line ? start.cell : 0;
    return { first, last: this.selectsCharacters && line === end.line ? end.cell : Number.POSITIVE_INFINITY };
  }

  /** Moves along the line, and pans to keep the cursor in sight. */
  goToCell(cell: number): void {
    this.cell = Math.max(0, cell);
    this.selectsCharacters = true;
    this.pan(clamp(this.column, this.cell - this.rect.cols + 1, this.cell));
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
    const anchorLine = anchor && moved(anchor.line);
    this.anchor = anchor && anchorLine !== undefined ? { ...anchor, line: anchorLine } : undefined;
    this.found = found && match !== undefined ? { ...found, match: { ...found.match, line: match } } : undefined;
    this.top += line - this.line;
    this.goTo(line);
  }
}
