import { writeFileSync } from 'node:fs';
import type { Scratch } from '../rig/scratch.ts';
import { SCROLLBACK_LINES, SIZE, Terminal } from '../rig/terminal.ts';
import type { Peer } from './multiplexer.ts';
import { ROOM, SPLITS } from './splits.ts';

// With no status line nothing shows a window's name, so tmux is spared looking it up.
const CONFIG = `
set -g history-limit ${SCROLLBACK_LINES}
set -g default-size ${SIZE.cols}x${SIZE.rows}
set -g status off
set -g automatic-rename off
set -s escape-time 0
`;

// With a plain title on each pane, in a window of the same room, the panes have the cells that Paddock's do.
const SPLIT_CONFIG = `
set -g pane-border-status top
set -g pane-border-format ''
`;

function configure(scratch: Scratch, config: string): string[] {
  writeFileSync(scratch.path('tmux.conf'), config);
  return ['-u', '-S', scratch.path('tmux.sock'), '-f', scratch.path('tmux.conf')];
}

export const tmux: Peer = {
  name: 'tmux',
  release: '3.6',

  async open(program, scratch, [first = [], ...rest]) {
    const flags = configure(scratch, CONFIG);
    await scratch.run(program, ...flags, 'new-session', '-d', ...first);
    for (const command of rest) await scratch.run(program, ...flags, 'new-window', '-d', ...command);
    return new Terminal(scratch, [program, ...flags, 'attach']);
  },

  async openSplit(program, scratch, [first = [], ...rest]) {
    const flags = configure(scratch, CONFIG + SPLIT_CONFIG);
    const run = (...args: string[]) => scratch.run(program, ...flags, ...args);
    await run('new-session', '-d', ...first);
    await run('resize-window', '-x', `${ROOM.cols}`, '-y', `${ROOM.rows}`);
    for (const [index, command] of rest.entries()) {
      if (index + 1 >= SPLITS.length) await run('new-window', '-d', ...command);
      else await run('split-window', '-d', '-t', `%${index}`, index === 0 ? '-h' : '-v', ...command);
    }
    for (const [index, { cols, rows }] of SPLITS.slice(0, -1).entries())
      await run('resize-pane', '-t', `%${index}`, ...(index === 0 ? ['-x', `${cols}`] : ['-y', `${rows}`]));
    for (let index = SPLITS.length; index <= rest.length; index++)
      await run('resize-window', '-t', `%${index}`, '-x', `${SIZE.cols}`, '-y', `${SIZE.rows + 1}`);
    return new Terminal(scratch, [program, ...flags, 'attach']);
  },
};
