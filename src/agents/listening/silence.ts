// For a CLI that draws a spinner all through a turn, and goes on saying working under a dialog that stops it.
// Only whether there is output counts, and nothing of what it shows.

import { descendants, processes } from '../../platform/processes.ts';
import { REMOTE_KINDS } from '../../protocol/task.ts';
import type { Tracker } from '../tracker.ts';

/** With its spinner turned off it still counts seconds. */
const LOOK_MS = 1500;

/** One look in a row is not enough: a key or a resize redraws the dialog, and a busy machine delays a frame. */
const LOOKS = 2;

/** Whether silence can mean nothing but a dialog. A tool that has the focus stops the spinner as well. */
function couldDraw({ pane: { record }, tracked, followed }: Tracker): boolean {
  // A connection that drops is silent too.
  const distant = record.plainHost || REMOTE_KINDS.some((kind) => kind === record.sandbox?.kind);
  if (record.paused || followed.aside || distant) return false;
  return tracked.asks.length === 0 && !descendants(record.pid).some(({ pid }) => processes.isRunnable(pid));
}

export function followSilence(tracker: Tracker): void {
  const { pane } = tracker;
  let timer: NodeJS.Timeout | undefined;
  let flowed = false;
  /** How many looks in a row have disagreed with the phase. */
  let contrary = 0;

  function look(): void {
    pane.pump?.readAll();
    const silent = tracker.tracked.title === 'silent';
    contrary = (silent ? flowed : !flowed && couldDraw(tracker)) ? contrary + 1 : 0;
    flowed = false;
    if (contrary < LOOKS || !timer) return;
    contrary = 0;
    tracker.hear('title', () => [{ type: 'phase', phase: silent ? 'working' : 'silent' }]);
    tracker.commit();
  }

  function stop(): void {
    clearInterval(timer);
    [timer, contrary] = [undefined, 0];
  }

  pane.on('flowed', () => {
    flowed = true;
  });
  pane.on('closed', stop);
  tracker.on('changed', () => {
    const { title } = tracker.tracked;
    if (tracker.adapter?.silentUnderDialogs && (title === 'working' || title === 'silent'))
      timer ??= setInterval(look, LOOK_MS);
    else stop();
  });
}
