import { wideLayout } from '../../src/apps/tui/layout.ts';
import type { Size } from '../../src/protocol/pane.ts';
import { paneCommand } from '../rig/pane.ts';
import { SIZE } from '../rig/terminal.ts';
import type { Multiplexer } from './multiplexer.ts';

const { mainArea, tiles } = wideLayout(SIZE, { count: 3, selected: 0, alone: false });

/** The four panes that the terminal workspace shows: the main one, and a dock of three. */
export const SPLITS: Size[] = [mainArea, ...tiles.map(({ body }) => body)].map(({ cols, rows }) => ({ cols, rows }));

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
