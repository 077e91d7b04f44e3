import { type KeyboardEvent, useMemo, useState } from 'react';
import { TASK_STATUSES, type Task, type TaskStatus } from '../../../../protocol/task.ts';
import { useDevice } from '../../app/context.ts';
import { TaskMark } from '../marks.tsx';
import { Tabs } from '../Tabs.tsx';
import { STATUS_NAMES } from '../words.ts';
import { Card } from './items.tsx';
import { columnsOf } from './sorting.ts';
import { TaskList } from './TaskList.tsx';

const CARD_HEIGHT = 112;

/** A phone opens on the first of these that has a task. */
const BY_URGENCY: TaskStatus[] = ['review', 'held', 'failed', 'running', 'queued', 'done'];

/** Left and right go to the nearest card of the next column that has any. */
function arrowsAcross({ key, target, currentTarget }: KeyboardEvent): void {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!step) return;
  const from = target as HTMLElement;
  const lists = [...currentTarget.querySelectorAll('ul:has(li)')];
  const next = lists[lists.findIndex((list) => list.contains(from)) + step];
  const distance = (card: Element) => Math.abs(card.getBoundingClientRect().top - from.getBoundingClientRect().top);
  [...(next?.querySelectorAll<HTMLElement>('.task-open') ?? [])].sort((a, b) => distance(a) - distance(b))[0]?.focus();
}

export function Columns({ tasks }: { tasks: Task[] }) {
  const phone = useDevice(({ phone }) => phone);
  const columns = useMemo(() => columnsOf(tasks), [tasks]);
  const [chosen, choose] = useState(() => BY_URGENCY.find((status) => columns[status].length > 0) ?? 'queued');
  const headingOf = (status: TaskStatus) => (
    <>
      <TaskMark status={status} />
      {STATUS_NAMES[status]} <small>{columns[status].length.toLocaleString('en')}</small>
    </>
  );
  return (
    <>
      {phone && (
        <Tabs<TaskStatus>
          label="Status"
          value={chosen}
          options={TASK_STATUSES.map((status) => [status, headingOf(status)])}
          onChange={choose}
        />
      )}
      {/* biome-ignore lint/a11y/noStaticElementInteractions: its keys move among the buttons in it. */}
      <div className="task-columns" onKeyDown={arrowsAcross}>
        {(phone ? [chosen] : TASK_STATUSES).map((status) => (
          <div key={status} className="task-column">
            {!phone && <h2>{headingOf(status)}</h2>}
            <TaskList label={STATUS_NAMES[status]} tasks={columns[status]} height={CARD_HEIGHT} Item={Card} />
          </div>
        ))}
      </div>
    </>
  );
}
