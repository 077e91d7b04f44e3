import { basename } from 'node:path';
import { statusOf } from '../../client/status.ts';
import { ENDS_WITH_CONNECTION } from '../../protocol/host.ts';
import type { Pane } from '../../protocol/pane.ts';
import type { OfHost } from './elsewhere.ts';
import { shortName, type WorkspaceNames } from './names.ts';
import { excerpt, fromHome, localTime, sparseTable } from './output.ts';

export function describeState(pane: Pane): string {
  const { state, reason, resetsAt } = pane;
  const { word } = statusOf(pane);
  if (word !== state) return word;
  if (resetsAt) return `${state} (${reason}, until ${localTime(resetsAt)})`;
  const background = pane.facts?.background?.length;
  const detail = [reason, background && `${background} still running`].filter(Boolean).join(', ');
  return detail ? `${state} (${detail})` : word;
}

function describeProgram({ agent, crashed, command: [program = '', ...args], sandbox, assistant }: Pane): string {
  if (assistant) return `assistant ${excerpt(assistant, 32)}`;
  const where = sandbox ? ` (${sandbox.role}, ${sandbox.kind === 'host' ? 'no isolation' : sandbox.kind})` : '';
  return excerpt(agent ?? crashed ?? [basename(program), ...args].join(' '), 32) + where;
}

/** For a table that has its handle too. */
export const titleCell = ({ name, label }: Pane): string => (label && label !== name ? shortName(label) : '');

function rowOf(pane: OfHost<Pane>, workspaces: WorkspaceNames): string[] {
  const workspace = pane.host ? undefined : workspaces.get(pane.workspace);
  return [
    pane.host ? `${pane.name} on ${pane.host}` : pane.name,
    pane.id,
    `${describeState(pane)}${pane.stale ? ' (stale)' : ''}`,
    describeProgram(pane),
    titleCell(pane),
    workspace ? shortName(workspace) : '',
    pane.task ? pane.task.branch : '',
    pane.plainHost ? `on ${pane.plainHost}; ${ENDS_WITH_CONNECTION}` : pane.host ? pane.cwd : fromHome(pane.cwd),
  ];
}

export const paneTable = (panes: OfHost<Pane>[], workspaces: WorkspaceNames): string =>
  sparseTable(
    ['NAME', 'ID', 'STATE', 'PROGRAM', 'TITLE', 'WORKSPACE', 'BRANCH', 'DIRECTORY'],
    panes.map((pane) => rowOf(pane, workspaces)),
  );
