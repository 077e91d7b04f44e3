import { useVirtualizer } from '@tanstack/react-virtual';
import { type ComponentType, useCallback, useRef } from 'react';
import type { Task } from '../../../../protocol/task.ts';
import { useHostSession } from '../../app/context.ts';
import { arrowsAmong } from '../../ui/arrows.ts';
import { openTaskMenu } from '../actions.ts';

const arrowsAmongTasks = arrowsAmong('.task-open');

interface Props {
  label: string;
  tasks: Task[];
  /** Of each item, in pixels. */
  height: number;
  Item: ComponentType<{ task: Task }>;
}

/** Only the tasks in view are in the page. */
export function TaskList({ label, tasks, height, Item }: Props) {
  const hostSession = useHostSession();
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: tasks.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => tasks[index]?.id ?? index, [tasks]),
    estimateSize: () => height,
    overscan: 4,
  });
  return (
    <div ref={scroller} className="task-list">
      <ul aria-label={label} style={{ height: virtual.getTotalSize() }} onKeyDown={arrowsAmongTasks}>
        {virtual.getVirtualItems().map(({ index, start }) => {
          const task = tasks[index] as Task;
          return (
            <li
              key={task.id}
              style={{ top: start, height }}
              aria-posinset={index + 1}
              aria-setsize={tasks.length}
              onContextMenu={(event) => openTaskMenu(event, hostSession, task)}
            >
              <Item task={task} />
            </li>
          );
        })}
      </ul>
    </div>
  );
}
