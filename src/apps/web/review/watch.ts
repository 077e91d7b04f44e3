import { useEffect, useId, useState } from 'react';
import { checkoutAt, repositoryAt } from '../../../client/checkouts.ts';
import { hasCode, messageOf } from '../../../protocol/errors.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { useDevice, useHost, useHostList, useHostSession, useOnline } from '../app/context.ts';

interface WatchResult {
  /** By the path of each checkout. One changes with that checkout's files or commits. */
  revisions?: Record<string, number>;
  error?: string;
}

/** The repository that holds a directory, which the server keeps up to date while this is on show: all, or `only` some checkouts. */
export function useRepository(directory: string, { only }: { only?: string[] } = {}) {
  const { client } = useHostSession();
  const watcher = useId();
  const visible = useDevice(({ visible }) => visible);
  const active = useOnline() && visible && only?.length !== 0;
  const paths = only?.join('\0');
  const [result, setResult] = useState<WatchResult>({});

  useEffect(() => {
    if (!active) return;
    let stopped = false;
    const watch = async () => {
      for (let revisions = {}; !stopped; ) {
        revisions = await client.api.checkouts.changed({
          checkout: directory,
          revisions,
          watcher,
          only: paths?.split('\0'),
        });
        if (!stopped) setResult({ revisions });
      }
    };
    watch().catch((error) => stopped || hasCode(error, 'disconnected') || setResult({ error: messageOf(error) }));
    return () => {
      stopped = true;
      // A watch also ends with its connection.
      client.api.checkouts.unwatch({ watcher }).catch(() => {});
    };
  }, [client, directory, watcher, active, paths]);

  return { ...result, repository: useHost(({ state }) => repositoryAt(state, directory)) };
}

/** The panes that were started in the checkout that holds a directory. */
export function usePanesIn(directory: string): Pane[] {
  return useHostList(({ state }) => {
    const path = checkoutAt(state, directory)?.path;
    return Object.values(state.panes).filter(
      ({ cwd }) => path && cwd.startsWith(path) && checkoutAt(state, cwd)?.path === path,
    );
  });
}
