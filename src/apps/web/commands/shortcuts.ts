// Every shortcut is Command with a key on a Mac, and Ctrl+Shift with it elsewhere: the chords that terminals keep.

import { IS_APPLE } from '../app/device.ts';
import type { HostSession } from '../app/host-session.ts';

export const shortcutLabel = (key: string) => (IS_APPLE ? `⌘${key}` : `Ctrl+Shift+${key}`);

const NAMED_KEYS: Record<string, string> = {
  BracketLeft: '[',
  BracketRight: ']',
  Slash: '/',
  Backslash: '\\',
  Comma: ',',
  Period: '.',
  Quote: "'",
  Enter: 'Enter',
};

function shortcutKey(event: KeyboardEvent): string | undefined {
  const { metaKey, ctrlKey, shiftKey, altKey } = event;
  const chord = IS_APPLE ? metaKey && !ctrlKey && !shiftKey : ctrlKey && shiftKey && !metaKey;
  // Programs read Ctrl with these three, wherever a layout puts them.
  if (!chord || altKey || '_@^'.includes(event.key)) return undefined;
  // Only `keyCode` follows a Latin layout such as Dvorak and still gives a Latin letter under a Cyrillic one.
  return event.keyCode >= 65 && event.keyCode <= 90 ? String.fromCharCode(event.keyCode) : NAMED_KEYS[event.code];
}

export const isField = (target: EventTarget | null): boolean =>
  target instanceof HTMLElement &&
  (target.isContentEditable || target.matches('input, select, textarea:not(.xterm-helper-textarea)'));

export function listenForShortcuts({ commands }: HostSession): () => void {
  const onKeyDown = (event: KeyboardEvent) => {
    const key = shortcutKey(event);
    if (!key || document.querySelector('dialog:modal')) return;
    const inField = isField(event.target);
    const command = commands.available.find((command) => command.key === key && !(inField && command.yieldsToFields));
    // A shortcut that does not apply just now is still no input for a program.
    const inTerminal = event.target instanceof Element && event.target.matches('.xterm-helper-textarea');
    if (!command && !(inTerminal && commands.getSnapshot().commands.some((known) => known.key === key))) return;
    event.stopPropagation();
    // The browser's own paste needs no permission, and its own Command-C also copies from the rest of the page.
    if (key === 'V' || (IS_APPLE && key === 'C')) return;
    event.preventDefault();
    if (!event.repeat) command?.run();
  };
  window.addEventListener('keydown', onKeyDown, true);
  return () => window.removeEventListener('keydown', onKeyDown, true);
}
