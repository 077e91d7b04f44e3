import type { ChangedFile } from '../../../protocol/checkout.ts';
import { clamp } from '../layout/rect.ts';
import type { Reviewed } from './reviewed.ts';
import { type CodeLine, commentRows, fileRows, type Row } from './rows.ts';

/** Holds the comments on files that are not among the changes, which would otherwise be sent unseen. */
const ELSEWHERE: ChangedFile = {
  path: 'Other files',
  from: null,
  change: 'modified',
  content: 'text',
  added: 0,
  removed: 0,
  staged: 'none',
  viewed: true,
};

const isSame = (one: unknown[], other: unknown[]) =>
  one.length === other.length && one.every((each, index) => each === other[index]);

/** Whether a row that has been laid out anew shows what an earlier one began with. */
function continues(row: Row, before: Row | undefined): boolean {
  if (row.kind === 'code' && before?.kind === 'code')
    return row.line === before.line && row.to >= Math.min(before.from + 1, row.line.text.length);
  return row.kind === 'comment' && before?.kind === 'comment' && row.comment.id === before.comment.id;
}

/** All files as one run of rows, and where the reader is among them. Rows come and go as files load, and the reader stays. */
export class DiffPosition {
  rows: Row[] = [];
  at = 0;
  top = 0;
  height = 1;
  /** The other end of the selected lines. */
  anchor: CodeLine | undefined;
  #cols = 80;
  #parts: Row[][] = [];
  readonly #laidOut = new WeakMap<ChangedFile, { from: unknown[]; rows: Row[] }>();

  constructor(private readonly reviewed: Reviewed) {}

  get row(): Row | undefined {
    return this.rows[this.at];
  }

  /** A range stays within one hunk, so that it has no line which was not shown. */
  get selectedLines(): CodeLine[] {
    const { row, anchor } = this;
    if (row?.kind !== 'code') return [];
    const { hunk } = row.line;
    const [from, to] = [hunk.indexOf(anchor?.hunk === hunk ? anchor : row.line), hunk.indexOf(row.line)];
    return hunk.slice(Math.min(from, to), Math.max(from, to) + 1);
  }

  layOut(cols = this.#cols): void {
    const { changes, comments } = this.reviewed;
    const files = changes?.files ?? [];
    this.#cols = cols;
    const isListed = (path: string) => files.some((file) => file.path === path);
    const others = () =>
      comments.filter(({ path }) => !isListed(path)).flatMap((comment) => commentRows(ELSEWHERE, comment, cols));
    const parts = [
      ...files.map((file) =>
        this.#rowsOf(file, () =>
          fileRows(
            file,
            this.reviewed.texts.get(file.path),
            comments.filter(({ path }) => path === file.path),
            cols,
          ),
        ),
      ),
      this.#rowsOf(
        ELSEWHERE,
        () => (others().length > 0 ? [{ kind: 'file', file: ELSEWHERE }, ...others()] : []),
        files,
      ),
    ];
    if (!isSame(parts, this.#parts)) this.#replaceRows(parts);
    this.goTo(this.at);
    for (const { file } of this.rows.slice(this.top, this.top + 2 * this.height))
      if (!file.viewed) this.reviewed.fetch(file);
  }

  goTo(at: number): void {
    this.at = clamp(at, 0, this.rows.length - 1);
    this.top = clamp(clamp(this.top, this.at - this.height + 1, this.at), 0, this.rows.length - this.height);
  }

  /** From a heading to the line of code below it, or from a file's end to its last. */
  goToCode(): void {
    const file = this.row?.file;
    const isCode = (row: Row) => row.kind === 'code' && row.file === file;
    const below = this.rows.findIndex((row, index) => index >= this.at && isCode(row));
    const at = below === -1 ? this.rows.findLastIndex(isCode) : below;
    if (at !== -1) this.goTo(at);
  }

  scroll(rows: number): void {
    this.top += rows;
    this.goTo(this.at + rows);
  }

  /** Brings the next row of some kind to the top, or with -1 the one before. */
  jump(step: -1 | 1, isWanted: (row: Row) => boolean): void {
    const isAhead = (row: Row, index: number) => (index - this.at) * step > 0 && isWanted(row);
    this.showFrom(step > 0 ? this.rows.findIndex(isAhead) : this.rows.findLastIndex(isAhead));
  }

  showFrom(at: number): void {
    if (at === -1) return;
    this.top = at;
    this.goTo(at);
  }

  #rowsOf(file: ChangedFile, layOut: () => Row[], also?: unknown): Row[] {
    const { texts, comments } = this.reviewed;
    const from = [this.#cols, file.viewed, texts.get(file.path), comments, also];
    const known = this.#laidOut.get(file);
    if (known && isSame(known.from, from)) return known.rows;
    const rows = layOut();
    this.#laidOut.set(file, { from, rows });
    return rows;
  }

  #replaceRows(parts: Row[][]): void {
    const before = this.row;
    const path = before?.file.path;
    const startIn = (rows: Row[]) => rows.findIndex(({ file }) => file.path === path);
    const [inFile, onScreen] = [this.at - startIn(this.rows), this.at - this.top];
    this.#parts = parts;
    this.rows = parts.flat();
    const [start, end] = [startIn(this.rows), this.rows.findLastIndex(({ file }) => file.path === path)];
    const same = this.rows.findIndex((row) => continues(row, before));
    this.at = same !== -1 ? same : start === -1 ? 0 : Math.min(start + inFile, end);
    this.top = this.at - onScreen;
  }
}
