// One host's work, as the list has it: by workspace, with the panes that are shown together as one entry.

import { basename } from 'node:path';
import { needsAttention } from '../../protocol/inbox.ts';
import type { Pane } from '../../protocol/pane.ts';
import type { State } from '../../protocol/state.ts';
import type { Task } from '../../protocol/task.ts';
import { keeping, leavesOf, stack, type Tree } from './layout/splits.ts';

/** A task, or a pane outside any task with those that were split from it. */
export interface Entry {
  /** That of the task, or else of the first pane. */
  id: string;
  task: Task | undefined;
  /** The task's agent, or the first pane. */
  pane: Pane | undefined;
  others: Pane[];
  tree: Tree;
  workspace: string | undefined;
}

export interface Section {
  /** Undefined for assistants, and for tasks whose workspace has been closed. */
  workspace: string | undefined;
  name: string;
  entries: Entry[];
}

export interface Listing {
  sections: Section[];
  /** By the id of every task and pane. */
  entries: Map<string, Entry>;
  /** The ids of the tasks and panes that have something in the inbox. */
  waiting: Set<string>;
}

/** A terminal that showed its own pane would repaint for ever. */
export const isShowable = ({ id }: Pane): boolean => id !== process.env.PADDOCK_PANE;

const byAge = (a: { createdAt: string }, b: { createdAt: string }) => (a.createdAt < b.createdAt ? -1 : 1);

/** Panes that no split was made for go down the right side. */
function withRest(tree: Tree, rest: string[]): Tree {
  const second = stack(rest.map((leaf) => ({ leaf, rows: 1 })));
  return second === undefined ? tree : { direction: 'right', share: 0.6, first: tree, second };
}

function taskEntry(
  task: Task,
  panes: Pane[],
  saved: Map<string, Tree>,
  jobs: Set<string | null>,
): Omit<Entry, 'workspace'> {
  const pane = panes.find(({ id }) => id === task.pane);
  const others = panes.filter((other) => other !== pane);
  // A check comes and goes at every turn, and must not resize the agent. It shows when it is selected.
  const beside = others
    .map(({ id }) => id)
    .filter((id) => !jobs.has(id) && id !== task.check.pane && id !== task.setup.pane);
  const [first = task.id, ...more] = pane || beside.length === 0 ? [task.id, ...beside] : beside;
  const leaves = [first, ...more];
  const known = leaves.map((leaf) => saved.get(leaf)).find(Boolean) ?? first;
  const tree = keeping(known, (leaf) => leaves.includes(leaf)) ?? first;
  const placed = leavesOf(tree);
  return {
    id: task.id,
    task,
    pane,
    others,
    tree: withRest(
      tree,
      leaves.filter((leaf) => !placed.includes(leaf)),
    ),
  };
}

function paneEntries(loose: Pane[], saved: Map<string, Tree>): Entry[] {
  const unplaced = new Map(loose.map((pane) => [pane.id, pane]));
  return loose.flatMap((oldest) => {
    if (!unplaced.has(oldest.id)) return [];
    const tree = keeping(saved.get(oldest.id) ?? oldest.id, (leaf) => unplaced.has(leaf)) ?? oldest.id;
    const [pane = oldest, ...others] = leavesOf(tree).flatMap((leaf) => unplaced.get(leaf) ?? []);
    for (const { id } of [pane, ...others]) unplaced.delete(id);
    return { id: pane.id, task: undefined, pane, others, tree, workspace: pane.workspace ?? undefined };
  });
}

export function listingOf(state: State, splits: Tree[]): Listing {
  const saved = new Map(splits.flatMap((tree) => leavesOf(tree).map((leaf) => [leaf, tree])));
  const jobs = new Set(Object.values(state.landings).map(({ pane }) => pane));
  const byTask = new Map<string | undefined, Pane[]>();
  for (const pane of Object.values(state.panes).filter(isShowable).sort(byAge)) {
    const task = pane.task && state.tasks[pane.task.id]?.id;
    const known = byTask.get(task ?? undefined) ?? [];
    known.push(pane);
    byTask.set(task ?? undefined, known);
  }

  const sections = new Map<string, Section>();
  for (const { id, name, path } of Object.values(state.workspaces))
    sections.set(path, { workspace: id, name, entries: [] });
  const sectionAt = (path: string, name: string) => {
    const section = sections.get(path) ?? { workspace: undefined, name, entries: [] };
    sections.set(path, section);
    return section;
  };
  for (const entry of paneEntries(byTask.get(undefined) ?? [], saved))
    sectionAt((entry.workspace && state.workspaces[entry.workspace]?.path) || '', 'Assistants').entries.push(entry);
  const tasks = Object.values(state.tasks).sort(
    (a, b) => Number(a.status === 'done') - Number(b.status === 'done') || byAge(a, b),
  );
  for (const task of tasks) {
    const { entries, workspace } = sectionAt(task.project, basename(task.project));
    entries.push({ ...taskEntry(task, byTask.get(task.id) ?? [], saved, jobs), workspace });
  }

  const entries = new Map<string, Entry>();
  for (const entry of [...sections.values()].flatMap((section) => section.entries))
    for (const { id } of [entry, entry.pane ?? entry, ...entry.others]) entries.set(id, entry);
  const items = Object.values(state.inbox).filter(needsAttention);
  return {
    sections: [...sections.values()].sort(
      (a, b) => Number(!a.workspace) - Number(!b.workspace) || a.name.localeCompare(b.name),
    ),
    entries,
    waiting: new Set(items.flatMap(({ task, pane }) => task?.id ?? pane ?? [])),
  };
}

/** What stands for a pane in its entry's tree. */
export const leafOf = (entry: Entry, id: string): string => (id === entry.pane?.id ? entry.id : id);

export const paneAt = (entry: Entry, leaf: string): Pane | undefined =>
  leaf === entry.id ? entry.pane : entry.others.find(({ id }) => id === leaf);
