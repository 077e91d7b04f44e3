import { useEffect, useState } from 'react';
import { messageOf } from '../../../protocol/errors.ts';

/** The result of `ask`, asked again whenever it changes. The last result stays until the next, and a late one is dropped. */
export function useResult<T>(ask: (signal: AbortSignal) => Promise<T>): { value?: T; error?: string } {
  const [result, setResult] = useState<{ value?: T; error?: string }>({});
  useEffect(() => {
    const asking = new AbortController();
    ask(asking.signal).then(
      (value) => asking.signal.aborted || setResult({ value }),
      (error) => asking.signal.aborted || setResult({ error: messageOf(error) }),
    );
    return () => asking.abort();
  }, [ask]);
  return result;
}
