import type { Client } from '../../client/client.ts';
import { Control } from '../../client/control.ts';
import type { View } from '../../client/view.ts';
import { messageOf } from '../../protocol/errors.ts';
import { type InputModes, NO_INPUT_MODES } from '../../protocol/input-modes.ts';
import { PASTE_TOO_LARGE } from '../../protocol/limits.ts';
import type { ViewEvent } from '../../protocol/messages.ts';
import { printable } from '../../protocol/text.ts';
import { Keyboard, keyLabel, prefixIn } from './keyboard.ts';
import { OuterTerminal } from './outer-terminal.ts';

const NOTICE_MS = 3000;

export type Departure = 'detached' | 'closed' | 'exited' | 'incompatible';

/** One pane on the whole of this terminal. It draws nothing of its own but a passing notice on the last row. */
export class Attachment {
  readonly #terminal: OuterTerminal;
  readonly #view: View;
  readonly #control: Control;
  #paneModes: InputModes = NO_INPUT_MODES;
  #notice: { text: string; timer: NodeJS.Timeout | undefined } | undefined;
  #was = { online: true, exited: false };

  constructor(
    private readonly client: Client,
    private readonly pane: string,
    private readonly how: { control: boolean; untilExit?: boolean },
    private readonly depart: (how: Departure) => void,
  ) {
    const keyboard = new Keyboard({
      prefix: () => prefixIn(client.getSnapshot().state),
      typed: (bytes) => (this.#control.held && this.#view.write(bytes)) || this.#explainDropped(),
      pasted: (bytes) => {
        if (!bytes) this.#notify(PASTE_TOO_LARGE);
        else if (!this.#control.held || !this.#view.paste(bytes)) this.#explainDropped();
      },
      command: (key) => this.#command(key),
    });
    this.#terminal = new OuterTerminal({
      input: (inputs) => keyboard.take(inputs),
      resized: () => this.#view.update({ size: this.#terminal.size }),
      lost: () => this.#leave('detached'),
    });
    this.#control = new Control(client, {
      changed: () => {
        this.#applyModes();
        if (this.#control.held) this.#clearNotice();
      },
      refused: (error) => this.#notify(`${this.#prefix} t takes control. ${messageOf(error)}`),
      taken: (_, by) => this.#notify(`Control was taken by ${by}. ${this.#prefix} c asks for it again.`),
    });
    const viewport = { role: 'desktop', size: this.#terminal.size, rows: { left: 0, top: 0, cursor: true } } as const;
    this.#view = client.openView(pane, viewport, {
      output: (bytes, shown) => {
        this.#terminal.write(bytes);
        if (this.#notice) this.#drawNotice(this.#notice.text);
        shown();
      },
      event: (event) => this.#event(event),
    });
    if (how.control) this.#control.adopt(pane);
    client.subscribe(() => this.#stateChanged());
    this.#stateChanged();
  }

  get #prefix(): string {
    return keyLabel(prefixIn(this.client.getSnapshot().state));
  }

  #command(key: string): void {
    const prefix = this.#prefix;
    if (key === 'd') this.#leave('detached');
    else if (key === 'c' || key === 't') this.#control.request(this.pane, key === 't');
    else if (key === 'r') this.#control.release();
    else this.#notify(`${prefix}, then: d detach, c control, t take control, r release, ${prefix} send it`);
  }

  #explainDropped(): void {
    const prefix = this.#prefix;
    if (this.#was.online) this.#notify(`Observing: input is off. ${prefix} c takes control, ${prefix} d detaches.`);
  }

  #event(event: ViewEvent): void {
    if (event.type === 'modes') {
      this.#paneModes = event.modes;
      this.#applyModes();
    } else if (event.type === 'clipboard') this.#terminal.copy(event.text);
    else if (event.type === 'bell') this.#terminal.write('\x07');
    else if (event.type === 'input-refused') this.#notify(event.message);
    else if (event.type === 'closed') this.#leave('closed');
  }

  /** An observer keeps its own mouse, to select text with. */
  #applyModes(): void {
    this.#terminal.modes = this.#control.held ? this.#paneModes : NO_INPUT_MODES;
  }

  #stateChanged(): void {
    const { status, state } = this.client.getSnapshot();
    if (status === 'incompatible') this.#leave('incompatible');
    const pane = state.panes[this.pane];
    const was = this.#was;
    const now = { online: status !== 'offline', exited: pane?.exitCode != null };
    this.#was = now;

    if (now.exited && this.how.untilExit) this.#leave('exited');
    else if (!now.online) this.#notify(`Reconnecting: input is off. ${this.#prefix} d detaches.`, { lasting: true });
    else if (!was.online) this.#clearNotice();
    else if (now.exited && !was.exited) this.#notify(`Exited with code ${pane?.exitCode}. ${this.#prefix} d detaches.`);
    else if (this.client.controls(this.pane) && pane?.state === 'done')
      this.client.api.panes.seen({ pane: this.pane }).catch(() => {});
  }

  #notify(text: string, { lasting = false } = {}): void {
    clearTimeout(this.#notice?.timer);
    this.#notice = { text, timer: lasting ? undefined : setTimeout(() => this.#clearNotice(), NOTICE_MS) };
    this.#drawNotice(text);
  }

  #drawNotice(text: string): void {
    const { rows } = this.#terminal.size;
    this.#terminal.write(`\x1b7\x1b[${rows};1H\x1b[?7l\x1b[0m\x1b[2K\x1b[7m ${printable(text)} \x1b[?7h\x1b8`);
  }

  #clearNotice(): void {
    if (!this.#notice) return;
    clearTimeout(this.#notice.timer);
    this.#notice = undefined;
    this.#view.update({});
  }

  #leave(how: Departure): void {
    this.#terminal.restore();
    this.depart(how);
  }
}
