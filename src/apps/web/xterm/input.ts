import type { Terminal } from '@xterm/xterm';
import { handleComposition } from './composition.ts';

export interface InputHandlers {
  keys(bytes: Uint8Array): void;
  mouse(bytes: Uint8Array): void;
  paste(text: string): void;
  files(files: File[]): void;
  /** A paste brought nothing. Pasting as plain text, which Ctrl+Shift+V is, leaves out a picture. */
  clipboard(): void;
}

const encoder = new TextEncoder();
const MOUSE_REPORT = /^\x1b\[[<M]/;
const FOCUS_REPORT = /^\x1b\[[IO]$/;

/** Passes on what the user does in `element`, which holds `terminal`. */
export function listenForInput(terminal: Terminal, element: HTMLElement, handlers: InputHandlers): void {
  terminal.onData((data) => {
    // xterm.js also sends one whenever a replay turns the mode on. The pane's session reports focus itself.
    if (!data || FOCUS_REPORT.test(data)) return;
    if (MOUSE_REPORT.test(data)) handlers.mouse(encoder.encode(data));
    else handlers.keys(encoder.encode(data));
  });
  terminal.onBinary((data) => handlers.mouse(Uint8Array.from(data, (byte) => byte.charCodeAt(0))));

  handleComposition(terminal, element);

  // Caught on the way down, before xterm.js sees it: the server brackets a paste.
  element.addEventListener('paste', (event) => passPaste(event, handlers), true);
}

export function passPaste(event: ClipboardEvent, handlers: InputHandlers): void {
  event.preventDefault();
  event.stopPropagation();
  const text = event.clipboardData?.getData('text/plain') ?? '';
  const files = [...(event.clipboardData?.files ?? [])];
  // A spreadsheet copies a picture beside its text, and a file manager copies names beside its files.
  if (files.length > 0 && (!text || files.some(({ name }) => text.includes(name)))) handlers.files(files);
  else if (text) handlers.paste(text);
  else handlers.clipboard();
}
