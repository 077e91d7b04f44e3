import { type MouseEvent, useRef } from 'react';

/** Slower than any system's double click. A user who means the next item has read it first, or moved the pointer. */
const REPEAT_MS = 1000;
const SLACK_PX = 4;

/**
 * Gives an `onClickCapture` for a list whose buttons take their item away, so that the next item's slides under the
 * pointer. It drops a second click on the same spot, for buttons marked `data-once`.
 */
export function useOneClick(): (event: MouseEvent) => void {
  const last = useRef<{ x: number; y: number; at: number }>(null);
  return (event) => {
    const { target, detail, clientX: x, clientY: y, timeStamp: at } = event;
    // A key's click has no place.
    if (detail === 0 || !(target as Element).closest('[data-once]')) return;
    const before = last.current;
    if (before && at - before.at < REPEAT_MS && Math.hypot(x - before.x, y - before.y) <= SLACK_PX)
      event.stopPropagation();
    else last.current = { x, y, at };
  };
}

/** An `onClickCapture` for buttons that start something: a double click starts one. */
export function dropDoubleClick(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation();
}
