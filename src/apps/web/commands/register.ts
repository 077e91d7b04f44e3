import { Bot, Folder, SquareTerminal } from 'lucide-react';
import { briefLabel, handleOf, namesOf, taskNote } from '../../../client/names.ts';
import type { Pane } from '../../../protocol/pane.ts';
import type { HostSession } from '../app/host-session.ts';
import { panesOf, sortedWorkspaces } from '../app/selectors.ts';
import { registerGroupCommands } from '../groups/index.tsx';
import { registerHostCommands } from '../hosts/index.tsx';
import { launchableAgents, launchers } from '../pane/Launch.tsx';
import { isAgent, markedStatus, programName } from '../pane/status.ts';
import { registerRestoreCommands } from '../restore/index.tsx';
import { registerReviewCommands } from '../review/index.tsx';
import { registerSettingsCommands } from '../settings/index.tsx';
import { registerSidePanelCommands } from '../side-panel/index.tsx';
import { registerTaskCommands } from '../tasks/index.tsx';
import { matching } from './matching.ts';
import { PANE_COMMANDS, type PaneCommand } from './pane-commands.ts';
import type { Choice, Command } from './registry.ts';
import { windowCommands } from './window-commands.ts';

const lastEntered = ({ state, sessions }: HostSession) =>
  sessions.lastEntered ? state.panes[sessions.lastEntered] : undefined;

function paneCommands(hostSession: HostSession): Command[] {
  // A view hides the active pane, and the fleet view shows panes of any workspace and host.
  const owner = () =>
    (hostSession.ui.getSnapshot().view === 'fleet' &&
      hostSession.appWindow.hostSessions.find(
        ({ sessions }) => sessions.lastEntered && sessions.find(sessions.lastEntered)?.screen.focused,
      )) ||
    hostSession;
  const target = () =>
    owner().ui.getSnapshot().view || owner() !== hostSession ? lastEntered(owner()) : hostSession.activePane;
  return Object.entries<PaneCommand>(PANE_COMMANDS).map(([id, { run, applies, ...command }]) => ({
    ...command,
    id,
    section: 'Pane',
    yieldsToFields: true,
    get detail() {
      const pane = target();
      return pane && briefLabel(pane);
    },
    available() {
      const pane = target();
      return pane !== undefined && (applies?.(owner(), pane) ?? true);
    },
    run: () => run(owner(), target() as Pane),
  }));
}

const onHost = ({ host }: HostSession, name: string) => (host ? `${name} on ${host}` : name);
const staleness = ({ host, online }: HostSession) => host !== null && !online && 'stale';

const paneChoices = (hostSession: HostSession): Choice[] =>
  sortedWorkspaces(hostSession.state.workspaces).flatMap((workspace) =>
    panesOf(hostSession.state.panes, workspace.id).map((pane) => ({
      id: hostSession.key(pane.id),
      title: briefLabel(pane),
      keywords: namesOf(pane).join(' '),
      icon: isAgent(pane) ? Bot : SquareTerminal,
      detail: [
        onHost(hostSession, workspace.name),
        handleOf(pane),
        taskNote(pane)?.text,
        staleness(hostSession),
        programName(pane, hostSession.ui.getSnapshot().agents),
        markedStatus(pane)?.label,
        pane.title,
      ]
        .filter(Boolean)
        .join(' · '),
      run: () => hostSession.reveal(pane),
    })),
  );

const workspaceChoices = (hostSession: HostSession): Choice[] =>
  sortedWorkspaces(hostSession.state.workspaces).map(({ id, name, path, plainHost }) => ({
    id: hostSession.key(id),
    title: onHost(hostSession, name),
    icon: Folder,
    detail: plainHost ? 'A plain host' : path,
    run() {
      hostSession.showWorkspace(id);
      hostSession.returnToPane();
    },
  }));

function addSources(hostSession: HostSession): void {
  const add = (title: string, readOnly: boolean, choices: () => Choice[]) =>
    hostSession.commands.addSource({
      id: title.toLowerCase(),
      title,
      readOnly,
      search: (query) => matching(choices(), query),
    });
  add('Panes', true, () => hostSession.appWindow.hostSessions.flatMap(paneChoices));
  add('Workspaces', true, () => hostSession.appWindow.hostSessions.flatMap(workspaceChoices));
  add('Launch', false, () =>
    (hostSession.workspace ? launchers(hostSession, launchableAgents(hostSession)) : []).map((launcher) => ({
      ...launcher,
      id: launcher.title,
      title: `Launch ${launcher.title}`,
    })),
  );
}

export function registerCommands(hostSession: HostSession): void {
  if (!hostSession.popout) hostSession.commands.add(...windowCommands(hostSession));
  hostSession.commands.add(...paneCommands(hostSession));
  if (!hostSession.popout) addSources(hostSession);
  registerSidePanelCommands(hostSession);
  if (hostSession.popout) return;
  registerReviewCommands(hostSession);
  registerTaskCommands(hostSession);
  registerGroupCommands(hostSession);
  registerSettingsCommands(hostSession);
  registerRestoreCommands(hostSession);
  registerHostCommands(hostSession);
}
