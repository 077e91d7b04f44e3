// The records of several hosts as one list, or as one state.

import type { Collection, Records, State } from '../protocol/state.ts';

/** One host's part in a merge. */
export interface HostRecords {
  /** Null for the host that the client is on, whose keys are its ids. */
  readonly host: string | null;
  readonly online: boolean;
  readonly state: Partial<State>;
}

/** On a record whose host is offline. It is as it was last seen. */
export interface Staleness {
  stale?: boolean;
}

/** A record among those of all hosts. */
export type OfHost<Record, Source> = Record & { key: string; source: Source; stale: boolean };

/** Ids and paths are unique only within one host. A key is unique among all. */
export const keyOf = (host: string | null | undefined, id: string): string =>
  host ? `${host.toLowerCase()}/${id}` : id;

/** For the key of a record. Its host is in lower case. */
export function splitKey(key: string): { host: string | null; id: string } {
  const slash = key.indexOf('/');
  return { host: slash === -1 ? null : key.slice(0, slash), id: key.slice(slash + 1) };
}

type Merged = Extract<Collection, 'panes' | 'inbox' | 'workspaces' | 'groups' | 'tasks'>;

const merged = new WeakMap<object, OfHost<unknown, HostRecords>>();

/** A record that has not changed keeps its identity from one merge to the next, so a view can skip it. */
export function mergeHosts<Source extends HostRecords, C extends Merged>(
  sources: readonly Source[],
  collection: C,
): OfHost<Records[C], Source>[] {
  return sources.flatMap((source) => {
    const stale = !source.online;
    return Object.entries<Records[Merged]>(source.state[collection] ?? {}).map(([id, record]) => {
      const known = merged.get(record);
      if (known?.source !== source || known.stale !== stale)
        merged.set(record, { ...record, key: keyOf(source.host, id), source, stale });
      return merged.get(record) as OfHost<Records[C], Source>;
    });
  });
}

/**
 * The state of `own`, with the others' panes, tasks, inbox, workspaces and groups in it. Their ids, and what refers to those,
 * become keys, and their names read `HOST/NAME`.
 */
export function mergedState(own: HostRecords & { state: State }, others: readonly HostRecords[]): State {
  if (others.length === 0 && own.online) return own.state;
  type Rewrite<C extends Merged> = (record: Records[C], key: Qualify, named: Qualify) => Partial<Records[C]>;
  type Qualify = (text: string) => string;
  const byKey = <C extends Merged>(collection: C, rewrite: Rewrite<C>): Record<string, Records[C]> =>
    Object.fromEntries(
      mergeHosts([own, ...others], collection).map((record) => {
        const { host } = record.source;
        const changes = rewrite(
          record,
          (id) => keyOf(host, id),
          (name) => (host ? `${host}/${name}` : name),
        );
        return [record.key, { ...record, ...changes }];
      }),
    );
  return {
    ...own.state,
    panes: byKey('panes', ({ id, name, label, workspace, task, sandbox }, key, named) => ({
      id: key(id),
      name: named(name),
      label: named(label),
      workspace: workspace && key(workspace),
      task: task && { ...task, id: key(task.id) },
      sandbox: sandbox && { ...sandbox, task: sandbox.task && key(sandbox.task) },
    })),
    inbox: byKey('inbox', ({ id, pane, task, mail }, key, named) => ({
      id: key(id),
      pane: pane && key(pane),
      task: task && { ...task, id: key(task.id), title: named(task.title) },
      mail: mail && { ...mail, from: named(mail.from) },
    })),
    tasks: byKey('tasks', ({ id, title, pane }, key, named) => ({
      id: key(id),
      title: named(title),
      pane: pane && key(pane),
    })),
    workspaces: byKey('workspaces', ({ id, name }, key, named) => ({ id: key(id), name: named(name) })),
    groups: byKey('groups', ({ main }, key) => ({ main: main ? { ...main, pane: key(main.pane) } : null })),
  };
}
