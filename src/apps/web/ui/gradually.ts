import { useEffect, useState } from 'react';
import { afterNextFrame, spareMoment } from '../app/idle.ts';

/**
 * The items to render so far, so that a list that opens long shows its top at once. The rest follow in steps, each of
 * which should fill a screen. After the last step, it gives all of them for good.
 */
export function useGradually<Item>(items: readonly Item[], step: number): readonly Item[] {
  const [count, setCount] = useState(step);
  if (count >= items.length && count !== Infinity) setCount(Infinity);
  useEffect(() => {
    if (count === Infinity) return;
    return afterNextFrame(() => spareMoment({ inSight: true }).then(() => setCount((count) => count + step)));
  }, [count, step]);
  return count >= items.length ? items : items.slice(0, count);
}
