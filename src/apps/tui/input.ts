// Where the keys and pastes of the terminal workspace go.

import { PASTE_TOO_LARGE } from '../../protocol/limits.ts';
import { runKey } from './commands/index.ts';
import { type Key, Keyboard } from './keyboard.ts';
import { prefixIn } from './keymap.ts';
import { WorkspaceMouse } from './mouse.ts';
import { readReport } from './reports.ts';
import type { Tui } from './tui.ts';

/** Someone who knows the key presses it sooner, and is spared a flash of the list of keys. */
const HESITATION_MS = 400;

function whyDropped({ cover, target, control, keys, controlsSelection }: Tui): string | null {
  if (cover.isOn) return 'Not pasted: nothing here takes text.';
  if (target?.exitCode != null) return 'Input is off: the program has exited.';
  if (!target && controlsSelection) return `No pane is here to type into. ${keys.label('help')} lists the keys.`;
  if (control.phase === 'observing') return `Input is off. ${keys.label('control')} takes control.`;
  // The status line says why.
  return controlsSelection ? null : 'Not sent: control is not confirmed.';
}

export class WorkspaceInput {
  readonly keyboard: Keyboard;
  /** The user has pressed the prefix, and nothing since. */
  showsKeys = false;
  readonly #mouse: WorkspaceMouse;
  #hesitation: NodeJS.Timeout | undefined;

  constructor(private readonly tui: Tui) {
    this.#mouse = new WorkspaceMouse(tui);
    this.keyboard = new Keyboard({
      prefix: () => prefixIn(tui.state),
      claims: ({ name, bytes }) => tui.cover.isOn || (name === null && readReport(bytes) !== null),
      claimed: (key) => this.#claimed(key),
      prepare: () => this.#awaitReceiver(),
      typed: (bytes, deliberate) => {
        const isSent = tui.receiver?.view.write(bytes);
        if (deliberate) this.#noteInput(isSent);
      },
      pasted: (bytes) => this.#pasted(bytes),
      prefixChanged: () => this.#prefixChanged(),
      command(key) {
        tui.notices.tell(null);
        tui.typing.startOver();
        runKey(tui, key);
      },
      waitFailed: () => tui.typing.interrupt(),
    });
  }

  /** Keys for a pane that was selected a moment ago, or that another client has left idle, wait for the server's word. */
  #awaitReceiver(): void {
    const { control, controlsSelection, cover, display, receiver, typing, target } = this.tui;
    if (receiver && !receiver.view.opening) return;
    if (cover.isOn || typing.isInterrupted || target?.exitCode !== null) return;
    const mustAsk = controlsSelection && (control.phase === 'requesting' || control.phase === 'waiting');
    if (!mustAsk && !control.held) return;
    // Keys go by the pane's view, and control may have been given before that was drawn.
    this.tui.draw();
    const opening = display.tiles.get(target.id)?.view.opening;
    if (opening) this.keyboard.wait(opening);
    if (mustAsk) this.keyboard.wait(control.request(target.id).then(() => control.held || Promise.reject()));
  }

  #noteInput(isSent: boolean | undefined): void {
    const { tui } = this;
    if (isSent) {
      tui.typing.delivered();
      tui.cover.noteMove();
      return;
    }
    if (tui.controlsSelection && !tui.cover.isOn) tui.typing.interrupt();
    tui.notices.tell(whyDropped(tui));
  }

  #pasted(bytes: Buffer | null): void {
    const { tui } = this;
    const { overlay, history, isOn } = tui.cover;
    if (!bytes) tui.notices.fail(PASTE_TOO_LARGE);
    else if (!isOn) this.#noteInput(tui.receiver?.view.paste(bytes));
    else if ((overlay ?? history)?.paste?.(bytes.toString())) tui.changed();
    else this.#noteInput(false);
  }

  #claimed({ name, bytes }: Key): void {
    const { tui } = this;
    const report = name === null ? readReport(bytes) : null;
    // What cannot be seen must not be answered.
    if (name !== null && tui.fits) this.#coverKey(name);
    else if (report?.type === 'mouse') this.#mouse.take(report);
    else if (report?.type === 'focus') {
      tui.setFocused(report.focused);
      // The server drops it if the program has not asked for it.
      tui.receiver?.view.write(bytes);
    }
  }

  #coverKey(name: string): void {
    const { tui } = this;
    const { overlay, history } = tui.cover;
    if (overlay && tui.typing.isInterrupted && name !== 'Escape') {
      tui.refuseText(tui.notices.hint ?? 'Keys are dropped until you pause.');
      return;
    }
    tui.notices.tell(null);
    if (!overlay) history?.key(name);
    else if ((name === 'Escape' || name === 'C-c') && !overlay.keepsEscape) tui.close(overlay);
    else overlay.key(name, tui.state);
  }

  #prefixChanged(): void {
    clearTimeout(this.#hesitation);
    this.showsKeys = false;
    this.tui.changed();
    if (!this.keyboard.afterPrefix) return;
    this.#hesitation = setTimeout(() => {
      this.showsKeys = true;
      this.tui.changed();
    }, HESITATION_MS);
  }
}
