// In a review, letters are commands, and Space and Enter press what has the focus. A sentence that misses its field, such
// as a comment's second line, would spell "merge, and confirm". So once keys read as text, the rest of them do nothing.

import { isField } from '../commands/shortcuts.ts';
import { TypingRun } from './typing.ts';

const HAS_LETTER_KEYS = '.tasks, .changes';
const READS_ITS_OWN = '.pane, [role="menu"]';
const MODIFIER = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock)$/;

const isCharacter = ({ key, ctrlKey, metaKey }: KeyboardEvent) => [...key].length === 1 && !ctrlKey && !metaKey;

/** A field, or a terminal. */
const takesText = (target: EventTarget | null) => isField(target) || target instanceof HTMLTextAreaElement;

const takesCommands = (target: EventTarget | null): target is HTMLElement =>
  target instanceof HTMLElement &&
  !takesText(target) &&
  target.closest(HAS_LETTER_KEYS) !== null &&
  !target.closest(READS_ITS_OWN);

export function catchStrayText(onDropped: () => void): void {
  /** It is broken while its keys are text. */
  const run = new TypingRun();
  const beforeCommands = (event: KeyboardEvent) => {
    const { key, target, timeStamp } = event;
    if (MODIFIER.test(key)) return;
    run.key(timeStamp);
    if (!isCharacter(event) && key !== 'Backspace' && (key !== 'Enter' || takesText(target))) run.end();
    // A field may go away between two of its letters.
    else if (takesText(target)) run.break();
    else if (run.broken && takesCommands(target)) {
      event.preventDefault();
      event.stopPropagation();
      onDropped();
    }
  };
  const afterCommands = (event: KeyboardEvent) => {
    const { key, target, defaultPrevented } = event;
    if (defaultPrevented || !isCharacter(event) || key === ' ' || !takesCommands(target)) return;
    run.break();
    // The text's first letter opened this dialog, and a space after a pause must not confirm it.
    if (target.matches('dialog [type="submit"]')) target.blur();
  };
  window.addEventListener('pointerdown', () => run.end(), true);
  window.addEventListener('keydown', beforeCommands, true);
  window.addEventListener('keydown', afterCommands);
}
