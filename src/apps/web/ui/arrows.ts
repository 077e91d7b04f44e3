import type { KeyboardEvent } from 'react';

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

/** A key handler by which the up and down arrows move the focus among the elements that match `selector`. */
export const arrowsAmong = (selector: string) => (event: KeyboardEvent) => {
  const step = STEPS[event.key];
  const stops = step ? [...event.currentTarget.querySelectorAll<HTMLElement>(selector)] : [];
  const here = stops.indexOf(event.target as HTMLElement);
  if (!step || here === -1) return;
  event.preventDefault();
  stops[here + step]?.focus();
};
