import { Bot, Folder, SquareTerminal } from 'lucide-react';
import type { Pane } from '../../protocol/pane.ts';
import { panesOf, sortedWorkspaces } from '../app/selectors.ts';
import type { Workbench } from '../app/workbench.ts';
import { registerBesideCommands } from '../beside/index.tsx';
import { registerTaskCommands } from '../board/index.tsx';
import { registerGroupCommands } from '../coordination/index.tsx';
import { launchers } from '../pane/Launch.tsx';
import { isAgent, programOf, statusOf } from '../pane/status.ts';
import { registerRestoreCommands } from '../restore/index.tsx';
import { registerReviewCommands } from '../review/index.tsx';
import { registerSettingsCommands } from '../settings/index.tsx';
import { matching } from './matching.ts';
import { PANE_COMMANDS, type PaneCommand } from './pane-commands.ts';
import type { Choice, Command } from './registry.ts';
import { windowCommands } from './window-commands.ts';

function paneCommands(workbench: Workbench): Command[] {
  // A view hides the active pane, and the fleet view shows panes of any workspace.
  const target = () =>
    workbench.ui.getSnapshot().view
      ? workbench.state.panes[workbench.sessions.lastEntered ?? '']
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
      return pane !== undefined && (applies?.(workbench, pane) ?? true);
    },
    run: () => run(workbench, target() as Pane),
  }));
}

function addSources(workbench: Workbench): void {
  const add = (title: string, choices: () => Choice[]) =>
    workbench.commands.addSource({ id: title.toLowerCase(), title, search: (query) => matching(choices(), query) });
  const agents = () => workbench.ui.getSnapshot().agents;
  const workspaces = () => sortedWorkspaces(workbench.state.workspaces);

  add('Panes', () =>
    workspaces().flatMap((workspace) =>
      panesOf(workbench.state.panes, workspace.id).map((pane) => ({
        id: pane.id,
        title: pane.name,
        icon: isAgent(pane) ? Bot : SquareTerminal,
        detail: [workspace.name, programOf(pane, agents()), statusOf(pane)?.label, pane.title]
          .filter(Boolean)
          .join(' · '),
        run: () => workbench.reveal(pane),
      })),
    ),
  );
  add('Workspaces', () =>
    workspaces().map(({ id, name, path }) => ({
      id,
      title: name,
      icon: Folder,
      detail: path,
      run() {
        workbench.showWorkspace(id);
        workbench.returnToPane();
      },
    })),
  );
  add('Launch', () =>
    (workbench.workspace ? launchers(workbench, agents()) : []).map((launcher) => ({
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
}
