import { type SyntheticEvent, useRef, useState } from 'react';
import { messageOf } from '../../../protocol/errors.ts';

/** Runs one action at a time, however often it is asked for, and keeps the reason if it fails. */
export function useSubmit() {
  const running = useRef(false);
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const submit = (action: () => Promise<unknown>) => async (event?: SyntheticEvent) => {
    event?.preventDefault();
    if (running.current) return;
    running.current = true;
    setBusy(true);
    setError(null);
    await action().catch((error) => setError(messageOf(error)));
    running.current = false;
    setBusy(false);
  };
  return { busy, error, submit };
}
