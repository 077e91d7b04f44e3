import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronRight, Pin, SquareTerminal } from 'lucide-react';
import { Fragment, useCallback, useRef } from 'react';
import type { Excerpt } from '../../../protocol/conversation.ts';
import { age, printable } from '../../../protocol/text.ts';
import { usePane } from '../app/context.ts';
import { useNow } from '../ui/Age.tsx';
import { Facts } from './Facts.tsx';
import type { Row } from './rows.ts';

const HEIGHTS: Record<Row['type'], number> = { group: 36, conversation: 48, excerpt: 42, scrollback: 66 };

/** An excerpt has room for two short lines, so no more than this comes before its first match. */
const LEAD = 30;

interface Props {
  rows: Row[];
  /** The key of the row that is being read. */
  current: string | undefined;
  grouped: boolean;
  everywhere: boolean;
  choose(row: Row): void;
}

export function List({ rows, current, choose, ...look }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const now = useNow(30_000);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => HEIGHTS[rows[index]?.type ?? 'conversation'],
    overscan: 8,
    paddingStart: 4,
    paddingEnd: 8,
  });
  return (
    <div ref={scroller} className="history-rows">
      <ul aria-label="Conversations" style={{ height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ index, start, size }) => {
          const row = rows[index] as Row;
          return (
            <li key={row.key} style={{ top: start, height: size }} aria-posinset={index + 1} aria-setsize={rows.length}>
              <button
                type="button"
                className="row history-row"
                data-type={row.type}
                aria-current={row.key === current}
                aria-expanded={row.type === 'group' ? !row.collapsed : undefined}
                onClick={() => choose(row)}
              >
                <RowContent row={row} now={now} {...look} />
              </button>
            </li>
          );
        })}
      </ul>
    </div>
  );
}

const matchCount = (count: number) => <span>{count === 1 ? '1 match' : `${count} matches`}</span>;

function RowContent({
  row,
  now,
  grouped,
  everywhere,
}: { row: Row; now: number } & Pick<Props, 'grouped' | 'everywhere'>) {
  const pane = usePane(
    row.type === 'scrollback'
      ? row.hit.pane
      : row.type === 'conversation'
        ? (row.conversation.pane ?? undefined)
        : undefined,
  );
  if (row.type === 'excerpt') return <Marked className="excerpt" {...row.excerpt} />;
  if (row.type === 'group') {
    return (
      <span className="history-line">
        <ChevronRight />
        <strong>{row.title}</strong>
        <span className="caption">{row.count.toLocaleString()}</span>
      </span>
    );
  }
  if (row.type === 'scrollback') {
    return (
      <>
        <span className="history-line">
          <SquareTerminal />
          <span className="history-title truncate">{pane?.label}</span>
          <span className="caption">{matchCount(row.hit.matches)}</span>
        </span>
        <Marked className="excerpt" {...row.excerpt} />
      </>
    );
  }
  const { conversation, title, matches } = row;
  return (
    <>
      <span className="history-line">
        <Marked className="history-title truncate" text={title.text || 'Untitled'} marks={title.marks} />
        {conversation.pinned && <Pin role="img" aria-label="Pinned" />}
        <time className="age" dateTime={conversation.updatedAt}>
          {age(conversation.updatedAt, Math.max(now, Date.now()))}
        </time>
      </span>
      <span className="history-line caption">
        <Facts
          conversation={conversation}
          agent={!grouped}
          place={everywhere || (grouped && !conversation.worktree) ? 'name' : null}
        />
        {matches ? matchCount(matches) : null}
        {pane && (
          <span className="history-open">
            <SquareTerminal />
            <span className="truncate">open in {pane.name}</span>
          </span>
        )}
      </span>
    </>
  );
}

function Marked({ text, marks, className }: Excerpt & { className: string }) {
  const from = Math.max(0, (marks[0]?.[0] ?? 0) - LEAD);
  const part = (start: number, end?: number) => printable(text.slice(start, end));
  return (
    <span className={className}>
      {from > 0 && '…'}
      {marks.map(([start, end], index) => (
        <Fragment key={start}>
          {part(marks[index - 1]?.[1] ?? from, start)}
          <mark>{part(start, end)}</mark>
        </Fragment>
      ))}
      {part(marks.at(-1)?.[1] ?? 0)}
    </span>
  );
}
