import { dockPreset } from '../../src/apps/tui/layout/dock.ts';
import { regionsOf } from '../../src/apps/tui/layout/regions.ts';
import { arrange, type Tree } from '../../src/apps/tui/layout/splits.ts';
import type { Size } from '../../src/protocol/pane.ts';
import { paneCommand } from '../rig/pane.ts';
import { SIZE } from '../rig/terminal.ts';
import type { Multiplexer } from './multiplexer.ts';

/** What the list and the status line leave. */
export const ROOM = regionsOf(SIZE, { list: true, group: undefined }).panes;

/** One large pane, and three down its right side. */
export const splitsOf = ([first, ...others]: string[]): Tree => dockPreset(first, others, undefined, ROOM);

/** The four panes that the terminal workspace shows beside its list, without their titles. */
export const SPLITS: Size[] = arrange(splitsOf(['1', '2', '3', '4']), ROOM).cells.map(({ rect }) => ({
  cols: rect.cols,
  rows: rect.rows - 1,
}));

export const splitSize = (index: number): Size => SPLITS[index] ?? SIZE;

/** A multiplexer that shows its first four panes. `open` always gets that many commands, or more. */
export const inSplits = (
  { name, version }: Pick<Multiplexer, 'name' | 'version'>,
  open: Multiplexer['open'],
): Multiplexer => ({
  name,
  version,
  sizeOf: splitSize,
  open(scratch, commands) {
    const shown = SPLITS.map((_, index) => commands[index] ?? paneCommand(scratch, index, 'echoed'));
    return open(scratch, [...shown, ...commands.slice(SPLITS.length)]);
  },
});
