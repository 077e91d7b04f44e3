import { writeFileSync } from 'node:fs';
import { SCROLLBACK_LINES, Terminal } from '../rig/terminal.ts';
import type { Peer } from './multiplexer.ts';

// Its periodic saving of the session is off, which only helps its figures.
const CONFIG = `
scroll_buffer_size ${SCROLLBACK_LINES}
pane_frames false
show_startup_tips false
show_release_notes false
session_serialization false
disable_session_metadata true
`;

function tab([program, ...args]: string[], index: number): string {
  const quoted = args.map((arg) => JSON.stringify(arg)).join(' ');
  return `tab focus=${index === 0} {\npane borderless=true command="${program}" {\nargs ${quoted}\n}\n}`;
}

export const zellij: Peer = {
  name: 'zellij',
  release: '0.43',

  async open(program, scratch, commands) {
    const [config, layout] = [scratch.path('config.kdl'), scratch.path('layout.kdl')];
    writeFileSync(config, CONFIG);
    writeFileSync(layout, `layout {\n${commands.map(tab).join('\n')}\n}\n`);
    scratch.env.ZELLIJ_SOCKET_DIR = scratch.path('sockets');
    return new Terminal(scratch, [program, '--config', config, '--new-session-with-layout', layout, '-s', 'bench']);
  },
};
