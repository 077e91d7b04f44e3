// All hosts as one state, for the inbox and the switcher. The ids and names of other hosts read `HOST/ID`.

import type { Client } from '../../client/client.ts';
import { THIS_HOST } from '../../protocol/host.ts';
import type { State } from '../../protocol/state.ts';

export interface Source {
  /** Null for the local host. */
  host: string | null;
  client: Client;
}

/** On a record whose host is offline. */
export interface Staleness {
  stale?: boolean;
}

export const hostName = ({ host }: Source): string => host ?? THIS_HOST;

export const isOnline = ({ client }: Source): boolean => client.getSnapshot().status === 'online';

/** The host that an id of the overview belongs to, and the id there. */
export function locate(id: string, shown: Source, others: Source[]): { source: Source; id: string } | undefined {
  const slash = id.indexOf('/');
  if (slash === -1) return { source: shown, id };
  const source = others.find((other) => hostName(other) === id.slice(0, slash));
  return source && { source, id: id.slice(slash + 1) };
}

function partOf(source: Source, prefix: string) {
  const { panes, inbox, workspaces, groups } = source.client.getSnapshot().state;
  const stale = !isOnline(source);
  const own = (id: string) => prefix + id;
  const each = <Record, Changed>(records: { [id: string]: Record }, change: (record: Record) => Changed) =>
    Object.fromEntries(
      Object.entries(records).map(([id, record]) => [own(id), { ...record, ...change(record), stale }]),
    );
  return {
    panes: each(panes, ({ id, name, workspace, sandbox }) => ({
      id: own(id),
      name: own(name),
      workspace: workspace && own(workspace),
      sandbox: sandbox && { ...sandbox, task: sandbox.task && own(sandbox.task) },
    })),
    inbox: each(inbox, ({ id, pane, task, mail }) => ({
      id: own(id),
      pane: pane && own(pane),
      task: task && { id: own(task.id), title: own(task.title) },
      mail: mail && { ...mail, from: own(mail.from) },
    })),
    workspaces: each(workspaces, ({ id, name }) => ({ id: own(id), name: own(name) })),
    groups: each(groups, ({ main }) => ({ main: main ? { ...main, pane: own(main.pane) } : null })),
  };
}

export function overviewOf(shown: Source, others: Source[]): State {
  const { state } = shown.client.getSnapshot();
  if (others.length === 0 && isOnline(shown)) return state;
  const parts = [partOf(shown, ''), ...others.map((other) => partOf(other, `${hostName(other)}/`))];
  const joined = (collection: keyof ReturnType<typeof partOf>) =>
    Object.assign({}, ...parts.map((part) => part[collection]));
  return {
    ...state,
    panes: joined('panes'),
    inbox: joined('inbox'),
    workspaces: joined('workspaces'),
    groups: joined('groups'),
  };
}
