import { ListPlus, ListTodo, SearchX } from 'lucide-react';
import { useMemo } from 'react';
import { useHost, useHostSession } from '../../app/context.ts';
import { Store, useSource } from '../../app/store.ts';
import { VERBATIM } from '../../dialogs/form-controls.tsx';
import { ShortButton } from '../../review/elements.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Select } from '../../ui/Select.tsx';
import { SandboxedPanes } from '../SandboxedPanes.tsx';
import { openTaskDialog } from '../state.ts';
import { Tabs } from '../Tabs.tsx';
import { projectName } from '../words.ts';
import { Columns } from './Columns.tsx';
import { WorkspaceRow } from './items.tsx';
import { type Filter, filtered } from './sorting.ts';
import { TaskList } from './TaskList.tsx';
import './overview.css';

const ROW_HEIGHT = 68;

/** It outlasts a visit to a task. */
const choices = new Store<Filter & { tab: 'board' | 'workspaces' }>({ tab: 'board', project: '', text: '' });

export function TaskOverview() {
  const hostSession = useHostSession();
  const canCreate = useHost(({ state }) => Object.keys(state.workspaces).length > 0);
  const known = useHost(({ state }) => state.tasks);
  const panes = useHost(({ state }) => state.panes);
  const paused = useHost(({ state }) => state.settings.user?.tasks.limit === 0);
  const { tab, text, ...chosen } = useSource(choices, (state) => state);
  const projects = useMemo(() => [...new Set(Object.values(known).map(({ project }) => project))].sort(), [known]);
  const project = projects.length > 1 && projects.includes(chosen.project) ? chosen.project : '';
  const tasks = useMemo(() => filtered(Object.values(known), { project, text }), [known, project, text]);
  const create = () => openTaskDialog(hostSession, { type: 'new' });

  if (projects.length === 0) {
    return (
      <EmptyState icon={ListTodo} title="No tasks yet">
        <p>A task is work that an agent or a command does on a branch of its own, in a worktree or a sandbox.</p>
        {canCreate ? (
          <button data-changes type="button" className="button primary" onClick={create}>
            New task
          </button>
        ) : (
          <p>Open a workspace first.</p>
        )}
      </EmptyState>
    );
  }
  const live = tasks.flatMap(({ status, pane }) => (status === 'running' && pane && panes[pane]) || []).reverse();
  const terminals = Object.values(panes).filter(({ sandbox }) => sandbox && sandbox.role !== 'agent');
  return (
    <>
      <div className="review-bar task-overview-bar">
        <Tabs
          label="Show"
          value={tab}
          options={[
            ['board', 'Board'],
            ['workspaces', 'Workspaces'],
          ]}
          onChange={(tab) => choices.update({ tab })}
        />
        <input
          type="search"
          className="text-box"
          aria-label="Filter tasks"
          placeholder="Filter"
          value={text}
          onChange={({ target }) => choices.update({ text: target.value })}
          {...VERBATIM}
        />
        {projects.length > 1 && (
          <Select
            label="Project"
            value={project}
            options={{ '': 'All projects', ...Object.fromEntries(projects.map((path) => [path, projectName(path)])) }}
            onChange={(project) => choices.update({ project })}
          />
        )}
        <ShortButton data-changes icon={ListPlus} title="New task" disabled={!canCreate} onClick={create} />
      </div>
      {paused && <p className="problem">No task starts while the limit in Settings is 0.</p>}
      {tasks.length === 0 ? (
        <EmptyState icon={SearchX} title="No task matches">
          <p>The filter looks at titles, branches, agents and ids.</p>
        </EmptyState>
      ) : tab === 'board' ? (
        <Columns tasks={tasks} />
      ) : (
        <TaskList label="Task workspaces" tasks={tasks} height={ROW_HEIGHT} Item={WorkspaceRow} />
      )}
      <div className="task-overview-foot">
        <SandboxedPanes title="Live agents" panes={live} />
        <SandboxedPanes title="Terminals" panes={terminals} />
      </div>
    </>
  );
}
