// A file's diff and its comments, as rows of a given width.

import type { ChangedFile, Comment } from '../../../protocol/checkout.ts';
import type { Hunk } from '../../../protocol/diff.ts';
import { spelledOut } from '../../../protocol/text.ts';
import { head, wrap } from '../chrome/line.ts';
import type { FileText } from './reviewed.ts';

/** For a line's number and its sign. */
export const GUTTER_COLS = 8;

export interface CodeLine {
  sign: '+' | '-' | ' ';
  /** In the file before the change for a removed line, and otherwise in the file as it is. */
  number: number;
  /** As the file has it. */
  raw: string;
  /** As it is shown. */
  text: string;
  /** All lines of its hunk. */
  hunk: CodeLine[];
}

export type Row = { file: ChangedFile } & (
  | { kind: 'file' | 'gap' }
  | { kind: 'note' | 'hunk'; text: string }
  /** A long line takes several rows. */
  | { kind: 'code'; line: CodeLine; from: number; to: number }
  | { kind: 'comment'; comment: Comment; text: string; isHeading: boolean }
);

const shown = (raw: string) => spelledOut(raw.replace(/\r$/, '')).replaceAll('\t', '    ');

const read = new WeakMap<Hunk, CodeLine[]>();

function linesOf(hunk: Hunk): CodeLine[] {
  const known = read.get(hunk);
  if (known) return known;
  const lines: CodeLine[] = [];
  let { oldStart: before, newStart: after } = hunk;
  for (const line of hunk.lines) {
    const [sign, raw] = [line.charAt(0), line.slice(1)];
    if (sign !== '+' && sign !== '-' && sign !== ' ') continue;
    lines.push({ sign, number: sign === '-' ? before : after, raw, text: shown(raw), hunk: lines });
    if (sign !== '+') before++;
    if (sign !== '-') after++;
  }
  read.set(hunk, lines);
  return lines;
}

const lastLineOf = ({ line, quote }: Comment) => line + quote.split('\n').length - 1;

export function commentRows(file: ChangedFile, comment: Comment, cols: number): Row[] {
  const { line, by, text, path } = comment;
  const where = lastLineOf(comment) > line ? `lines ${line}-${lastLineOf(comment)}` : `line ${line}`;
  const rows = [
    `${by ?? 'You'}, on ${where}${path === file.path ? '' : ` of ${path}`}`,
    ...wrap(shown(text), cols - GUTTER_COLS - 2),
  ];
  return rows.map((text, index) => ({ kind: 'comment', file, comment, text, isHeading: index === 0 }));
}

/** What git says of a file besides its lines, where that matters to a reviewer. */
function notesOn(file: ChangedFile, text: FileText | null | undefined): string[] {
  if (!text) return ['Loading…'];
  if ('error' in text) return [text.error];
  if (text.tooLarge) return ['This diff is too large to show.'];
  const modes = text.parts.flatMap(({ header }) =>
    header.filter((line) => /^(old|new) mode|^new file mode (?!100644)/.test(line)),
  );
  const isEmpty = text.parts.every(({ hunks }) => hunks.length === 0);
  return [...modes, ...(isEmpty ? [file.content === 'binary' ? 'A binary file.' : 'No line has changed.'] : [])];
}

/** A file that has been viewed shows only its comments. One whose lines are not in the diff comes under its name. */
export function fileRows(
  file: ChangedFile,
  text: FileText | null | undefined,
  comments: Comment[],
  cols: number,
): Row[] {
  const unplaced = new Set(comments);
  const body: Row[] = file.viewed ? [] : notesOn(file, text).map((note) => ({ kind: 'note', file, text: note }));
  const hunks = !file.viewed && text && 'parts' in text ? text.parts.flatMap((part) => part.hunks) : [];
  const room = Math.max(2, cols - GUTTER_COLS);
  for (const hunk of hunks) {
    body.push({ kind: 'hunk', file, text: hunk.header });
    for (const line of linesOf(hunk)) {
      let from = 0;
      do {
        const to = from + head(line.text.slice(from, from + 4 * room), room).length;
        body.push({ kind: 'code', file, line, from, to });
        from = to;
      } while (from < line.text.length);
      for (const comment of unplaced) {
        if (comment.side !== (line.sign === '-' ? 'old' : 'new') || lastLineOf(comment) !== line.number) continue;
        unplaced.delete(comment);
        body.push(...commentRows(file, comment, cols));
      }
    }
    if (hunk.lines.at(-1)?.startsWith('\\'))
      body.push({ kind: 'note', file, text: 'No line end at the end of the file.' });
  }
  const above = [...unplaced].flatMap((comment) => commentRows(file, comment, cols));
  return [{ kind: 'file', file } as Row].concat(above, body, file.viewed ? [] : { kind: 'gap', file });
}

/** Where a comment on some lines goes. Removed lines count only if there are no others. */
export function placeOf(file: ChangedFile, lines: CodeLine[]): Omit<Comment, 'id' | 'text'> | undefined {
  const kept = lines.filter(({ sign }) => sign !== '-');
  const quoted = kept.length > 0 ? kept : lines;
  const [first] = quoted;
  return (
    first && {
      path: file.path,
      line: first.number,
      side: kept.length > 0 ? 'new' : 'old',
      quote: quoted.map(({ raw }) => raw).join('\n'),
    }
  );
}
