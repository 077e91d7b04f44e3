// Whether the user has been away, so that the board can open on what happened meanwhile.

import { Store } from '../app/store.ts';

/** Longer than a meeting, and shorter than a night. */
const ABSENCE_MS = 2 * 60 * 60_000;
const STEP_MS = 60_000;

/** These are the browser's, so that being at work in one tab counts for all. */
const [LAST_PRESENT, ABSENT_SINCE] = ['paddock.last-present', 'paddock.absent-since'];

/** When the last absence began, until its report has been read. */
export const absence = new Store<{ since: string | null }>({ since: null });

function noteAbsence(): void {
  const last = localStorage.getItem(LAST_PRESENT);
  if (last && Date.now() - Date.parse(last) > ABSENCE_MS) localStorage.setItem(ABSENT_SINCE, last);
  absence.update({ since: localStorage.getItem(ABSENT_SINCE) });
}

export function endAbsence(): void {
  localStorage.setItem(LAST_PRESENT, new Date().toISOString());
  localStorage.removeItem(ABSENT_SINCE);
  absence.update({ since: null });
}

export function watchPresence(): void {
  let noted = 0;
  const notePresence = () => {
    if (Date.now() - noted < STEP_MS) return;
    noted = Date.now();
    noteAbsence();
    localStorage.setItem(LAST_PRESENT, new Date().toISOString());
  };
  for (const type of ['keyup', 'click']) window.addEventListener(type, notePresence, true);
  document.addEventListener('visibilitychange', noteAbsence);
  setInterval(noteAbsence, STEP_MS);
  noteAbsence();
}
