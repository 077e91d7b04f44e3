import { useVirtualizer } from '@tanstack/react-virtual';
import { Check, MessageSquare } from 'lucide-react';
import { type KeyboardEvent, useEffect, useId, useRef } from 'react';
import type { ChangedFile } from '../../../../protocol/checkout.ts';
import { useDevice } from '../../app/context.ts';
import { useSource } from '../../app/store.ts';
import { LineCounts, visible } from '../elements.tsx';
import type { Reading } from './reading.ts';

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, PageUp: -20, PageDown: 20, Home: -1e9, End: 1e9 };

const MARKS: Record<ChangedFile['change'], [letter: string, tone: string]> = {
  added: ['A', 'success'],
  untracked: ['U', 'success'],
  modified: ['M', 'quiet'],
  renamed: ['R', 'quiet'],
  deleted: ['D', 'failure'],
  conflicted: ['!', 'attention'],
};

export const CONTENTS = { binary: 'binary', repository: 'submodule' };
export const STAGED = { none: null, part: 'partly staged', all: 'staged' };

interface Props {
  reading: Reading;
  files: ChangedFile[];
  file: ChangedFile;
  onEnter(): void;
}

/** Only the rows in sight are in the page. The list holds the focus, and names its current row. */
export function FileList({ reading, files, file, onEnter }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const id = useId();
  const height = useDevice(({ phone }) => (phone ? 34 : 26));
  const comments = useSource(reading, ({ comments }) => comments);
  const list = useVirtualizer({
    count: files.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    overscan: 6,
  });
  const current = files.indexOf(file);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the virtualizer keeps the heights that it was given.
  useEffect(() => list.measure(), [height]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: files that come and go above must not move the reader.
  useEffect(() => list.scrollToIndex(current), [file.path]);

  const onKeyDown = (event: KeyboardEvent) => {
    const step = STEPS[event.key];
    if (step) reading.step(step);
    else if (event.key === 'Enter') onEnter();
    else return;
    event.preventDefault();
  };
  const items = list.getVirtualItems();

  return (
    <div
      ref={scroller}
      className="changed-files"
      role="listbox"
      tabIndex={0}
      aria-label="Changed files"
      aria-activedescendant={items.some(({ index }) => index === current) ? `${id}-${current}` : undefined}
      onKeyDown={onKeyDown}
    >
      <div role="none" style={{ height: list.getTotalSize() }}>
        {items.map(({ index, start }) => {
          const each = files[index] as ChangedFile;
          const { path, change, content, staged, viewed } = each;
          const [letter, tone] = MARKS[change];
          const name = path.lastIndexOf('/', path.length - 2) + 1;
          return (
            // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the list keeps the focus.
            <div
              key={path}
              id={`${id}-${index}`}
              role="option"
              title={path}
              aria-selected={index === current}
              aria-posinset={index + 1}
              aria-setsize={files.length}
              data-viewed={viewed}
              style={{ top: start, height }}
              onClick={() => reading.show(each)}
            >
              <span role="img" aria-label={change} title={change} data-tone={tone}>
                {letter}
              </span>
              <span className="truncate">
                {visible(path.slice(name))} <small>{visible(path.slice(0, name))}</small>
              </span>
              {comments.some((comment) => comment.path === path) && <MessageSquare role="img" aria-label="commented" />}
              {staged !== 'none' && (
                <span
                  className="staged-mark"
                  role="img"
                  aria-label={STAGED[staged]}
                  title={STAGED[staged]}
                  data-staged={staged}
                />
              )}
              {viewed && <Check role="img" aria-label="viewed" />}
              {content === 'text' ? <LineCounts {...each} /> : <small>{CONTENTS[content]}</small>}
            </div>
          );
        })}
      </div>
    </div>
  );
}
