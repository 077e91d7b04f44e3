import { extname } from 'node:path';
import type { ChangedFile } from '../../../protocol/checkout.ts';
import { RULE } from '../chrome/labels.ts';
import { fitted, type Line, restyle, type Span, spread, widthOf } from '../chrome/line.ts';
import { Highlighter } from '../conversation/highlight.ts';
import { sliced } from '../conversation/rows.ts';
import { type CodeLine, GUTTER_COLS, type Row } from './rows.ts';

/** A hunk is coloured in runs of this many lines, so that a huge one costs no more than what shows of it. */
const RUN_LINES = 200;

const SIGN_STYLES = { '+': 'success', '-': 'failure', ' ': 'dim' } as const;

const counts = ({ added, removed }: ChangedFile): Line => [
  [added > 0 ? ` +${added}` : '', 'success'],
  [removed > 0 ? ` −${removed}` : '', 'failure'],
];

/** The end of a path says most. */
function endOf(path: string, cols: number): string {
  const characters = [...path];
  while (characters.length > 1 && widthOf(characters.join('')) > cols) characters.splice(0, 2, '…');
  return characters.join('');
}

export function fileLine(file: ChangedFile, cols: number): Line {
  const end: Line = [...counts(file), [' ']];
  const room = cols - 3 - widthOf(end.map(([text]) => text).join(''));
  return spread(
    [
      [file.viewed ? ' ✓ ' : '   ', 'success'],
      [endOf(file.path, room), file.viewed ? 'dim' : 'plain'],
    ],
    end,
    cols,
  );
}

function headingLine(file: ChangedFile, cols: number): Line {
  const { path, from, change, viewed } = file;
  const about = [from ? `from ${from}` : change !== 'modified' && change, viewed && 'viewed']
    .filter(Boolean)
    .join(', ');
  return spread(
    [RULE, [` ${endOf(path, cols - 16)} `, 'strong'], [about && `${about} `, 'dim']],
    [...counts(file), [' '], RULE],
    cols,
    RULE,
  );
}

/** Draws rows. Added lines have their syntax in colour, removed ones are red, and the rest is dim. */
export class DiffPainter {
  readonly #highlighter: Highlighter;
  #coloured = new WeakMap<CodeLine, Line>();

  constructor(changed: () => void) {
    this.#highlighter = new Highlighter(() => {
      this.#coloured = new WeakMap();
      changed();
    });
  }

  line(row: Row, cols: number, { isCurrent, isSelected }: { isCurrent: boolean; isSelected: boolean }): Line {
    const cursor: Span = [isCurrent ? '›' : ' ', 'key'];
    const indent: Line = [cursor, [' '.repeat(GUTTER_COLS - 1)]];
    if (row.kind === 'file')
      return isCurrent ? [cursor, ...headingLine(row.file, cols).slice(1)] : headingLine(row.file, cols);
    if (row.kind === 'note' || row.kind === 'hunk') return [...indent, [row.text, row.kind === 'hunk' ? 'key' : 'dim']];
    if (row.kind === 'comment')
      return [...indent, ['┃ ', 'attention'], [row.text, row.isHeading ? 'attention' : 'plain']];
    if (row.kind !== 'code') return [cursor];
    const { line, from, to } = row;
    const number = from === 0 ? `${line.number} ${line.sign}` : '↳';
    const gutter: Line = [[number.padStart(GUTTER_COLS - 2), SIGN_STYLES[line.sign]], [' ']];
    const text: Line =
      line.sign === '+'
        ? sliced(this.#colours(line, row.file), from, to)
        : [[line.text.slice(from, to), SIGN_STYLES[line.sign]]];
    return [
      cursor,
      ...(isSelected ? restyle(fitted([...gutter, ...text], cols - 1), 'selected') : [...gutter, ...text]),
    ];
  }

  #colours(line: CodeLine, { path }: ChangedFile): Line {
    if (!this.#coloured.has(line)) {
      const start = line.hunk.indexOf(line);
      const first = start - (start % RUN_LINES);
      const run = line.hunk.slice(first, first + RUN_LINES).filter(({ sign }) => sign !== '-');
      const spans = this.#highlighter.spans(run.map(({ text }) => text).join('\n'), extname(path).slice(1));
      let offset = 0;
      for (const each of run) {
        this.#coloured.set(each, sliced(spans, offset, offset + each.text.length));
        offset += each.text.length + 1;
      }
    }
    return this.#coloured.get(line) ?? [];
  }
}
