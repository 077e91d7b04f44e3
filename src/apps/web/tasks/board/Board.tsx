import { GitMerge, ListTodo, SearchX, Trash2 } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import { useAllHosts, useCurrentWorkspace, useHost, useHostSession, useUi } from '../../app/context.ts';
import { EachHost } from '../../app/OnHost.tsx';
import { Store, useList, useSource } from '../../app/store.ts';
import { VERBATIM } from '../../dialogs/form-controls.tsx';
import { Clashes } from '../../review/Standing.tsx';
import { openDialog } from '../../review/state.ts';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Select } from '../../ui/Select.tsx';
import { absence, endAbsence } from '../absence.ts';
import { SandboxedPanes } from '../SandboxedPanes.tsx';
import { Tabs } from '../Tabs.tsx';
import { workspaceName } from '../words.ts';
import { Columns } from './Columns.tsx';
import { MergeReady } from './MergeReady.tsx';
import { OtherCheckouts } from './OtherCheckouts.tsx';
import { Report } from './Report.tsx';
import { columnsOf, type Filter, filtered, type HostTask, isAgentWithoutTask, isTask, placeKey } from './work.ts';
import './board.css';

/** It outlasts a visit to a task. */
const filter = new Store<Filter>({ place: '', text: '' });

/** The report, if that is asked for, or if anything has happened during an absence. */
function useTab(tasks: HostTask[]) {
  const { ui } = useHostSession();
  const wanted = useUi(({ tab }) => tab);
  const since = useSource(absence, ({ since }) => since);
  const hasNews = since !== null && tasks.some(({ statusSince }) => statusSince > since);
  const tab = wanted === 'report' || (hasNews && wanted === null) ? 'report' : 'tasks';
  // Leaving the report is having read it.
  useEffect(() => (tab === 'report' ? endAbsence : undefined), [tab]);
  return { tab, since, choose: (tab: string) => ui.update({ tab }) };
}

export function Board() {
  const hostSession = useHostSession();
  const tasks = useAllHosts('tasks');
  const agents = useList(hostSession.appWindow.fleet, ({ panes }) => panes.filter(isAgentWithoutTask));
  // A task's stage also follows from its agent's state.
  const panes = useSource(hostSession.appWindow.fleet, ({ panes }) => panes);
  const workspaces = useAllHosts('workspaces').filter(({ plainHost }) => !plainHost);
  const current = useCurrentWorkspace();
  const { text, place: wanted } = useSource(filter, (state) => state);
  const chosen = workspaces.find(({ source, path }) => placeKey(source.host, path) === wanted);
  const place = chosen ? wanted : '';
  const workspace = current?.plainHost ? undefined : current;
  // biome-ignore lint/correctness/useExhaustiveDependencies: see `panes`.
  const columns = useMemo(
    () => columnsOf(filtered([...tasks, ...agents], { place, text })),
    [tasks, agents, panes, place, text],
  );
  const ready = columns.ready.filter(isTask).filter(({ stale, source }) => !stale && !source.observing);
  const [merging, setMerging] = useState<HostTask[]>();
  const { tab, since, choose } = useTab(tasks);
  const places = workspaces
    .map(({ source: { host }, path, name }) => [placeKey(host, path), workspaceName(name, host)] as const)
    .sort(([, one], [, other]) => one.localeCompare(other));
  // The checkouts under the board, and its trash, are those of the workspace in front.
  const choosePlace = (place: string) => {
    filter.update({ place });
    const next = workspaces.find(({ source, path }) => placeKey(source.host, path) === place);
    next?.source.showWorkspace(next.id);
    next?.source.showView('board', { tab });
  };
  return (
    <>
      <div className="review-bar board-bar">
        <Tabs
          label="Show"
          value={tab}
          options={[
            ['tasks', 'Tasks'],
            ['report', 'Report'],
          ]}
          onChange={choose}
        />
        <span className="review-gap" />
        {tab === 'tasks' && (
          <div className="board-filter">
            <input
              type="search"
              className="text-box"
              aria-label="Filter tasks"
              placeholder="Filter"
              value={text}
              onChange={({ target }) => filter.update({ text: target.value })}
              {...VERBATIM}
            />
            {places.length > 1 && (
              <Select
                label="Workspace"
                value={place}
                options={{ '': 'All workspaces', ...Object.fromEntries(places) }}
                onChange={choosePlace}
              />
            )}
          </div>
        )}
        <button
          data-changes
          type="button"
          className="button"
          disabled={ready.length === 0}
          onClick={() => setMerging(ready)}
        >
          <GitMerge />
          Merge all ready
        </button>
        {workspace && (
          <IconButton
            data-changes
            icon={Trash2}
            label="Trash"
            onClick={() => openDialog({ type: 'trash', directory: workspace.path })}
          />
        )}
      </div>
      {tab === 'report' ? (
        <Report absentSince={since} />
      ) : (
        <>
          <EachHost>
            <Warnings />
          </EachHost>
          {tasks.length + agents.length === 0 ? (
            <NoTasks />
          ) : Object.values(columns).every(({ length }) => length === 0) ? (
            <EmptyState icon={SearchX} title="No task matches">
              <p>The filter looks at titles, branches, agents and ids.</p>
            </EmptyState>
          ) : (
            <Columns columns={columns} />
          )}
          <div className="board-foot">
            {workspace && <OtherCheckouts key={workspace.id} workspace={workspace} />}
            <EachHost>
              <Terminals />
            </EachHost>
          </div>
        </>
      )}
      {merging && (
        <MergeReady tasks={merging} onClose={() => setMerging(undefined)} onQueued={() => choose('merging')} />
      )}
    </>
  );
}

function NoTasks() {
  const hostSession = useHostSession();
  return (
    <EmptyState icon={ListTodo} title="No tasks yet">
      <p>A task is work on a branch of its own. It moves across this board from its prompt until it is merged.</p>
      <button
        data-changes
        type="button"
        className="button primary"
        onClick={() => hostSession.openDialog({ type: 'new' })}
      >
        Start from a prompt
      </button>
    </EmptyState>
  );
}

function Warnings() {
  const { host } = useHostSession();
  const repositories = useHost(({ state }) => state.repositories);
  const paused = useHost(({ state }) => state.settings.user?.tasks.limit === 0);
  return (
    <>
      {paused && <p className="problem">No task starts{host && ` on ${host}`} while the limit in Settings is 0.</p>}
      {Object.values(repositories).map((repository) => (
        <Clashes key={repository.id} repository={repository} />
      ))}
    </>
  );
}

function Terminals() {
  const panes = Object.values(useHost(({ state }) => state.panes));
  return (
    <SandboxedPanes title="Terminals" panes={panes.filter(({ sandbox }) => sandbox && sandbox.role !== 'agent')} />
  );
}
