// The two forms of navigation that take less room than the sidebar.

import { PanelLeftOpen } from 'lucide-react';
import { briefLabel } from '../../../client/names.ts';
import type { Pane } from '../../../protocol/pane.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { afterClick } from '../app/after-click.ts';
import { useCurrentWorkspace, useHost, useHostSession, usePanes, useTask, useUi } from '../app/context.ts';
import { EachHost } from '../app/OnHost.tsx';
import { sortedWorkspaces } from '../app/selectors.ts';
import { AssistantList, WithAssistants } from '../assistants/index.tsx';
import { HostHeading } from '../hosts/HostHeading.tsx';
import { HostTag } from '../hosts/index.tsx';
import { useStale } from '../hosts/state.ts';
import { openPaneMenu } from '../pane/PaneActions.tsx';
import { StatusMark } from '../pane/PaneLabel.tsx';
import { markedStatus, taskStateFor } from '../pane/status.ts';
import { SettingsButton } from '../settings/index.tsx';
import { SidebarTasks } from '../tasks/SidebarTasks.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { Badges } from './Badges.tsx';
import { arrowsAmongRows, OpenWorkspaceButton } from './Sidebar.tsx';

function ExpandButton() {
  const hostSession = useHostSession();
  return (
    <IconButton
      data-changes
      icon={PanelLeftOpen}
      label="Show the sidebar"
      onClick={() => hostSession.setSetting(['appearance', 'navigation'], 'sidebar')}
    />
  );
}

function RailItems() {
  const { host } = useHostSession();
  const workspaces = useHost(({ state }) => state.workspaces);
  const current = useCurrentWorkspace();
  return (
    <>
      <HostHeading name={host} rail />
      {sortedWorkspaces(workspaces).map((workspace) => (
        <RailItem key={workspace.id} workspace={workspace} current={workspace === current} />
      ))}
      <WithAssistants>
        <AssistantList form="rail" />
      </WithAssistants>
    </>
  );
}

export function Rail() {
  return (
    <nav className="navigation rail" aria-label="Workspaces" onKeyDown={arrowsAmongRows}>
      <div className="header">
        <ExpandButton />
      </div>
      <ul className="workspaces">
        <EachHost>
          <RailItems />
        </EachHost>
      </ul>
      <div className="navigation-foot">
        <OpenWorkspaceButton />
        <SettingsButton />
      </div>
    </nav>
  );
}

export function initials(name: string): string {
  const words = name.match(/[\p{L}\p{N}]+/gu) ?? [name];
  return (words.length > 1 ? words.map(([first]) => first) : [...words.join('')]).slice(0, 2).join('');
}

function RailPane({ pane, current }: { pane: Pane; current: boolean }) {
  const hostSession = useHostSession();
  const stale = useStale();
  const taskState = taskStateFor(pane, useTask(pane.task?.id));
  const label = [briefLabel(pane), taskState?.word ?? markedStatus(pane)?.label, stale && 'stale']
    .filter(Boolean)
    .join(': ');
  return (
    <button
      type="button"
      className="row rail-pane"
      aria-label={label}
      title={label}
      aria-current={current}
      onClick={afterClick(() => hostSession.reveal(pane))}
      onContextMenu={(event) => openPaneMenu(event, hostSession, pane)}
    >
      <StatusMark pane={pane} taskState={taskState} />
    </button>
  );
}

function RailItem({ workspace, current }: { workspace: Workspace; current: boolean }) {
  const { id, name } = workspace;
  const hostSession = useHostSession();
  const active = useUi(({ activePanes }) => activePanes[id]);
  const stale = useStale();
  const title = hostSession.host ? `${name} on ${hostSession.host}` : name;
  return (
    <li data-stale={stale}>
      <button
        type="button"
        className="row rail-workspace"
        title={title}
        aria-current={current}
        onClick={afterClick(() => hostSession.showWorkspace(id))}
      >
        <span aria-hidden>{initials(name)}</span>
        <span className="unseen">{title}</span>
      </button>
      {usePanes(id).map((pane) => (
        <RailPane key={pane.id} pane={pane} current={current && pane.id === active} />
      ))}
      <SidebarTasks workspace={workspace} rail />
    </li>
  );
}

function Tabs() {
  const hostSession = useHostSession();
  const workspaces = useHost(({ state }) => state.workspaces);
  const current = useCurrentWorkspace();
  const stale = useStale();
  return (
    <>
      {sortedWorkspaces(workspaces).map((workspace) => (
        <li key={workspace.id} data-stale={stale}>
          <button
            type="button"
            className="row workspace-row"
            title={workspace.path}
            aria-current={workspace.id === current?.id}
            onClick={afterClick(() => hostSession.showWorkspace(workspace.id))}
          >
            <span className="truncate">{workspace.name}</span>
            <HostTag />
            <Badges workspace={workspace} />
          </button>
        </li>
      ))}
      <WithAssistants>
        <AssistantList form="tabs" />
      </WithAssistants>
    </>
  );
}

export function WorkspaceTabs() {
  return (
    <nav className="navigation workspace-tabs" aria-label="Workspaces">
      <ExpandButton />
      <ul>
        <EachHost>
          <Tabs />
        </EachHost>
      </ul>
      <OpenWorkspaceButton />
      <SettingsButton />
    </nav>
  );
}
