import { homedir } from 'node:os';
import { basename } from 'node:path';
import { EXIT_UNKNOWN, type Pane } from '../protocol/pane.ts';
import { table } from './output.ts';

export function describeState({ exitCode, state, reason }: Pane): string {
  if (exitCode !== null) return exitCode === EXIT_UNKNOWN ? 'lost' : `exited ${exitCode}`;
  return reason ? `${state} (${reason})` : (state ?? 'running');
}

function describeProgram({ agent, command: [program = '', ...args] }: Pane): string {
  const text = agent ?? [basename(program), ...args].join(' ');
  return text.length > 32 ? `${text.slice(0, 31)}…` : text;
}

const fromHome = (path: string) => (`${path}/`.startsWith(`${homedir()}/`) ? `~${path.slice(homedir().length)}` : path);

export const paneTable = (panes: Pane[]): string =>
  table([
    ['NAME', 'ID', 'STATE', 'PROGRAM', 'DIRECTORY'],
    ...panes.map((pane) => [pane.name, pane.id, describeState(pane), describeProgram(pane), fromHome(pane.cwd)]),
  ]);
