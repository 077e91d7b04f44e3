// In a review and on an inbox card, letters are commands, and Space and Enter press what has the focus. A sentence that
// misses its field would spell "merge, and confirm", or "allow". So once keys read as text, the rest of them do nothing.

import { isField } from '../commands/shortcuts.ts';
import { TypingRun } from './typing.ts';

const HAS_LETTER_KEYS = '.tasks, .changes, .cards';
const READS_ITS_OWN = '.pane, [role="menu"]';
const CONFIRMS = 'dialog [type="submit"]';
const MODIFIER = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock)$/;

const isCharacter = ({ key, ctrlKey, metaKey }: KeyboardEvent) => [...key].length === 1 && !ctrlKey && !metaKey;

/** A field, or a terminal. */
const takesText = (target: EventTarget | null) => isField(target) || target instanceof HTMLTextAreaElement;

const takesCommands = (target: EventTarget | null): target is HTMLElement =>
  target instanceof HTMLElement &&
  !takesText(target) &&
  // The nearest decides, since a pane holds cards and a task's page holds a pane.
  target.closest(`${HAS_LETTER_KEYS}, ${READS_ITS_OWN}`)?.matches(HAS_LETTER_KEYS) === true;

/** The text's first letter may have opened a dialog, and a space after a pause must not confirm it. */
function leaveConfirmation(target: HTMLElement): void {
  if (target.matches(CONFIRMS)) target.blur();
}

export function catchStrayText(onDropped: () => void): void {
  /** It is broken while its keys are text. */
  const run = new TypingRun();
  let afterLetter = false;
  const beforeCommands = (event: KeyboardEvent) => {
    const { key, target, timeStamp } = event;
    if (MODIFIER.test(key)) return;
    const endsWord = run.key(timeStamp) && afterLetter && key === ' ';
    afterLetter = isCharacter(event) && key !== ' ';
    // A word of one letter has opened this dialog.
    if (endsWord && takesCommands(target) && target.matches(CONFIRMS)) run.break();
    if (!isCharacter(event) && key !== 'Backspace' && (key !== 'Enter' || takesText(target))) run.end();
    // A field may go away between two of its letters.
    else if (takesText(target)) run.break();
    else if (run.broken && takesCommands(target)) {
      event.preventDefault();
      event.stopPropagation();
      leaveConfirmation(target);
      onDropped();
    }
  };
  const afterCommands = (event: KeyboardEvent) => {
    const { key, target, defaultPrevented } = event;
    if (defaultPrevented || !isCharacter(event) || key === ' ' || !takesCommands(target)) return;
    run.break();
    leaveConfirmation(target);
  };
  window.addEventListener('pointerdown', () => run.end(), true);
  window.addEventListener('keydown', beforeCommands, true);
  window.addEventListener('keydown', afterCommands);
}
