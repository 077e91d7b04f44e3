import type { Api } from '../../protocol/contract/index.ts';

/** `stale` is for a host that is offline, whose records are as they were last seen. */
export type OfHost<T> = T & { host?: string; stale?: boolean };

/** The panes and the inbox of the other hosts, as this one knows them. It waits for none. */
export async function elsewhere(api: Api) {
  const [hosts, known] = await Promise.all([api.hosts.list({}), api.hosts.lastKnown({})]);
  const marked = <T>(pick: (name: string) => Readonly<Record<string, T>> | undefined): OfHost<T>[] =>
    hosts.flatMap(({ name: host, status }) =>
      Object.values(pick(host) ?? {}).map((record) => ({ ...record, host, stale: status !== 'online' })),
    );
  return { panes: marked((name) => known[name]?.panes), inbox: marked((name) => known[name]?.inbox) };
}
