// Every shortcut is Command with a key on a Mac, and Ctrl+Shift with it elsewhere: the chords that terminals keep.

import { PANE_COMMANDS, type PaneCommand } from './commands.ts';
import { IS_APPLE } from './device.ts';
import type { Workbench } from './workbench.ts';

export const WINDOW_SHORTCUTS: Record<string, { title: string; run(workbench: Workbench): void }> = {
  ']': { title: 'Next pane', run: (workbench) => workbench.revealNeighbor(1) },
  '[': { title: 'Previous pane', run: (workbench) => workbench.revealNeighbor(-1) },
  B: {
    title: 'Go to the sidebar',
    run: () => [...document.querySelectorAll<HTMLElement>('.sidebar [aria-current="true"]')].at(-1)?.focus(),
  },
};

export const shortcutLabel = (key: string) => (IS_APPLE ? `⌘${key}` : `Ctrl+Shift+${key}`);

const BRACKETS: Record<string, string> = { BracketLeft: '[', BracketRight: ']' };

function shortcutKey(event: KeyboardEvent): string | undefined {
  const { metaKey, ctrlKey, shiftKey, altKey } = event;
  const chord = IS_APPLE ? metaKey && !ctrlKey && !shiftKey : ctrlKey && shiftKey && !metaKey;
  if (!chord || altKey) return undefined;
  // Only `keyCode` follows a Latin layout such as Dvorak and still gives a Latin letter under a Cyrillic one.
  return event.keyCode >= 65 && event.keyCode <= 90 ? String.fromCharCode(event.keyCode) : BRACKETS[event.code];
}

function actionFor(key: string, workbench: Workbench): (() => void) | undefined {
  const shortcut = WINDOW_SHORTCUTS[key];
  if (shortcut) return () => shortcut.run(workbench);
  const pane = workbench.activePane;
  const command = Object.values<PaneCommand>(PANE_COMMANDS).find((command) => command.key === key);
  return pane && command && (() => command.run(workbench, pane));
}

export function listenForShortcuts(workbench: Workbench): () => void {
  const onKeyDown = (event: KeyboardEvent) => {
    const key = shortcutKey(event);
    const action = key && !workbench.ui.getSnapshot().dialog && actionFor(key, workbench);
    if (!action) return;
    event.stopPropagation();
    // The browser's own paste needs no permission, and its own Command-C also copies from the rest of the page.
    if (key === PANE_COMMANDS.paste.key || (IS_APPLE && key === PANE_COMMANDS.copy.key)) return;
    event.preventDefault();
    if (!event.repeat) action();
  };
  window.addEventListener('keydown', onKeyDown, true);
  return () => window.removeEventListener('keydown', onKeyDown, true);
}
