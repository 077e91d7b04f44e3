import { useVirtualizer } from '@tanstack/react-virtual';
import { useCallback, useRef } from 'react';
import { OnHost } from '../../app/OnHost.tsx';
import { arrowsAmong } from '../../ui/arrows.ts';
import { AgentCard, TaskCard } from './cards.tsx';
import { isTask, type Work } from './work.ts';

const arrowsAmongCards = arrowsAmong('.task-open');

/** In pixels, until a card has been measured. */
const USUAL_HEIGHT = 120;

/** Only the cards in view are in the page. */
export function CardList({ label, cards }: { label: string; cards: Work[] }) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: cards.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => cards[index]?.key ?? index, [cards]),
    estimateSize: () => USUAL_HEIGHT,
    overscan: 4,
  });
  return (
    <div ref={scroller} className="task-list">
      <ul aria-label={label} style={{ height: virtual.getTotalSize() }} onKeyDown={arrowsAmongCards}>
        {virtual.getVirtualItems().map(({ index, start }) => {
          const work = cards[index] as Work;
          return (
            <li
              key={work.key}
              ref={virtual.measureElement}
              data-index={index}
              data-stale={work.stale}
              style={{ top: start }}
              aria-posinset={index + 1}
              aria-setsize={cards.length}
            >
              <OnHost hostSession={work.source}>
                {isTask(work) ? <TaskCard task={work} /> : <AgentCard pane={work} />}
              </OnHost>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
