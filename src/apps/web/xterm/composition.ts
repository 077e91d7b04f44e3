// xterm.js reads composed text out of its textarea on a timer. On a busy page the next key comes before the timer, and a
// syllable is lost. So an input method's events stop here, and its text is sent the moment that it is committed.

import type { Terminal } from '@xterm/xterm';

/** The `keyCode` of a key that the input method has taken. */
const INPUT_METHOD_KEY = 229;
const MODIFIER_KEYS = ['Shift', 'Control', 'Alt', 'AltGraph', 'Meta', 'CapsLock'];

/** Takes over input methods in `element`, which holds `terminal`. */
export function handleComposition(terminal: Terminal, element: HTMLElement): void {
  /** The text being composed, until it is sent. */
  let draft: string | undefined;
  let inputMethodHasKey = false;

  const setDraft = (text: string | undefined) => {
    draft = text;
    showDraft(terminal, text ?? '');
  };

  const onComposition = (event: CompositionEvent) => {
    event.stopPropagation();
    if (event.type === 'compositionstart') return setDraft('');
    if (draft === undefined) return;
    if (event.type === 'compositionupdate') return setDraft(event.data);
    setDraft(undefined);
    terminal.input(event.data);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    inputMethodHasKey = event.keyCode === INPUT_METHOD_KEY;
    if (inputMethodHasKey) return event.stopPropagation();
    if (draft === undefined || MODIFIER_KEYS.includes(event.key)) return;
    // This key is for the program, and the text that was typed before it must arrive before it.
    terminal.input(draft);
    setDraft(undefined);
  };

  /** Punctuation, and the keys of a phone's keyboard, are taken by the input method and come out with no composition. */
  const onInput = (event: Event) => {
    if (!inputMethodHasKey) return;
    event.stopPropagation();
    const { inputType, data } = event as InputEvent;
    if (inputType === 'insertText' && data) terminal.input(data);
    else if (inputType === 'deleteContentBackward' && draft === undefined) terminal.input('\x7f');
  };

  element.addEventListener('compositionstart', onComposition, true);
  element.addEventListener('compositionupdate', onComposition, true);
  element.addEventListener('compositionend', onComposition, true);
  element.addEventListener('keydown', onKeyDown, true);
  element.addEventListener('input', onInput, true);
}

/** Uses xterm.js's own element for this, at its textarea, which it keeps at the cursor. */
function showDraft({ element, textarea, options }: Terminal, text: string): void {
  const view = element?.querySelector<HTMLElement>('.composition-view');
  if (!view || !textarea) return;
  const { left, top, lineHeight } = textarea.style;
  Object.assign(view.style, { left, top, lineHeight, fontSize: `${options.fontSize}px` });
  view.textContent = text;
  view.classList.toggle('active', text !== '');
}
