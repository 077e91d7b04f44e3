import { useEffect, useState } from 'react';
import { messageOf } from '../../../protocol/errors.ts';
import { useDevice, useHostSession, useOnline } from '../app/context.ts';

/**
 * The latest result of `ask`, which is asked at once when it changes, and again `everyMs` after each answer. Nothing is
 * asked while the tab is hidden. The last result stays through a failure, and when `ask` gives undefined.
 */
export function usePolled<T>(ask: (first: boolean) => Promise<T | undefined>, everyMs: number) {
  const { client } = useHostSession();
  const visible = useDevice(({ visible }) => visible);
  const active = useOnline() && visible;
  const [value, setValue] = useState<T>();
  const [error, setError] = useState<string | null>(null);

  useEffect(() => {
    if (!active) return;
    const { host } = client.getSnapshot();
    let stopped = false;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const poll = async (first: boolean) => {
      const [result] = await Promise.allSettled([ask(first)]);
      if (stopped || client.getSnapshot().host !== host) return;
      setError(result.status === 'rejected' ? messageOf(result.reason) : null);
      if (result.status === 'fulfilled' && result.value !== undefined) setValue(result.value);
      timer = setTimeout(() => poll(false), everyMs);
    };
    void poll(true);
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [client, active, ask, everyMs]);

  return { value, error };
}
