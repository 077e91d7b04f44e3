import type { MouseEvent } from 'react';

let pending: (() => void) | undefined;

function runPending(): void {
  const action = pending;
  pending = undefined;
  action?.();
}

// As the page's first listeners, these keep later input from overtaking the click, and so from reaching the wrong pane.
for (const type of ['keydown', 'paste', 'beforeinput', 'pointerdown']) window.addEventListener(type, runPending, true);

/**
 * A click handler that acts in a task of its own. Chromium handles a click that comes with a move inside the frame, which
 * would make one long task of rendering other panes and drawing them.
 */
export const afterClick =
  (action: () => void) =>
  ({ nativeEvent }: MouseEvent): void => {
    runPending();
    pending = action;
    // A tap or a key comes with no move, so it need not wait.
    if ((nativeEvent as PointerEvent).pointerType === 'mouse') setTimeout(runPending);
    else runPending();
  };
