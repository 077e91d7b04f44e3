import type { DockviewApi, DockviewGroupPanel, SerializedDockview } from 'dockview-react';
import type { Pane, Size } from '../../../protocol/pane.ts';
import type { PaneArea, Split } from '../app/host-session.ts';
import { FOOTER_HEIGHT, roomIn } from '../xterm/room.ts';
import { choosePlace } from './placement.ts';
import { evenGrid, panesIn, samePanes, sameShape } from './shape.ts';

const LAYOUT_VERSION = 1;
const UNDO_STEPS = 50;

export interface SavedLayout {
  version: typeof LAYOUT_VERSION;
  dock: SerializedDockview;
}

/** `placed` is a pane that came or went by itself. All else is `arranged` by the user of this window. */
export type LayoutChange = 'arranged' | 'placed';

/** Keeps one dockview panel for each pane of a workspace. A panel's id is its pane's. */
export class Arrangement implements PaneArea {
  /** Not called for what it follows, nor for another size, nor for another tab in front. */
  onChange: (change: LayoutChange) => void = () => {};
  #panes: readonly string[] = [];
  /** Groups that wait for a pane that is starting. */
  readonly #reserved = new Set<DockviewGroupPanel>();
  #launches = 0;
  /** Earlier arrangements, the latest last, and the present one. */
  #past: SerializedDockview[] = [];
  #present: SerializedDockview | undefined;

