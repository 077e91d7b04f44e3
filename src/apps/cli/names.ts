// What work is called in lists and messages. Labels, branches and workspaces are untrusted text of any length.

import type { Api } from '../../protocol/contract/index.ts';
import type { InboxItem } from '../../protocol/inbox.ts';
import type { Pane } from '../../protocol/pane.ts';
import { excerpt } from './output.ts';

const NAME_CELLS = 40;

type Where = InboxItem['where'];

/** The names of a host's workspaces, by id. */
export type WorkspaceNames = ReadonlyMap<string | null, string>;

export const workspaceNames = async (api: Api): Promise<WorkspaceNames> =>
  new Map((await api.workspaces.list({})).map(({ id, name }) => [id, name]));

export const shortName = (name: string): string => excerpt(name, NAME_CELLS);

export function whereOf({ workspace: id, task }: Pane, workspaces: WorkspaceNames): Where {
  const workspace = workspaces.get(id);
  return workspace === undefined ? null : { workspace, branch: task?.branch ?? null };
}

/** As in `in shop, on fix-login`. Branches often differ only at their ends, so none is cut. */
export function describeWhere(where: Where): string {
  if (!where) return '';
  return `in ${shortName(where.workspace)}${where.branch ? `, on ${where.branch}` : ''}`;
}

/** For a sentence: `"Fix the login" (tansy, in shop, on fix-login)`, or `tansy (in shop)` for a pane with no title. */
export function describePane({ name, label }: Pick<Pane, 'name' | 'label'>, where: Where): string {
  const hasTitle = label !== name;
  const details = [hasTitle && name, describeWhere(where)].filter(Boolean).join(', ');
  return (hasTitle ? `"${shortName(label)}"` : name) + (details && ` (${details})`);
}
