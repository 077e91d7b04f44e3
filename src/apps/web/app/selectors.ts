import type { Pane } from '../../../protocol/pane.ts';
import type { State, Workspace } from '../../../protocol/state.ts';

/** Ids are unique only within one host. */
export const qualify = (host: string | null, id: string) => `${host}/${id}`;

// Neither order depends on state, so that a row never moves from under the pointer.
export const sortedWorkspaces = (workspaces: State['workspaces']): Workspace[] =>
  Object.values(workspaces).sort((a, b) => a.name.localeCompare(b.name) || a.path.localeCompare(b.path));

/** Gives the records that have a key. They are grouped once for each state of a collection, however many keys are asked for. */
export function grouping<Item>(keyOf: (item: Item) => string | null | undefined) {
  const groupings = new WeakMap<object, Map<unknown, Item[]>>();
  return (collection: Record<string, Item>, key: string): Item[] => {
    let groups = groupings.get(collection);
    if (!groups) {
      groups = new Map();
      for (const item of Object.values(collection))
        if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
      groupings.set(collection, groups);
    }
    return groups.get(key) ?? [];
  };
}

export const allPanesOf = grouping<Pane>(({ workspace }) => workspace);

/** Those of its layout, oldest first, with those of one task together. Panes in sandboxes are shown with their tasks. */
export function panesOf(panes: State['panes'], workspace: string): Pane[] {
  const byAge = allPanesOf(panes, workspace)
    .filter((pane) => !pane.sandbox)
    .sort((a, b) => a.createdAt.localeCompare(b.createdAt) || a.id.localeCompare(b.id));
  const byWork = new Map<string, Pane[]>();
  for (const pane of byAge) {
    const work = pane.task?.id ?? pane.id;
    if (!byWork.get(work)?.push(pane)) byWork.set(work, [pane]);
  }
  return [...byWork.values()].flat();
}

export const hasNoPanes = (panes: State['panes'], workspace: string): boolean =>
  allPanesOf(panes, workspace).length === 0;

export const currentWorkspace = (workspaces: State['workspaces'], chosen: string | null): Workspace | undefined =>
  chosen && Object.hasOwn(workspaces, chosen) ? workspaces[chosen] : sortedWorkspaces(workspaces)[0];

export const currentAssistant = (assistants: State['assistants'], chosen: string | null) =>
  chosen && Object.hasOwn(assistants, chosen) ? assistants[chosen] : undefined;
