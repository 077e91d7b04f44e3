import { useCallback, useMemo } from 'react';
import type { Client } from '../../../client/client.ts';
import type { Conversation } from '../../../protocol/conversation.ts';
import { useHostSession } from '../app/context.ts';
import { usePolled } from '../ui/polled.ts';
import { useResult } from '../ui/result.ts';

const POLL_MS = 2500;
const MOST_HITS = 100;

/** Searching scrollback wakes every parked pane, so it waits for a pause in the typing. */
const TYPING_PAUSE_MS = 200;

/** Changes when a list may have. */
function stampOf(client: Client): string {
  const { history, panes } = client.getSnapshot().state;
  return [history.index?.revision, ...Object.values(panes).map(({ conversation }) => conversation)].join();
}

/** The conversations under `path`, or those that match `query`, kept fresh. A new `generation` fetches them at once. */
export function useListing(path: string | undefined, query: string, generation: number) {
  const { client } = useHostSession();
  // biome-ignore lint/correctness/useExhaustiveDependencies: see `generation`.
  const ask = useMemo(() => {
    const { history } = client.api;
    let fetched: string | undefined;
    return async (
      first: boolean,
    ): Promise<{ conversations: Conversation[]; more: boolean; query: string } | undefined> => {
      // A list can be megabytes. An empty search has the server look for changes, and sends nothing.
      if (!first) await history.search({ query: '' });
      const stamp = stampOf(client);
      if (!first && stamp === fetched) return undefined;
      const found = query
        ? await history.search({ path, query, wait: 'known', limit: MOST_HITS })
        : await history.list({ path, wait: first ? 'listed' : 'known' });
      fetched = stamp;
      return 'hits' in found
        ? { conversations: found.hits, more: found.more, query }
        : { ...found, more: false, query };
    };
  }, [client, path, query, generation]);
  return usePolled(ask, POLL_MS);
}

export function useScrollbackHits(path: string | undefined, query: string) {
  const { api } = useHostSession().client;
  const ask = useCallback(
    async (signal: AbortSignal) => {
      if (query) await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      return query && !signal.aborted ? api.history.searchScrollback({ path, query }) : [];
    },
    [api, path, query],
  );
  return useResult(ask);
}
