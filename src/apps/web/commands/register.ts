import { Bot, Folder, SquareTerminal } from 'lucide-react';
import type { Pane } from '../../../protocol/pane.ts';
import { panesOf, sortedWorkspaces } from '../app/selectors.ts';
import type { Workbench } from '../app/workbench.ts';
import { registerGroupCommands } from '../groups/index.tsx';
import { registerHostCommands } from '../hosts/index.tsx';
import { launchableAgents, launchers } from '../pane/Launch.tsx';
import { isAgent, markedStatus, programName } from '../pane/status.ts';
import { registerRestoreCommands } from '../restore/index.tsx';
import { registerReviewCommands } from '../review/index.tsx';
import { registerSettingsCommands } from '../settings/index.tsx';
import { registerBesideCommands } from '../side-panel/index.tsx';
import { registerTaskCommands } from '../tasks/index.tsx';
import { matching } from './matching.ts';
import { PANE_COMMANDS, type PaneCommand } from './pane-commands.ts';
import type { Choice, Command } from './registry.ts';
import { windowCommands } from './window-commands.ts';

function paneCommands(workbench: Workbench): Command[] {
  // A view hides the active pane, and the fleet view shows panes of any workspace and host.
  const owner = () =>
    (workbench.ui.getSnapshot().view === 'fleet' &&
      workbench.desk.workbenches.find(({ sessions }) => sessions.find(sessions.lastEntered ?? '')?.screen.focused)) ||
    workbench;
  const target = () =>
    owner().ui.getSnapshot().view || owner() !== workbench
      ? owner().state.panes[owner().sessions.lastEntered ?? '']
      : workbench.activePane;
  return Object.entries<PaneCommand>(PANE_COMMANDS).map(([id, { run, applies, ...command }]) => ({
    ...command,
    id,
    section: 'Pane',
    yieldsToFields: true,
    get detail() {
      return target()?.name;
    },
    available() {
      const pane = target();
      return pane !== undefined && (applies?.(owner(), pane) ?? true);
    },
    run: () => run(owner(), target() as Pane),
  }));
}

const onHost = ({ host }: Workbench, name: string) => (host ? `${name} on ${host}` : name);
const staleness = ({ host, online }: Workbench) => host !== null && !online && 'stale';

const paneChoices = (workbench: Workbench): Choice[] =>
  sortedWorkspaces(workbench.state.workspaces).flatMap((workspace) =>
    panesOf(workbench.state.panes, workspace.id).map((pane) => ({
      id: workbench.key(pane.id),
      title: pane.name,
      icon: isAgent(pane) ? Bot : SquareTerminal,
      detail: [
        onHost(workbench, workspace.name),
        staleness(workbench),
        programName(pane, workbench.ui.getSnapshot().agents),
        markedStatus(pane)?.label,
        pane.title,
      ]
        .filter(Boolean)
        .join(' · '),
      run: () => workbench.reveal(pane),
    })),
  );

const workspaceChoices = (workbench: Workbench): Choice[] =>
  sortedWorkspaces(workbench.state.workspaces).map(({ id, name, path, plainHost }) => ({
    id: workbench.key(id),
    title: onHost(workbench, name),
    icon: Folder,
    detail: plainHost ? 'A plain host' : path,
    run() {
      workbench.showWorkspace(id);
      workbench.returnToPane();
    },
  }));

function addSources(workbench: Workbench): void {
  const add = (title: string, looks: boolean, choices: () => Choice[]) =>
    workbench.commands.addSource({
      id: title.toLowerCase(),
      title,
      looks,
      search: (query) => matching(choices(), query),
    });
  add('Panes', true, () => workbench.desk.workbenches.flatMap(paneChoices));
  add('Workspaces', true, () => workbench.desk.workbenches.flatMap(workspaceChoices));
  add('Launch', false, () =>
    (workbench.workspace ? launchers(workbench, launchableAgents(workbench)) : []).map((launcher) => ({
      ...launcher,
      id: launcher.title,
      title: `Launch ${launcher.title}`,
    })),
  );
}

export function registerCommands(workbench: Workbench): void {
  if (!workbench.popout) workbench.commands.add(...windowCommands(workbench));
  workbench.commands.add(...paneCommands(workbench));
  if (workbench.popout) return;
  addSources(workbench);
  registerBesideCommands(workbench);
  registerReviewCommands(workbench);
  registerTaskCommands(workbench);
  registerGroupCommands(workbench);
  registerSettingsCommands(workbench);
  registerRestoreCommands(workbench);
  registerHostCommands(workbench);
}
