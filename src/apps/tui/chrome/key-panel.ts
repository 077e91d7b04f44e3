import type { Size } from '../../../protocol/pane.ts';
import type { CommandName } from '../../../protocol/tui-keys.ts';
import type { Keymap } from '../keymap.ts';
import { RULE } from './labels.ts';
import { fitted, type Line } from './line.ts';

const COLUMN_COLS = 19;
const KEY_COLS = 6;

/** Most useful first. Commands that differ only in their direction share a line. */
const HINTS: [does: string, ...commands: CommandName[]][] = [
  ['new work', 'new'],
  ['new worker', 'new-worker'],
  ['shell', 'shell'],
  ['diff', 'diff'],
  ['next ready', 'next-ready'],
  ['inbox', 'inbox'],
  ['needs you', 'next-waiting'],
  ['down, up', 'next', 'previous'],
  ['last pane', 'last'],
  ['go to', 'find'],
  ['palette', 'palette'],
  ['list', 'list'],
  ['split', 'split-right', 'split-down'],
  ['move', 'left', 'down', 'up', 'right'],
  ['resize', 'resize-left', 'resize-down', 'resize-up', 'resize-right'],
  ['zoom', 'zoom'],
  ['history', 'history'],
  ['rename', 'rename'],
  ['close', 'close'],
  ['detach', 'detach'],
  ['check', 'check'],
  ['merge queue', 'queue'],
  ['report', 'report'],
  ['all keys', 'help'],
];

/** The keys that may follow the prefix, in columns, over at most half of the room. */
export function keyPanel(keys: Keymap, { cols, rows }: Size): Line[] {
  const hints = HINTS.flatMap(([does, ...commands]): Line[] => {
    const names = commands.flatMap((command) => keys.keysFor(command).slice(0, 1));
    return names.length > 0 ? [[[` ${names.join(names.length > 2 ? '' : ' ')}`.padEnd(KEY_COLS), 'key'], [does]]] : [];
  });
  const columns = Math.floor(cols / COLUMN_COLS);
  const height = Math.min(Math.ceil(hints.length / columns), Math.floor(rows / 2));
  const lineAt = (row: number) =>
    Array.from({ length: columns }, (_, column) => fitted(hints[column * height + row] ?? [], COLUMN_COLS)).flat();
  return [
    fitted([RULE, [` ${keys.prefix}, then `, 'chip']], cols, RULE),
    ...Array.from({ length: height }, (_, row) => lineAt(row)),
  ];
}
