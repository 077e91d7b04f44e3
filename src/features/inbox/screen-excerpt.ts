// Some dialogs are reported with no text, such as Codex's about trust, hooks and MCP forms. Their words are only on the
// screen. What is read here is shown to the user, and decides nothing.

import { screenText } from '../../panes/observe.ts';
import type { Pane } from '../../panes/pane.ts';

/** Agents draw a dialog last. This holds a long one, and little of what came before a short one. */
const MOST_LINES = 24;

/** A dialog is drawn a moment after it is reported. */
const SETTLE_MS = 150;

const BORDERS = /^[\s\u2500-\u259f]+|[\s\u2500-\u259f]+$/g;

function excerptOf(screen: string): string {
  // A screen that ends in a box shows just where the dialog begins.
  const start = screen.trimEnd().endsWith('╯') ? Math.max(0, screen.lastIndexOf('╭')) : 0;
  const lines = screen
    .slice(start)
    .split('\n')
    .map((line) => line.replace(BORDERS, '').replace(/ {3,}/g, '  '));
  return lines.filter(Boolean).slice(-MOST_LINES).join('\n');
}

/** The end of a pane's screen, kept up to date while a request needs it. */
export class ScreenExcerpt {
  #request: string | null = null;
  #text = '';
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly pane: Pane,
    private readonly changed: () => void,
  ) {
    pane.on('flowed', () => this.#readSoon());
    pane.on('closed', () => clearTimeout(this.#timer));
  }

  /** Null stops following. The screen cannot be read at once, since this may be called while it is being written. */
  follow(request: string | null): string {
    if (request === this.#request) return this.#text;
    [this.#request, this.#text] = [request, ''];
    this.#readSoon();
    return this.#text;
  }

  /** Reads now what would be read in a moment. */
  flush(): void {
    if (!this.#timer) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#request === null) return;
    this.#text = excerptOf(screenText(this.pane));
    this.changed();
  }

  #readSoon(): void {
    if (this.#request !== null) this.#timer ??= setTimeout(() => this.flush(), SETTLE_MS);
  }
}
