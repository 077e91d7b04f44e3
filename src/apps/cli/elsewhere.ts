import { mergeHosts } from '../../client/all-hosts.ts';
import type { Api } from '../../protocol/contract/index.ts';

/** `stale` is for a host that is offline, whose records are as they were last seen. */
export type OfHost<T> = T & { host?: string; stale?: boolean };

/** The panes and the inbox of the other hosts, as this one knows them. It waits for none. */
export async function elsewhere(api: Api) {
  const [hosts, known] = await Promise.all([api.hosts.list({}), api.hosts.lastKnown({})]);
  const sources = hosts.map(({ name, status }) => ({
    host: name,
    online: status === 'online',
    state: known[name] ?? {},
  }));
  const withHost = <T extends { key: string; source: { host: string } }>({ key, source, ...record }: T) => ({
    ...record,
    host: source.host,
  });
  return { panes: mergeHosts(sources, 'panes').map(withHost), inbox: mergeHosts(sources, 'inbox').map(withHost) };
}
