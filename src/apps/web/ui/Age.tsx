import { useEffect, useState } from 'react';
import { age } from '../../../protocol/text.ts';

/** The time, renewed this often. */
export function useNow(everyMs: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}

export function Age({ since }: { since: string }) {
  return (
    <time className="age" dateTime={since}>
      {age(since, useNow(1000))}
    </time>
  );
}

export const clockTime = (iso: string): string =>
  new Date(iso).toLocaleString(undefined, {
    weekday: new Date(iso).toDateString() === new Date().toDateString() ? undefined : 'short',
    hour: 'numeric',
    minute: '2-digit',
  });
