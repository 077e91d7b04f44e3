import { writeFileSync } from 'node:fs';
import { SCROLLBACK_LINES, SIZE, Terminal } from '../rig/terminal.ts';
import type { Peer } from './multiplexer.ts';

// With no status line nothing shows a window's name, so tmux is spared looking it up.
const CONFIG = `
set -g history-limit ${SCROLLBACK_LINES}
set -g default-size ${SIZE.cols}x${SIZE.rows}
set -g status off
set -g automatic-rename off
set -s escape-time 0
`;

export const tmux: Peer = {
  name: 'tmux',
  release: '3.6',

  async open(program, scratch, [first = [], ...rest]) {
    writeFileSync(scratch.path('tmux.conf'), CONFIG);
    const flags = ['-u', '-S', scratch.path('tmux.sock'), '-f', scratch.path('tmux.conf')];
    await scratch.run(program, ...flags, 'new-session', '-d', ...first);
    for (const command of rest) await scratch.run(program, ...flags, 'new-window', '-d', ...command);
    return new Terminal(scratch, [program, ...flags, 'attach']);
  },
};
