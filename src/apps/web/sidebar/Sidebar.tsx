import { CornerDownRight, Fence, FolderPlus, GitBranch, Keyboard, PanelLeftClose, X } from 'lucide-react';
import { memo } from 'react';
import { taskNote } from '../../../client/names.ts';
import type { InboxItem } from '../../../protocol/inbox.ts';
import type { Pane } from '../../../protocol/pane.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { printable } from '../../../protocol/text.ts';
import { afterClick } from '../app/after-click.ts';
import {
  useCurrentWorkspace,
  useHost,
  useHostSession,
  useInFront,
  useObserving,
  usePanes,
  useTask,
  useUi,
} from '../app/context.ts';
import { EachHost } from '../app/OnHost.tsx';
import { grouping, hasNoPanes, sortedWorkspaces } from '../app/selectors.ts';
import { AssistantList, WithAssistants } from '../assistants/index.tsx';
import { GroupRow } from '../groups/index.tsx';
import { HostHeading } from '../hosts/HostHeading.tsx';
import { statusWord, toneOfHost, useHostRecord, useStale } from '../hosts/state.ts';
import { forRow } from '../inbox/arguments.ts';
import { openPaneMenu } from '../pane/PaneActions.tsx';
import { PaneLabel } from '../pane/PaneLabel.tsx';
import { taskStateFor } from '../pane/status.ts';
import { SettingsButton } from '../settings/index.tsx';
import { PaneIsolationMark } from '../tasks/marks.tsx';
import { SidebarTasks } from '../tasks/SidebarTasks.tsx';
import { arrowsAmong } from '../ui/arrows.ts';
import { useGradually } from '../ui/gradually.ts';
import { IconButton } from '../ui/IconButton.tsx';
import { Badges } from './Badges.tsx';

const WORKSPACES_AT_ONCE = 10;

export const arrowsAmongRows = arrowsAmong('.row');

/** It waits for the frame, whose layout it would otherwise force early. */
function scrollIntoView(row: HTMLElement | null): void {
  if (row?.closest('.sidebar')) requestAnimationFrame(() => row.scrollIntoView({ block: 'nearest' }));
}

export function OpenWorkspaceButton() {
  const hostSession = useHostSession();
  if (useObserving()) return null;
  return (
    <IconButton
      icon={FolderPlus}
      label="Open a workspace"
      onClick={() => hostSession.openDialog({ type: 'open-workspace' })}
    />
  );
}

export function Sidebar() {
  const hostSession = useHostSession();
  return (
    <nav className="navigation sidebar" aria-label="Workspaces" onKeyDown={arrowsAmongRows}>
      <div className="header">
        <Fence />
        <strong>Paddock</strong>
        <OpenWorkspaceButton />
        <IconButton
          data-changes
          icon={PanelLeftClose}
          label="Collapse the sidebar"
          onClick={() => hostSession.setSetting(['appearance', 'navigation'], 'rail')}
        />
      </div>
      <WorkspaceList />
      <div className="navigation-foot">
        <SettingsButton />
        <IconButton
          icon={Keyboard}
          label="Keyboard shortcuts"
          onClick={() => hostSession.openDialog({ type: 'shortcuts' })}
        />
      </div>
    </nav>
  );
}

export function WorkspaceList() {
  return (
    <ul className="workspaces">
      <EachHost>
        <HostWorkspaces />
      </EachHost>
    </ul>
  );
}

function HostWorkspaces() {
  const { host } = useHostSession();
  const workspaces = useHost(({ state }) => state.workspaces);
  const current = useCurrentWorkspace();
  const shown = useGradually(sortedWorkspaces(workspaces), WORKSPACES_AT_ONCE);
  return (
    <>
      <HostHeading name={host} />
      {shown.map((workspace) => (
        <WorkspaceItem key={workspace.id} workspace={workspace} current={workspace === current} />
      ))}
      <WithAssistants>
        <AssistantList form="sidebar" />
      </WithAssistants>
    </>
  );
}

const WorkspaceItem = memo(({ workspace, current }: { workspace: Workspace; current: boolean }) => {
  const hostSession = useHostSession();
  const panes = usePanes(workspace.id);
  const empty = useHost(({ state }) => hasNoPanes(state.panes, workspace.id));
  const inFront = useInFront();
  const task = useTask(useUi(({ view, task }) => (view === 'task' ? task : null)));
  // The group's screen has a row of its own.
  const active = useUi(({ view, activePanes }) => (view === 'group' ? undefined : activePanes[workspace.id]));
  const currentPane = task ? inFront && task.pane : current && active;
  const stale = useStale();
  const observing = useObserving();
  const plainHost = useHostRecord(hostSession.host ? null : workspace.plainHost);
  const close = () => hostSession.attempt(() => hostSession.client.api.workspaces.close({ workspace: workspace.id }));
  return (
    <li data-stale={stale}>
      <div className="workspace-heading">
        <button
          type="button"
          className="row workspace-row"
          title={workspace.path}
          aria-current={current}
          onClick={afterClick(() => hostSession.showWorkspace(workspace.id))}
        >
          <span className="truncate">{workspace.name}</span>
          {stale && (
            <span className="host-tag" data-tone="quiet">
              stale
            </span>
          )}
          {plainHost && (
            <span className="host-tag" data-tone={toneOfHost(plainHost)}>
              {plainHost.status === 'online' ? 'plain host' : statusWord(plainHost)}
            </span>
          )}
          <Badges workspace={workspace} />
        </button>
        {empty && !stale && !observing && !workspace.plainHost && (
          <IconButton icon={X} label={`Close ${workspace.name}`} onClick={close} />
        )}
      </div>
      <ul>
        {panes.map((pane) => (
          <PaneRow key={pane.id} pane={pane} current={pane.id === currentPane} />
        ))}
        <SidebarTasks workspace={workspace} />
        <GroupRow workspace={workspace.id} current={current} />
      </ul>
    </li>
  );
});

const noticesOf = grouping<InboxItem>(({ kind, pane }) => (kind === 'notice' ? pane : null));

const PaneRow = memo(({ pane, current }: { pane: Pane; current: boolean }) => {
  const hostSession = useHostSession();
  const note = taskNote(pane);
  const taskState = taskStateFor(pane, useTask(pane.task?.id));
  const notice = useHost(({ state }) => noticesOf(state.inbox, pane.id)[0]?.text);
  const message =
    ((pane.state === 'blocked' || pane.state === 'failed') && pane.message && forRow(pane.message)) || notice;
  return (
    <li>
      <button
        type="button"
        ref={current ? scrollIntoView : undefined}
        className="row pane-row"
        aria-current={current}
        onClick={afterClick(() => hostSession.reveal(pane))}
        onContextMenu={(event) => openPaneMenu(event, hostSession, pane)}
      >
        <PaneLabel pane={pane} taskState={taskState} withoutTask />
        {pane.task && (
          <span className="pane-message pane-task">
            {note?.kind === 'branch' && <GitBranch role="img" aria-label="on" />}
            {note?.kind === 'task' && <CornerDownRight role="img" aria-label="in" />}
            {note && <span className="truncate">{printable(note.text)}</span>}
            <PaneIsolationMark pane={pane} />
          </span>
        )}
        {message && (
          <span className="pane-message truncate" title={message}>
            {message}
          </span>
        )}
      </button>
    </li>
  );
});
