import { keyOf, splitKey } from '../../../client/all-hosts.ts';
import { entriesOf } from '../chrome/work-list.ts';
import { leavesOf, neighbour, type Side } from '../layout/splits.ts';
import { leafOf } from '../listing.ts';
import { InboxOverlay } from '../overlays/inbox.ts';
import { waitingIn } from '../roster.ts';
import type { Tui } from '../tui.ts';

export function selectNextWaiting(tui: Tui): void {
  const items = waitingIn(tui.overview);
  const panes = [...new Set(items.flatMap(({ pane }) => pane ?? []))];
  const at = tui.target ? panes.indexOf(tui.target.id) : -1;
  const next = panes[(at + 1) % panes.length];
  if (next) tui.select(next);
  else if (items.length > 0) tui.open(new InboxOverlay(tui));
  else tui.tell('Nobody needs you.');
}

/** A group's workers, or else the entries of the list. */
export function selectByNumber(tui: Tui, number: number): void {
  const { group } = tui.view;
  const [worker, listed] = [group?.workers[number - 1], entriesOf(tui.hosts)[number - 1]];
  if (worker) tui.select(worker.id);
  else if (group) tui.tell(`No worker ${number}. ${tui.keys.label('new-worker')} starts one.`);
  else if (listed) tui.select(keyOf(listed.host.name, listed.entry.id));
  else tui.tell(`The list has no number ${number}.`);
}

export function selectInList(tui: Tui, step: -1 | 1): void {
  const all = entriesOf(tui.hosts);
  const at = all.findIndex(({ entry }) => entry === tui.view.entry);
  const next = all.at(at === -1 ? Math.min(step, 0) : (at + step) % all.length);
  if (next) tui.select(keyOf(next.host.name, next.entry.id));
}

export function selectLast(tui: Tui): void {
  const { entry, leaf } = tui.view;
  const current = entry && leaf && keyOf(tui.host.name, leafOf(entry, leaf));
  const exists = ({ host, id }: ReturnType<typeof splitKey>) =>
    tui.hosts.some(({ name, entries }) => name.toLowerCase() === host && entries.has(id));
  const last = tui.selection.recent.find((key) => key !== current && exists(splitKey(key)));
  if (last) tui.select(last);
  else tui.tell('No other pane has been selected.');
}

/** Leaves a zoom, which would hide where the selection has gone. */
function selectSplit(tui: Tui, leaf: string | undefined): void {
  if (leaf === undefined) return;
  tui.selection.zoomed = false;
  tui.select(leaf);
}

export function selectBeside(tui: Tui, side: Side): void {
  const { leaf } = tui.view;
  selectSplit(tui, leaf && neighbour(tui.arrangement, leaf, side));
}

/** It goes round all of an entry's panes, a check's too. */
export function selectNextSplit(tui: Tui): void {
  const { entry, leaf = '', group } = tui.view;
  const panes = group ? [group.main ?? [], group.workers].flat() : (entry?.others ?? []);
  const leaves = [...new Set([...(entry && !group ? leavesOf(entry.tree) : []), ...panes.map(({ id }) => id)])];
  selectSplit(tui, leaves[(leaves.indexOf(leaf) + 1) % leaves.length]);
}
