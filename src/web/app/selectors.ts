import type { Pane } from '../../protocol/pane.ts';
import type { State, Workspace } from '../../protocol/state.ts';

/** Ids are unique only within one host. */
export const qualify = (host: string | null, id: string) => `${host}/${id}`;

// Neither order depends on state, so that a row never moves from under the pointer.
export const sortedWorkspaces = (workspaces: State['workspaces']): Workspace[] =>
  Object.values(workspaces).sort((a, b) => a.name.localeCompare(b.name) || a.path.localeCompare(b.path));

/** Those of its layout. Panes in sandboxes are shown with their tasks. */
export const panesOf = (panes: State['panes'], workspace: string): Pane[] =>
  Object.values(panes)
    .filter((pane) => pane.workspace === workspace && !pane.sandbox)
    .sort((a, b) => a.createdAt.localeCompare(b.createdAt) || a.id.localeCompare(b.id));

export const hasNoPanes = (panes: State['panes'], workspace: string): boolean =>
  !Object.values(panes).some((pane) => pane.workspace === workspace);

export const currentWorkspace = (workspaces: State['workspaces'], chosen: string | null): Workspace | undefined =>
  chosen && Object.hasOwn(workspaces, chosen) ? workspaces[chosen] : sortedWorkspaces(workspaces)[0];

export const currentAssistant = (assistants: State['assistants'], chosen: string | null) =>
  chosen && Object.hasOwn(assistants, chosen) ? assistants[chosen] : undefined;
