import { ChevronRight, Ellipsis, GitMerge, PanelLeft } from 'lucide-react';
import { type KeyboardEvent, useState } from 'react';
import { stateOfTask } from '../../../../client/tasks.ts';
import { type Task, uncommittedWork } from '../../../../protocol/task.ts';
import { useDevice, useHostSession, usePane, useUi } from '../../app/context.ts';
import { useSource } from '../../app/store.ts';
import { isField } from '../../commands/shortcuts.ts';
import { Actions } from '../../review/Actions.tsx';
import { BackToBoard, ShortButton } from '../../review/elements.tsx';
import { Clashes } from '../../review/Standing.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Menu } from '../../ui/Menu.tsx';
import { menuLabel, taskActions, taskMenu } from '../actions.ts';
import { readyBeside } from '../board/work.ts';
import { StatePill, TaskFacts } from '../marks.tsx';
import { showTask, type TaskTab } from '../state.ts';
import { Tabs } from '../Tabs.tsx';
import { hasChanges } from '../words.ts';
import { Summary } from './Summary.tsx';
import { TaskChanges, useProject, worktreeOf } from './TaskChanges.tsx';
import { AgentTab, CheckTab, PreviewTab } from './tabs.tsx';
import './detail.css';

const TABS: [TaskTab, string][] = [
  ['summary', 'Summary'],
  ['agent', 'Agent'],
  ['changes', 'Changes'],
  ['check', 'Check'],
  ['preview', 'Preview'],
];

export function TaskPage({ task }: { task: Task }) {
  const hostSession = useHostSession();
  const phone = useDevice(({ phone }) => phone);
  const state = stateOfTask(task, usePane(task.pane));
  const worktree = worktreeOf(task, useProject(task.project, [task]));
  // Chosen once: a task that moves on must not take its pane from under the user's keys.
  const [first] = useState<TaskTab>(task.status !== 'running' && hasChanges(task) ? 'changes' : 'agent');
  // Beyond a phone, the summary is beside the tabs.
  const tabs = phone ? TABS : TABS.slice(1);
  const wanted = useUi(({ tab }) => tabs.find(([known]) => known === tab)?.[0]);
  const tab = wanted ?? (phone ? 'summary' : first);
  // A review needs the room for its diff.
  const [summarized, setSummarized] = useState(wanted !== 'changes');
  const hasNext = useSource(hostSession.appWindow.changes, () => readyBeside(hostSession, task, 1) !== undefined);

  const { takeOver, terminal, compare, fix, retry, merge } = taskActions(hostSession, task);
  const hasWork = worktree ? worktree.checkout.ahead > 0 || uncommittedWork(task).length > 0 : task.status === 'review';
  const merges = hasWork && !hostSession.observing && merge;
  const step = (by: 1 | -1) => {
    const next = readyBeside(hostSession, task, by);
    if (next) showTask(next.source, next.id, 'changes');
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const { key, ctrlKey, metaKey, altKey, repeat, target } = event;
    if (ctrlKey || metaKey || altKey || repeat || isField(target) || (target as Element).closest('dialog, .pane'))
      return;
    const command = { m: merges ? merges.run : undefined, N: () => step(1), P: () => step(-1) }[key];
    if (!command) return;
    event.preventDefault();
    command();
  };

  const buttons = (
    <>
      {[takeOver || (task.checkout === 'clone' && terminal), fix || retry, compare]
        .filter((item) => item !== false)
        .map(({ title, icon, run }) => (
          <ShortButton data-changes key={title} icon={icon} title={title} onClick={run} />
        ))}
      {merges && (
        <button type="button" className="button primary" aria-label="Merge" aria-keyshortcuts="m" onClick={merges.run}>
          <GitMerge />
          Merge <kbd data-shows="m" />
        </button>
      )}
    </>
  );
  const menu = { label: menuLabel(task), sections: taskMenu(hostSession, task) };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: its keys repeat the buttons in it.
    <div className="view task-page" tabIndex={-1} onKeyDown={onKeyDown}>
      <div className="review-bar">
        <BackToBoard />
        <h2 className="truncate" title={task.title}>
          {task.title}
        </h2>
        <StatePill state={state} />
        <div className="review-gap">
          <TaskFacts task={task} />
        </div>
        {worktree ? (
          <Actions repository={worktree.repository} checkout={worktree.checkout} taskMenu={menu} committing>
            {buttons}
          </Actions>
        ) : (
          <>
            {buttons}
            <Menu icon={Ellipsis} {...menu} />
          </>
        )}
        {hasNext && (
          <button type="button" className="button quiet" aria-label="Next ready task" onClick={() => step(1)}>
            Next <kbd data-shows="N" />
            <ChevronRight />
          </button>
        )}
      </div>
      {worktree && <Clashes repository={worktree.repository} of={worktree.checkout} />}
      <div className="task-body">
        {!phone && summarized && <Summary task={task} checkout={worktree?.checkout} />}
        <div className="task-work">
          <div className="task-work-bar">
            {!phone && (
              <IconButton
                icon={PanelLeft}
                label={summarized ? 'Hide the summary' : 'Show the summary'}
                onClick={() => setSummarized(!summarized)}
              />
            )}
            <Tabs label="Show" value={tab} options={tabs} onChange={(tab) => hostSession.ui.update({ tab })} />
          </div>
          {tab === 'summary' && <Summary task={task} checkout={worktree?.checkout} />}
          {tab === 'agent' && <AgentTab task={task} />}
          {tab === 'changes' && <TaskChanges task={task} worktree={worktree} />}
          {tab === 'check' && <CheckTab task={task} />}
          {tab === 'preview' && <PreviewTab task={task} />}
        </div>
      </div>
    </div>
  );
}
