import { keyOf, splitKey } from '../../client/all-hosts.ts';
import type { Pane } from '../../protocol/pane.ts';
import type { State } from '../../protocol/state.ts';
import { leavesOf, type Tree } from './layout/splits.ts';
import { type Entry, type Listing, leafOf, paneAt } from './listing.ts';
import type { Memory } from './memory.ts';
import { type Roster, rosterOf } from './roster.ts';

const MOST_RECENT = 20;

/** What is selected, and what shows with it. */
export interface View {
  /** Set in a workspace with a group, whose panes are laid out by the preset. */
  group: Roster | undefined;
  entry: Entry | undefined;
  /** Outside a group: the splits, and the selected leaf. */
  tree: Tree | undefined;
  leaf: string | undefined;
  /** The pane that keys are for. */
  target: Pane | undefined;
}

/** Which workspace shows, and which of its tasks or panes. */
export class Selection {
  zoomed = false;
  /** A task or a pane. Undefined leaves the choice to `viewIn`. */
  #id: string | undefined;
  #isInGroup = false;
  /** A group's view opens without the list, but the list does not vanish under a user who goes there by it. */
  #listInGroup = false;

  /** `workspace` is undefined on a host that has none. */
  constructor(
    private readonly memory: Memory,
    private host: string,
    public workspace: string | undefined,
    private awaitsGroup: boolean,
  ) {}

  get showsList(): boolean {
    return this.#isInGroup ? this.#listInGroup : !this.memory.saved.hidesList;
  }

  toggleZoom(): void {
    this.zoomed = !this.zoomed;
  }

  toggleList(): void {
    const hidesList = this.showsList;
    if (this.#isInGroup) this.#listInGroup = !hidesList;
    else this.memory.update(() => ({ hidesList }));
  }

  /** The keys of what has been selected, on any host, latest first. */
  get recent(): string[] {
    return this.memory.saved.recent;
  }

  enter(workspace: string | undefined): void {
    this.workspace = workspace;
    this.#id = undefined;
  }

  goTo(entry: Entry, id: string): void {
    this.workspace = entry.workspace ?? this.workspace;
    this.#id = leafOf(entry, id);
    const key = keyOf(this.host, this.#id);
    if (this.recent[0] !== key)
      this.memory.update(({ recent }) => ({
        recent: [key, ...recent.filter((other) => other !== key)].slice(0, MOST_RECENT),
      }));
  }

  /** For another host, where none of the ids mean anything. */
  startOver(host: string, { workspaces }: State): void {
    this.host = host;
    this.enter(Object.keys(workspaces)[0]);
  }

  viewIn(state: State, listing: Listing): View {
    const view = this.#viewOf(state, listing);
    this.#isInGroup = view.group !== undefined;
    if (!view.group) this.#listInGroup = this.showsList;
    return view;
  }

  #viewOf(state: State, listing: Listing): View {
    const chosen = this.#id === undefined ? undefined : listing.entries.get(this.#id);
    const pane = chosen && this.#id !== undefined ? paneAt(chosen, leafOf(chosen, this.#id)) : undefined;
    const hasGroup = this.workspace !== undefined && state.groups[this.workspace]?.main;
    this.awaitsGroup &&= !hasGroup;
    // A task that has no pane has no place in the dock.
    if ((hasGroup || this.awaitsGroup) && (pane || !chosen)) {
      const group = rosterOf(state, this.workspace, pane?.id);
      const target = group.workers.find(({ id }) => id === pane?.id) ?? group.main;
      return { group, entry: target && listing.entries.get(target.id), tree: undefined, leaf: target?.id, target };
    }
    const id = chosen ? this.#id : this.#fallback(listing);
    const entry = id === undefined ? undefined : listing.entries.get(id);
    if (!entry || id === undefined)
      return { group: undefined, entry, tree: undefined, leaf: undefined, target: undefined };
    // What is chosen for the user stays chosen when other work appears.
    if (!chosen) this.goTo(entry, id);
    const [wanted, leaves] = [leafOf(entry, id), leavesOf(entry.tree)];
    const leaf = leaves.includes(wanted) || wanted !== entry.id ? wanted : (leaves[0] ?? wanted);
    return {
      group: undefined,
      entry,
      tree: leaves.includes(leaf) ? entry.tree : leaf,
      leaf,
      target: paneAt(entry, leaf),
    };
  }

  #fallback({ entries, sections }: Listing): string | undefined {
    const isHere = ({ host, id }: ReturnType<typeof splitKey>) =>
      host === this.host.toLowerCase() && entries.has(id) && entries.get(id)?.workspace === this.workspace;
    const first = sections.find(({ workspace }) => workspace === this.workspace)?.entries[0];
    return this.recent.map(splitKey).find(isHere)?.id ?? first?.id;
  }
}
