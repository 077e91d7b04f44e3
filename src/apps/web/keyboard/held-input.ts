import { Terminal } from '@xterm/xterm';
import { type InputHandlers, listenForInput } from '../xterm/input.ts';

/** Takes the keyboard for a pane that is still starting, and keeps what is typed or pasted for it. */
export class HeldInput {
  readonly #frame = Object.assign(document.createElement('div'), { className: 'unseen' });
  readonly #held: ((pane: InputHandlers) => void)[] = [];
  #pane: InputHandlers | undefined;

  constructor() {
    // Only a terminal knows the bytes of each key, and of an input method's text.
    const terminal = new Terminal({ cols: 2, rows: 1, scrollback: 0 });
    const hold = (input: (pane: InputHandlers) => void) => (this.#pane ? input(this.#pane) : this.#held.push(input));
    listenForInput(terminal, this.#frame, {
      keys: (bytes) => hold((pane) => pane.keys(bytes)),
      paste: (text) => hold((pane) => pane.paste(text)),
      files: (files) => hold((pane) => pane.files(files)),
      clipboard: () => hold((pane) => pane.clipboard()),
      mouse() {},
    });
    terminal.open(document.body.appendChild(this.#frame));
    terminal.textarea?.setAttribute('aria-label', 'The pane that is starting');
    terminal.focus();
    this.#frame.addEventListener('focusout', () =>
      setTimeout(() => {
        if (this.focused) return;
        terminal.dispose();
        this.#frame.remove();
      }),
    );
  }

  /** False once the user has gone elsewhere. */
  get focused(): boolean {
    return this.#frame.contains(document.activeElement);
  }

  /** It also passes on what comes later, until the pane takes the focus. */
  passTo(pane: InputHandlers): void {
    this.#pane = pane;
    for (const input of this.#held.splice(0)) input(pane);
  }

  /** Returns whether anything was held. */
  discard(): boolean {
    if (this.focused) (document.activeElement as HTMLElement).blur();
    return this.#held.splice(0).length > 0;
  }
}
