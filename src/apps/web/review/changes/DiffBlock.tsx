import type { VirtualItem } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import type { ChangedFile, Comment } from '../../../../protocol/checkout.ts';
import { spelledOut } from '../../../../protocol/text.ts';
import { afterNextFrame } from '../../app/idle.ts';
import { useColouredLines } from '../../ui/Code.tsx';
import { counted } from '../../ui/counted.ts';
import { CommentCard } from './CommentCard.tsx';
import type { Draft } from './draft.ts';
import { type Line, type Row, type Section, type Side, sideOf } from './lines.ts';
import type { Reading } from './reading.ts';

/** Rows are coloured this many at a time, as they come into sight. More would give the parser context, and cost frames. */
export const BLOCK_ROWS = 60;

/** The rest of a longer line, as in a minified file, is laid out only when it is asked for. */
const LONGEST = 1000;

const SIGNS: Partial<Record<Line['kind'], string>> = { added: '+', removed: '−' };

interface Props {
  reading: Reading;
  draft: Draft;
  file: ChangedFile;
  rows: Row[];
  block: number;
  items: VirtualItem[];
  selected: Set<Line>;
  /** That of the selection. */
  side: Side | undefined;
  comments: { comment: Comment; under: Line | undefined }[];
  pick(line: Line, side: Side, shift: boolean): void;
  measure(row: Element | null): void;
}

/** Each side is a text of its own to the parser. */
function useSide(lines: Line[], side: Side, path: string): (line: Line) => ReactNode {
  const own = useMemo(() => lines.filter((line) => line[side]), [lines, side]);
  const code = useMemo(() => own.map(({ text }) => spelledOut(text.slice(0, LONGEST))).join('\n'), [own]);
  const coloured = useColouredLines(code, { path });
  return (line) => coloured[own.indexOf(line)];
}

export function DiffBlock({ reading, draft, file, rows, block, items, selected, comments, ...props }: Props) {
  const lines = useMemo(
    () => [...new Set(rows.slice(block * BLOCK_ROWS, (block + 1) * BLOCK_ROWS).flat())].flatMap((line) => line ?? []),
    [rows, block],
  );
  // With no path there are no colours, so the lines are on the screen before they are parsed.
  const [path, setPath] = useState('');
  useEffect(() => afterNextFrame(() => setPath(file.path)), [file.path]);
  const code = { old: useSide(lines, 'old', path), new: useSide(lines, 'new', path) };

  /** `column` is its side, when there are two. */
  const cell = (line: Line | undefined, column?: Side) => {
    if (!line) return <div className="diff-line" data-kind="none" />;
    const side = column ?? sideOf(line);
    return (
      <div
        className="diff-line"
        data-kind={line.kind}
        data-selected={selected.has(line) && (column ?? props.side) === props.side}
      >
        {line[side] > 0 && (
          <button
            type="button"
            tabIndex={-1}
            aria-label={`Comment on ${side === 'old' ? 'old ' : ''}line ${line[side]}`}
            onClick={({ shiftKey }) => props.pick(line, side, shiftKey)}
          >
            {(column ? [column] : (['old', 'new'] as const)).map((each) => (
              <span key={each} data-number={line[each] || ''} />
            ))}
          </button>
        )}
        <span className="line-sign">{SIGNS[line.kind]}</span>
        <span className="line-text">
          {line[side] ? code[side](line) : line.text}
          {line.text.length > LONGEST && <Rest text={line.text.slice(LONGEST)} />}
        </span>
      </div>
    );
  };

  return items.map(({ index, start, key }) => {
    const row = rows[index] as Row;
    const [first, second] = row;
    return (
      <div
        key={key}
        ref={props.measure}
        className="diff-row"
        data-index={index}
        data-cells={row.length}
        style={{ top: start }}
      >
        {first?.kind === 'heading' ? (
          <Heading reading={reading} file={file} section={first.section} />
        ) : (
          cell(first, row.length === 2 ? 'old' : undefined)
        )}
        {row.length === 2 && cell(second, 'new')}
        {comments
          .filter(({ under }) => under && row.includes(under))
          .map(({ comment }) => (
            <CommentCard key={comment.id} reading={reading} draft={draft} comment={comment} />
          ))}
      </div>
    );
  });
}

function Rest({ text }: { text: string }) {
  const [shown, setShown] = useState(false);
  return shown ? (
    spelledOut(text)
  ) : (
    <button type="button" className="line-rest" onClick={() => setShown(true)}>
      Show {counted(text.length, 'more character')}
    </button>
  );
}

function Heading({ reading, file, section }: { reading: Reading; file: ChangedFile; section: Section }) {
  const scope = reading.canChange ? section.choice?.scope : undefined;
  const action = (title: string, run: () => void) => (
    <button
      type="button"
      className="button quiet"
      data-once={title === 'Discard' || undefined}
      aria-label={`${title} hunk`}
      onClick={run}
    >
      {title}
    </button>
  );
  return (
    <div className="diff-heading">
      <span className="truncate">{spelledOut(section.header)}</span>
      {scope === 'staged' && <span data-tone="success">staged</span>}
      {scope === 'unstaged' && action('Discard', () => reading.discard(file, section))}
      {scope === 'staged' && action('Unstage', () => reading.stage('unstage', file, section))}
      {scope === 'unstaged' && action('Stage', () => reading.stage('stage', file, section))}
    </div>
  );
}
