import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDownToLine, ArrowUpToLine } from 'lucide-react';
import {
  type KeyboardEvent,
  type RefObject,
  useCallback,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import { blocksOf } from '../../../client/blocks.ts';
import { afterNextFrame } from '../app/idle.ts';
import { Failure } from '../ui/Failure.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { BlockView, type Extent } from './BlockView.tsx';
import { markMatches } from './marks.ts';
import type { TranscriptReading } from './use-transcript.ts';
import './transcript.css';

/** The next page is fetched when this few blocks are left. */
const NEAR_BLOCKS = 10;

/** Within this many pixels of the end, the view follows what is added. */
export const END_PIXELS = 8;

export interface Match {
  position: number;
  query: string;
}

interface Props {
  reading: TranscriptReading;
  scroller: RefObject<HTMLElement | null>;
  /** Where it opens, in place of the end. */
  match?: Match | undefined;
}

/** Draws only the blocks in sight. */
export function TranscriptView({ reading, scroller, match }: Props) {
  const { transcript, conversation, entries, hasEarlier, hasLater, error } = reading;
  const blocks = useMemo(() => blocksOf(entries), [entries]);
  const [extents, setExtents] = useState<Record<string, Extent>>({});
  const [goal, setGoal] = useState<{ to: 'start' | 'end' | 'match' }>({ to: match ? 'match' : 'end' });
  const matched = blocks.findIndex(
    ({ position, resultPosition }) => match && [position, resultPosition].includes(match.position),
  );

  // Neither a later page nor a block that the user unfolds is new output, so neither pulls the view to the end.
  const [held, setHeld] = useState(false);
  if (hasLater && !held) setHeld(true);
  useEffect(() => (held && !hasLater ? afterNextFrame(() => setHeld(false)) : undefined), [held, hasLater]);

  const rows = useVirtualizer({
    count: blocks.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => blocks[index]?.key ?? index, [blocks]),
    estimateSize: () => 56,
    overscan: 4,
    paddingStart: 8,
    paddingEnd: 20,
    anchorTo: 'end',
    followOnAppend: true,
    scrollEndThreshold: held ? -1 : END_PIXELS,
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new goal, or another conversation, moves the view.
  useLayoutEffect(() => {
    if (goal.to === 'start') rows.scrollToOffset(0);
    else if (goal.to === 'match' && matched !== -1) rows.scrollToIndex(matched, { align: 'center' });
    else rows.scrollToEnd();
  }, [goal, conversation?.id]);

  const items = rows.getVirtualItems();
  const nearStart = hasEarlier && (items[0]?.index ?? Infinity) < NEAR_BLOCKS;
  const nearEnd = hasLater && (items.at(-1)?.index ?? -Infinity) >= blocks.length - NEAR_BLOCKS;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a page may be too short to take the view away from its edge.
  useEffect(
    // By the next frame the view has reached its goal.
    () => afterNextFrame(() => void (nearStart ? transcript.loadEarlier() : nearEnd && transcript.loadLater())),
    [transcript, nearStart, nearEnd, entries],
  );

  const jump = async (to: 'start' | 'end') => {
    if (to === 'start' ? hasEarlier : hasLater) await transcript.jumpTo(to);
    setGoal({ to });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const page = event.shiftKey && { PageUp: -0.9, PageDown: 0.9 }[event.key];
    if (page) event.currentTarget.scrollBy(0, page * event.currentTarget.clientHeight);
    else if (event.key === 'Home' || event.key === 'End') void jump(event.key === 'Home' ? 'start' : 'end');
    else return;
    event.preventDefault();
  };

  const arrived = useRef(false);
  const query = match?.query ?? '';
  const mark = useCallback(
    (element: HTMLElement | null) =>
      markMatches(element as HTMLElement, query, (first) =>
        afterNextFrame(() => {
          // A range collapses when its text is replaced, as by highlighted code. It is then marked again.
          if (arrived.current || first.collapsed || !scroller.current) return;
          arrived.current = true;
          const { top, height } = scroller.current.getBoundingClientRect();
          rows.scrollToOffset(scroller.current.scrollTop + first.getBoundingClientRect().top - top - height / 3);
        }),
      ),
    [query, rows, scroller],
  );

  return (
    <div className="transcript">
      <Failure>{error}</Failure>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard. */}
      <section ref={scroller} className="transcript-scroller" aria-label="Messages" tabIndex={0} onKeyDown={onKeyDown}>
        <div className="blocks" style={{ height: rows.getTotalSize() }}>
          {items.map(({ index, key, start }) => {
            const block = blocks[index];
            return (
              block && (
                <div key={key} ref={rows.measureElement} data-index={index} className="block" style={{ top: start }}>
                  <div
                    ref={index === matched ? mark : undefined}
                    data-kind={block.message.kind}
                    data-match={index === matched}
                  >
                    <BlockView
                      block={block}
                      extent={extents[block.key] ?? (index === matched ? 'whole' : 'folded')}
                      onExtent={(extent) => {
                        setHeld(true);
                        setExtents({ ...extents, [block.key]: extent });
                      }}
                    />
                  </div>
                </div>
              )
            );
          })}
        </div>
      </section>
      <div
        className="transcript-jumps"
        data-needed={hasEarlier || hasLater || rows.getTotalSize() > (rows.scrollRect?.height ?? 0)}
      >
        <IconButton icon={ArrowUpToLine} label="Go to the start" onClick={() => jump('start')} />
        <IconButton icon={ArrowDownToLine} label="Go to the end" onClick={() => jump('end')} />
      </div>
    </div>
  );
}
