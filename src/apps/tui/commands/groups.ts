import { hasEnded } from '../../../protocol/group.ts';
import { dockPreset, SLOTS, WIDE } from '../layout/dock.ts';
import { atLeast, splitRows } from '../layout/rect.ts';
import { arrange } from '../layout/splits.ts';
import { Picker } from '../overlays/picker.ts';
import type { Tui } from '../tui.ts';
import { mainChoices, workerChoices } from './choices.ts';

export function pickWorker(tui: Tui, workspace: string): void {
  // A worker starts at the size that it has in the dock once it is selected.
  const { cells } = arrange(dockPreset(undefined, [], undefined, tui.room), tui.room);
  const dock = atLeast(tui.terminal.size, WIDE) ? cells.find(({ leaf }) => leaf === SLOTS.workers)?.rect : undefined;
  const body = dock && splitRows(dock, 1)[1];
  if (tui.view.group) tui.control.release();
  tui.open(new Picker(tui, 'New worker', workerChoices(tui, workspace, body && { cols: body.cols, rows: body.rows })));
}

export function pickMain(tui: Tui, workspace: string): void {
  const record = tui.state.groups[workspace]?.main;
  if (record && !hasEnded(record)) {
    tui.tell('The main agent is running.');
    return;
  }
  if (tui.view.group) tui.control.release();
  tui.open(new Picker(tui, 'Start the main agent', mainChoices(tui, workspace)));
}
