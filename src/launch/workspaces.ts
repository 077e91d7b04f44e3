import { existsSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import type { Panes } from '../panes/panes.ts';
import { newId } from '../platform/ids.ts';
import { expandHome } from '../platform/paths.ts';
import { inMainCheckout, projectRoot } from '../platform/project.ts';
import type { Stored, Table } from '../platform/store.ts';
import { PaddockError } from '../protocol/errors.ts';
import type { Feed } from '../protocol/feed.ts';
import type { Workspace } from '../protocol/state.ts';

const RECENT = 20;

/** The project directories that are open on this host. */
export class Workspaces {
  constructor(
    private readonly table: Table<Workspace>,
    private readonly recentPaths: Stored<string[]>,
    private readonly feed: Feed,
    private readonly panes: Panes,
    /** The project of the task whose checkout holds a directory, if one does. */
    private readonly projectOfTaskAt: (directory: string) => string | undefined,
  ) {
    for (const workspace of table.all()) feed.publish('workspaces', workspace.id, workspace);
  }

  get(id: string): Workspace {
    const { workspaces } = this.feed.state;
    const workspace = Object.hasOwn(workspaces, id) && workspaces[id];
    if (!workspace) throw new PaddockError('not-found', 'That workspace has been closed.');
    return workspace;
  }

  /** The workspace of the project that holds a directory. */
  open(typed: string): Workspace {
    const expanded = expandHome(typed);
    if (!isAbsolute(expanded)) throw new PaddockError('invalid', 'Give a full path, starting with / or ~.');
    const root = projectRoot(expanded);
    const path = this.projectOfTaskAt(root) ? this.rootFor(root) : root;
    const recent = this.recent();
    if (recent[0] !== path) this.recentPaths.putOrRetry([...new Set([path, ...recent])].slice(0, RECENT));
    const known = Object.values(this.feed.state.workspaces).find((workspace) => workspace.path === path);
    return known ?? this.#save({ id: newId(10), name: basename(path) || path, path, layout: null });
  }

  /**
   * The project that holds a directory. Unless a linked worktree is open as a project of its own, it belongs to its main
   * checkout's if that is open, if it is a task's, or if it is about to become one.
   */
  rootFor(directory: string, { becomesTask = false } = {}): string {
    const root = projectRoot(directory);
    const isOpen = (path: string) => Object.values(this.feed.state.workspaces).some((open) => open.path === path);
    if (isOpen(root)) return root;
    const main = inMainCheckout(root);
    const belongsToMain = main && (isOpen(main) || (becomesTask && existsSync(main)));
    return this.projectOfTaskAt(root) ?? (belongsToMain ? main : root);
  }

  /** The workspace that a directory belongs to, if that is open. */
  at(directory: string): Workspace | undefined {
    const root = this.rootFor(directory);
    return Object.values(this.feed.state.workspaces).find(({ path }) => path === root);
  }

  recent(): string[] {
    return (this.recentPaths.get() ?? []).filter(existsSync);
  }

  close(id: string): void {
    const { name, plainHost } = this.get(id);
    if (plainHost)
      throw new PaddockError('refused', `That goes with its host. \`paddock host rm ${plainHost}\` removes both.`);
    if (this.panes.all.some(({ record }) => record.workspace === id)) {
      throw new PaddockError('refused', `${name} still has panes. Close them first.`);
    }
    this.forget(id);
  }

  openForPlainHost(name: string, path: string): Workspace {
    return this.#save({ id: newId(10), name, path, layout: null, plainHost: name });
  }

  forget(id: string): void {
    this.table.putOrRetry(id, null);
    this.feed.publish('workspaces', id, null);
  }

  saveLayout(id: string, layout: unknown): void {
    this.#save({ ...this.get(id), layout: layout ?? null });
  }

  #save(workspace: Workspace): Workspace {
    this.table.putOrRetry(workspace.id, workspace);
    this.feed.publish('workspaces', workspace.id, workspace);
    return workspace;
  }
}
