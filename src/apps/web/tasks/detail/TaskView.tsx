import { ChevronLeft, Ellipsis, Kanban, PanelLeft, SquareTerminal } from 'lucide-react';
import { useState } from 'react';
import type { Task, TaskStatus } from '../../../../protocol/task.ts';
import { subjectOf } from '../../../../protocol/task.ts';
import { useDevice, useHostSession, usePane } from '../../app/context.ts';
import { useSource } from '../../app/store.ts';
import { FramedPane } from '../../pane/FramedPane.tsx';
import { Changes } from '../../review/changes/Changes.tsx';
import { ShortButton } from '../../review/elements.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Menu } from '../../ui/Menu.tsx';
import { menuLabel, taskActions, taskMenu } from '../actions.ts';
import { IsolationWarning, TaskMark } from '../marks.tsx';
import { showing, showTask, type TaskTab } from '../state.ts';
import { Tabs } from '../Tabs.tsx';
import { hasChanges, STATUS_NAMES } from '../words.ts';
import { Summary } from './Summary.tsx';
import './detail.css';

const TABS: [TaskTab, string][] = [
  ['summary', 'Summary'],
  ['pane', 'Pane'],
  ['changes', 'Changes'],
];

const WHY_NO_PANE: Record<TaskStatus, string> = {
  queued: 'It starts when there is a free place.',
  running: 'Its sandbox is starting.',
  held: 'It is stopped for as long as it is taken over.',
  review: 'Its pane has been closed. A reply starts another.',
  done: 'It has been merged.',
  failed: 'Retry, or a reply, starts it again.',
};

export function TaskView({ task }: { task: Task }) {
  const { status, commits, uncommitted } = task;
  const hostSession = useHostSession();
  const phone = useDevice(({ phone }) => phone);
  const pane = usePane(task.pane ?? undefined);
  // Chosen once: a task that moves on must not take its pane from under the user's keys.
  const [first] = useState<TaskTab>(status !== 'running' && hasChanges(task) ? 'changes' : 'pane');
  const [summarized, setSummarized] = useState(true);
  const wanted = useSource(showing, ({ tab }) => tab) ?? (phone ? 'summary' : first);
  const tab = wanted === 'summary' && !phone ? first : wanted;
  const { takeOver, terminal, retry, merge } = taskActions(hostSession, task);
  const buttons = [takeOver || terminal, retry, status === 'review' && merge].filter((item) => item !== false);

  return (
    <>
      <div className="review-bar">
        <IconButton icon={phone ? Kanban : ChevronLeft} label="All tasks" onClick={() => showTask(hostSession, null)} />
        <h2 className="truncate" title={task.title}>
          {task.title}
        </h2>
        <span className="pill" role="status">
          <TaskMark status={status} />
          {STATUS_NAMES[status]}
        </span>
        <span className="review-gap" />
        {buttons.map(({ title, icon, run }) => (
          <ShortButton data-changes key={title} icon={icon} title={title} onClick={run} />
        ))}
        <Menu icon={Ellipsis} label={menuLabel(task)} sections={() => taskMenu(hostSession, task)} />
      </div>
      {!task.attended && <IsolationWarning kind={task.sandbox} />}
      <div className="task-body">
        {!phone && summarized && <Summary task={task} />}
        <div className="task-work">
          <div className="task-work-bar">
            {!phone && (
              <IconButton
                icon={PanelLeft}
                label={summarized ? 'Hide the summary' : 'Show the summary'}
                onClick={() => setSummarized(!summarized)}
              />
            )}
            <Tabs
              label="Show"
              value={tab}
              options={phone ? TABS : TABS.slice(1)}
              onChange={(tab) => showing.update({ tab })}
            />
          </div>
          {tab === 'summary' && <Summary task={task} />}
          {tab === 'pane' &&
            (pane ? (
              <FramedPane pane={pane} />
            ) : (
              <EmptyState icon={SquareTerminal} title="Nothing is running">
                <p>{WHY_NO_PANE[status]}</p>
              </EmptyState>
            ))}
          {tab === 'changes' && status === 'running' && task.checkout === 'clone' && (
            <p className="problem">This is what was last saved. Newer work shows when the task stops.</p>
          )}
          {tab === 'changes' && (
            <Changes
              subject={subjectOf(task)}
              readOnly
              revision={Date.parse(task.statusSince) + commits + (uncommitted?.count ?? 0)}
              scope={commits === 0 && uncommitted ? 'uncommitted' : 'base'}
              base={task.base}
            />
          )}
        </div>
      </div>
    </>
  );
}
