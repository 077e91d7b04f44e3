// How the user gets from a pane's conversation back to its terminal.

import { type ClipboardEvent, type KeyboardEvent, type TouchEvent, useRef, type WheelEvent } from 'react';
import { SWIPE_PIXELS } from '../pane/lookback.ts';
import type { PaneSession } from '../pane/session.ts';
import { swallowRest } from '../ui/held-key.ts';

/** Wheel events this far apart are separate gestures. */
const GESTURE_GAP_MS = 250;

const NOT_SENT = 'Not sent: the agent is waiting for an answer.';

const MODIFIER = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock|F\d+)$/;
const FOR_READING = /^(Tab|Arrow\w+|Page\w+|Home|End)$/;

interface Situation {
  /** The program waits for an answer, which a stray key could give. */
  asking: boolean;
  atEnd(): boolean;
}

/** Handlers for the element that holds the conversation. */
export function useLeaving(session: PaneSession, { asking, atEnd }: Situation) {
  const { lookback, screen } = session;
  const wheel = useRef(0);
  const touchedAt = useRef<number>(undefined);

  const onKeyDown = (event: KeyboardEvent) => {
    const { key, code, ctrlKey, metaKey, shiftKey, target } = event;
    const presses = (key === 'Enter' || key === ' ') && (target as Element).matches('button, a');
    const copies = ctrlKey && code === 'KeyC' && getSelection()?.isCollapsed === false;
    if (metaKey || (ctrlKey && shiftKey) || presses || copies || MODIFIER.test(key) || FOR_READING.test(key)) return;
    screen.focus();
    // Escape would interrupt the agent, and Enter would submit what could not be seen.
    const onlyReturns = key === 'Escape' || key === 'Enter';
    if (onlyReturns || asking) {
      event.preventDefault();
      swallowRest(code);
      if (!onlyReturns) session.hint(NOT_SENT);
      return;
    }
    // A character that the terminal does not take at this event follows the focus there by itself.
    const copy = new globalThis.KeyboardEvent('keydown', event.nativeEvent);
    if (screen.terminal.textarea?.dispatchEvent(copy) === false) event.preventDefault();
  };

  return {
    onKeyDown,
    onPaste(event: ClipboardEvent) {
      event.preventDefault();
      screen.focus();
      const { clipboardData } = event;
      if (asking) session.hint(NOT_SENT);
      else screen.terminal.textarea?.dispatchEvent(new globalThis.ClipboardEvent('paste', { clipboardData }));
    },
    // A scroll that only reaches the end stays. A new one from there leaves.
    onKeyDownCapture({ key, code, repeat }: KeyboardEvent) {
      if (key !== 'PageDown' || repeat || !atEnd()) return;
      swallowRest(code);
      lookback.close();
    },
    onWheelCapture({ deltaY, timeStamp }: WheelEvent) {
      if (deltaY > 0 && timeStamp - wheel.current > GESTURE_GAP_MS && atEnd()) lookback.close();
      wheel.current = timeStamp;
    },
    onTouchStart({ touches }: TouchEvent) {
      touchedAt.current = atEnd() ? touches[0]?.clientY : undefined;
    },
    onTouchEnd({ changedTouches }: TouchEvent) {
      if ((touchedAt.current ?? -Infinity) - (changedTouches[0]?.clientY ?? 0) > SWIPE_PIXELS) lookback.close();
    },
  };
}