  constructor(readonly dock: DockviewApi) {
    dock.onDidLayoutChange(() => this.#noteChange());
  }

  /** The tab in front of each group, and then the active pane. */
  get inFront(): string[] {
    const { groups, activePanel } = this.dock;
    return [...groups.map((group) => group.activePanel), activePanel].flatMap((panel) => panel?.id ?? []);
  }

  bringToFront(panes: readonly string[]): void {
    for (const pane of panes) this.dock.getPanel(pane)?.api.setActive();
  }

  /** Groups have a least size, so this can change their shares, which is no change to the layout. */
  resize(width: number, height: number): void {
    this.dock.layout(width, height);
    this.#present = this.dock.toJSON();
  }

  restore(layout: unknown): void {
    const saved = layout as SavedLayout | null;
    if (saved?.version !== LAYOUT_VERSION) return;
    try {
      this.dock.fromJSON(saved.dock);
    } catch {
      // The panes are then placed afresh.
      this.dock.clear();
    }
    this.#present = this.dock.toJSON();
  }

  /** Takes on what another window saved. Which tabs are in front stays this window's own affair. */
  follow(layout: unknown, panes: readonly string[]): void {
    const saved = layout as SavedLayout | null;
    if (saved?.version !== LAYOUT_VERSION || this.#launches > 0) return;
    this.#panes = panes;
    if (!sameShape(saved.dock.grid, this.dock.toJSON().grid)) this.#adopt(saved.dock);
    this.#present = this.dock.toJSON();
    if (!samePanes(saved.dock.grid, this.#present.grid)) this.onChange('placed');
  }

  /** Shows every pane, at equal sizes. */
  fitAll(): void {
    const { grid, panels } = this.dock.toJSON();
    if (this.dock.totalPanels > 0) this.#adopt({ panels, grid: evenGrid(panesIn(grid), this.dock) });
  }

  stack(): void {
    const { activePanel, groups } = this.dock;
    const group = activePanel && groups.at(groups.indexOf(activePanel.group) - 1);
    if (group && group !== activePanel.group) activePanel.api.moveTo({ group });
  }

  unstack(): void {
    const { activePanel } = this.dock;
    if (activePanel && activePanel.group.size > 1)
      activePanel.api.moveTo({ group: activePanel.group, position: 'right' });
  }

  undo(): void {
    const earlier = this.#past.pop();
    if (!earlier) return;
    this.#adopt(earlier);
    this.#present = this.dock.toJSON();
    this.onChange('arranged');
  }

  save(): SavedLayout {
    return { version: LAYOUT_VERSION, dock: this.dock.toJSON() };
  }

  /** Follows the server's list of panes, and leaves the keyboard where it is. */
  sync(panes: readonly string[]): void {
    this.#panes = panes;
    keepingFocus(() => {
      for (const panel of this.dock.panels) if (!panes.includes(panel.id)) this.#remove(panel.id);
      for (const group of this.dock.groups)
        if (group.size === 0 && !this.#reserved.has(group)) this.dock.removeGroup(group);
      // A pane is listed before its launch returns, so until then a new one may have a place waiting.
      if (this.#launches === 0) for (const pane of panes) this.#place(pane);
    });
  }

  activate(pane: string): void {
    if (!this.#panes.includes(pane)) return;
    this.#place(pane);
    const panel = this.dock.getPanel(pane);
    if (panel !== this.dock.activePanel) panel?.api.setActive();
  }

  async add(create: (size: Size) => Promise<Pane>, split?: Split): Promise<Pane> {
    const group = keepingFocus(() => this.#makeRoom(split));
    this.#reserved.add(group);
    this.#launches++;
    try {
      const header = group.element.querySelector('.dv-tabs-and-actions-container') as HTMLElement;
      const { offsetWidth: width, offsetHeight: height } = group.element;
      const pane = await create(roomIn({ width, height: height - header.offsetHeight - FOOTER_HEIGHT }));
      if (!this.#panes.includes(pane.id)) this.#panes = [...this.#panes, pane.id];
      this.#place(pane.id, this.dock.groups.includes(group) ? group : undefined);
      return pane;
    } finally {
      this.#reserved.delete(group);
      this.#launches--;
      this.sync(this.#panes);
      this.#present = this.dock.toJSON();
      if (this.#launches === 0) this.onChange('arranged');
    }
  }

  /** A pane that comes or goes is no change to undo. */
  #noteChange(): void {
    const before = this.#present;
    const now = this.dock.toJSON();
    this.#present = now;
    if (!before || this.#launches > 0 || sameShape(before.grid, now.grid, 0)) return;
    const arranged = samePanes(before.grid, now.grid);
    if (arranged) this.#past = [...this.#past, before].slice(-UNDO_STEPS);
    this.onChange(arranged ? 'arranged' : 'placed');
  }

  #adopt(layout: SerializedDockview): void {
    const { dock, inFront } = this;
    keepingFocus(() => {
      dock.fromJSON(layout, { reuseExistingPanels: true });
      this.sync(this.#panes);
      this.bringToFront(inFront);
    });
  }

  #remove(pane: string): void {
    const panel = this.dock.getPanel(pane);
    if (panel) this.dock.removePanel(panel, { removeEmptyGroup: false });
  }

  #place(pane: string, group?: DockviewGroupPanel): void {
    if (this.dock.getPanel(pane)) return;
    const referenceGroup = group ?? this.#makeRoom();
    this.dock.addPanel({
      id: pane,
      component: 'pane',
      position: { referenceGroup },
      inactive: Boolean(this.dock.activePanel),
    });
  }

  #makeRoom(split?: Split): DockviewGroupPanel {
    const neighbor = split && this.dock.getPanel(split.pane)?.group;
    if (neighbor)
      return this.dock.addGroup({ referenceGroup: neighbor, direction: split.direction, skipSetActive: true });
    const place = choosePlace(
      this.dock.groups.map((group) => ({ group, width: group.width, height: group.height, tabs: group.size })),
    );
    if (!place) return this.dock.addGroup();
    if (place.direction === 'within') return place.area.group;
    return this.dock.addGroup({ referenceGroup: place.area.group, direction: place.direction, skipSetActive: true });
  }
}

/** Splitting a group, or closing its neighbour, moves its element, and a moved element loses the focus. */
function keepingFocus<T>(change: () => T): T {
  const focused = document.activeElement;
  const result = change();
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
  return result;
}
