import { useVirtualizer, type VirtualItem } from '@tanstack/react-virtual';
import { type KeyboardEvent, useCallback, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { ChangedFile } from '../../../../protocol/checkout.ts';
import { device } from '../../app/device.ts';
import { useSource } from '../../app/store.ts';
import { CommentCard } from './CommentCard.tsx';
import { type Cursor, codeFrom, cursorAt, firstChange, nextHunk, rowOf } from './cursor.ts';
import { BLOCK_ROWS, DiffBlock } from './DiffBlock.tsx';
import { commentOn, type Draft } from './draft.ts';
import { type Line, lineNow, linesAt, type Row, rowsOf, type Side, spotBetween } from './lines.ts';
import type { Reading } from './reading.ts';

const ROW_PIXELS = 19;
const STEPS: Record<string, 1 | -1> = { j: 1, J: 1, ArrowDown: 1, k: -1, K: -1, ArrowUp: -1 };
const SIDES: Record<string, Side> = { h: 'old', ArrowLeft: 'old', l: 'new', ArrowRight: 'new' };
const estimateSize = () => ROW_PIXELS;
const keyOf = (row: Row) => (row[0] ?? row[1])?.id ?? 0;

interface Props {
  reading: Reading;
  draft: Draft;
  file: ChangedFile;
  lines: Line[];
  split: boolean;
}

/** One file's lines, of which only those in sight are in the page. */
export function DiffView({ reading, draft, file, lines, split }: Props) {
  const { path } = file;
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useMemo(() => rowsOf(lines, split), [lines, split]);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize,
    // A height belongs to its line, and not to the row that the line was in before.
    getItemKey: useCallback((index: number) => keyOf(rows[index] as Row), [rows]),
    overscan: 5,
  });
  const items = list.getVirtualItems();
  const top = items.find(({ end }) => end > (list.scrollOffset ?? 0));

  const [placed, setCursor] = useState<Cursor>();
  const cursor = useMemo(() => {
    if (!placed || placed.lines === lines) return placed;
    const head = lineNow(placed.lines, placed.head, lines);
    return head && cursorAt(lines, head, placed.side);
  }, [placed, lines]);

  // The line at the top stays where it is when the file changes, or the layout does.
  const shown = useRef({ lines, rows, items });
  useLayoutEffect(() => {
    const before = shown.current;
    shown.current = { lines, rows, items };
    const offset = list.scrollOffset ?? 0;
    if (before.rows === rows || offset === 0) return;
    for (const { index, start } of before.items.filter(({ end }) => end > offset)) {
      const line = before.rows[index]?.findLast((each) => each?.old || each?.new);
      const now = list.measurementsCache[rowOf(rows, line && lineNow(before.lines, line, lines))];
      if (now) return list.scrollToOffset(now.start + offset - start);
    }
  });

  const comments = useSource(reading, ({ comments }) => comments);
  const writing = useSource(draft, ({ on }) => (on?.path === path ? on : null));
  const placedComments = useMemo(
    () =>
      comments
        .filter((comment) => comment.path === path)
        .map((comment) => ({ comment, under: linesAt(lines, comment).at(-1) })),
    [comments, path, lines],
  );
  const spot = useMemo(
    () => writing ?? (cursor && spotBetween(lines, cursor.anchor, cursor.head, cursor.side)),
    [writing, cursor, lines],
  );
  const selected = useMemo(() => new Set(spot ? linesAt(lines, spot) : []), [spot, lines]);

  const comment = (at: Cursor) =>
    reading.hostSession.observing || commentOn(draft, path, spotBetween(lines, at.anchor, at.head, at.side));
  const pick = (line: Line, side: Side, shift: boolean) => {
    // A finger has no Shift.
    const extend = cursor && (shift || (writing && device.getSnapshot().phone));
    const picked = extend ? { ...cursor, head: line } : cursorAt(lines, line, side);
    setCursor(picked);
    comment(picked);
  };

  const move = (line: Line | undefined, { side = cursor?.side ?? 'new', extend = false, centre = false } = {}) => {
    if (!line || (extend && cursor && line.section !== cursor.anchor.section)) return;
    setCursor(extend && cursor ? { ...cursor, head: line } : cursorAt(lines, line, split ? side : 'new'));
    list.scrollToIndex(rowOf(rows, line), { align: centre ? 'center' : 'auto' });
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const { key, shiftKey, repeat } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || (key === 'Enter' && event.target !== scroller.current))
      return;
    const [step, side] = [STEPS[key], SIDES[key]];
    const here = rowOf(rows, cursor?.head);
    const section = cursor?.head.section;
    const choice = reading.canChange && !repeat ? section?.choice : undefined;
    const first = () => codeFrom(rows, top?.index ?? 0, 1, 'new');
    const hunkStart = (by: 1 | -1) => {
      const change = cursor ? nextHunk(lines, cursor.head, by) : firstChange(lines, first()?.section);
      return codeFrom(rows, rowOf(rows, change), 1, 'new');
    };
    if (step) move(cursor ? codeFrom(rows, here + step, step, cursor.side) : first(), { extend: shiftKey });
    else if (side) move(codeFrom(rows, here, 1, side), { side });
    else if (key === ']' || key === '[') move(hunkStart(key === ']' ? 1 : -1), { side: 'new', centre: true });
    else if ((key === 'c' || key === 'Enter') && cursor) comment(cursor);
    else if (key === 's' && choice) reading.stage(choice.scope === 'staged' ? 'unstage' : 'stage', file, section);
    else if (key === 'x' && choice?.scope === 'unstaged') reading.discard(file, section);
    else return;
    event.preventDefault();
  };

  const blocks = new Map<number, VirtualItem[]>();
  for (const item of items) {
    const block = Math.floor(item.index / BLOCK_ROWS);
    blocks.set(block, [...(blocks.get(block) ?? []), item]);
  }
  const last = lines.findLast((line) => line.old || line.new);
  const digits = String(Math.max(last?.old ?? 0, last?.new ?? 0, 100)).length;
  const adrift = placedComments.filter(({ under }) => !under);

  return (
    <>
      {adrift.length > 0 && (
        <div className="comments-adrift">
          {adrift.map(({ comment }) => (
            <CommentCard key={comment.id} reading={reading} draft={draft} comment={comment} note="not in this diff" />
          ))}
        </div>
      )}
      <section
        ref={scroller}
        className="diff-rows"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and its keys move among the lines.
        tabIndex={0}
        aria-label={`Diff of ${path}`}
        style={{ '--digits': digits } as object}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: list.getTotalSize() }}>
          {[...blocks].map(([block, items]) => (
            <DiffBlock
              key={block}
              reading={reading}
              draft={draft}
              file={file}
              rows={rows}
              block={block}
              items={items}
              selected={selected}
              pick={pick}
              side={spot?.side}
              comments={placedComments}
              measure={list.measureElement}
            />
          ))}
        </div>
      </section>
      <p className="unseen" aria-live="polite">
        {cursor && `${cursor.head.kind}, line ${cursor.head[cursor.side] || ''}: ${cursor.head.text.slice(0, 300)}`}
      </p>
    </>
  );
}
