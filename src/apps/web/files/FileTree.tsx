import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { type KeyboardEvent, type MouseEvent, useEffect, useId, useRef, useState } from 'react';
import { useSource } from '../app/store.ts';
import type { Project } from './project.ts';
import { RootChoice } from './RootChoice.tsx';
import type { TreeRow } from './tree.ts';

const ROW_PIXELS = 24;
const PAGE_ROWS = 20;

/** Only the rows in sight are in the page. The tree holds the focus, and names its current row. */
export function FileTree({ project, shown }: { project: Project; shown: string | null }) {
  const { tree } = project;
  const { rows, error } = useSource(tree, (state) => state);
  const [current, setCurrent] = useState(shown);
  const scroller = useRef<HTMLDivElement>(null);
  const id = useId();
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PIXELS,
    overscan: 8,
  });
  const index = rows.findIndex(({ path }) => path === current);
  const found = index !== -1;

  useEffect(() => setCurrent(shown), [shown]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: rows that come and go above must not move the reader.
  useEffect(() => {
    if (found) list.scrollToIndex(index);
  }, [current, found]);

  const activate = ({ path, expanded }: TreeRow) => {
    setCurrent(path);
    if (expanded) tree.collapse(path);
    else void (expanded === undefined ? project.open(path) : tree.expand(path));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const row = rows[index];
    const moveTo = (to: number) => setCurrent(rows[Math.max(0, Math.min(to, rows.length - 1))]?.path ?? null);
    const action = {
      ArrowDown: () => moveTo(index + 1),
      ArrowUp: () => moveTo(index - 1),
      PageDown: () => moveTo(index + PAGE_ROWS),
      PageUp: () => moveTo(index - PAGE_ROWS),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length),
      ArrowRight: () => (row?.expanded === false ? activate(row) : row?.expanded && moveTo(index + 1)),
      ArrowLeft: () =>
        row?.expanded ? activate(row) : row?.depth && setCurrent(row.path.slice(0, row.path.lastIndexOf('/'))),
      Enter: () => row && activate(row),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  };
  const onClick = ({ target }: MouseEvent) => {
    const row = rows[Number((target as HTMLElement).closest<HTMLElement>('[data-row]')?.dataset.row)];
    if (row) activate(row);
  };
  const items = list.getVirtualItems();

  return (
    <div className="side-panel-column file-tree">
      <RootChoice project={project} />
      <div
        ref={scroller}
        role="tree"
        tabIndex={0}
        aria-label="Files"
        aria-activedescendant={items.some((item) => item.index === index) ? `${id}-${index}` : undefined}
        onKeyDown={onKeyDown}
        onClick={onClick}
      >
        <div role="none" style={{ height: list.getTotalSize() }}>
          {items.map(({ index: at, start }) => {
            const { path, name, depth, expanded, position, siblings } = rows[at] as TreeRow;
            const Chevron = expanded ? ChevronDown : ChevronRight;
            return (
              // biome-ignore lint/a11y/useFocusableInteractive: the tree keeps the focus, since rows leave the page.
              <div
                key={path}
                id={`${id}-${at}`}
                role="treeitem"
                data-row={at}
                title={path}
                aria-level={depth + 1}
                aria-posinset={position}
                aria-setsize={siblings}
                aria-expanded={expanded}
                aria-selected={at === index}
                style={{ top: start, height: ROW_PIXELS, paddingLeft: 6 + 12 * depth }}
              >
                <Chevron visibility={expanded === undefined ? 'hidden' : undefined} />
                <span className="truncate">{name}</span>
              </div>
            );
          })}
        </div>
      </div>
      {error && (
        <p role="alert" data-tone="failure">
          {error}
        </p>
      )}
    </div>
  );
}
