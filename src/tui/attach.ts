import type { Client } from '../client/client.ts';
import type { View } from '../client/view.ts';
import { messageOf } from '../protocol/errors.ts';
import type { Input } from '../protocol/input-decoder.ts';
import { type InputModes, NO_INPUT_MODES } from '../protocol/input-modes.ts';
import { PASTE_TOO_LARGE } from '../protocol/limits.ts';
import type { ViewEvent } from '../protocol/messages.ts';
import { printable } from '../protocol/text.ts';
import { OuterTerminal } from './outer-terminal.ts';

const PREFIX = 'C-g';
const NOTICE_MS = 3000;
const HELP = 'Ctrl-g, then: d detach, c control, t take control, r release, Ctrl-g send it';

export type Departure = 'detached' | 'closed' | 'incompatible';

/** One pane on the whole of this terminal. It draws nothing of its own but a passing notice on the last row. */
export class Attachment {
  readonly #terminal: OuterTerminal;
  readonly #view: View;
  #paneModes: InputModes = NO_INPUT_MODES;
  #afterPrefix = false;
  #notice: { text: string; timer: NodeJS.Timeout | undefined } | undefined;
  #was = { controlling: false, online: true, exited: false };

  /** With `wantsControl`, control is asked for again after a reconnect. */
  constructor(
    private readonly client: Client,
    private readonly pane: string,
    private wantsControl: boolean,
    private readonly depart: (how: Departure) => void,
  ) {
    this.#terminal = new OuterTerminal({
      input: (inputs) => this.#input(inputs),
      resized: () => this.#view.update({ size: this.#terminal.size }),
      lost: () => this.#leave('detached'),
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
    client.subscribe(() => this.#stateChanged());
    this.#stateChanged();
  }

  #input(inputs: Input[]): void {
    let typed: Buffer[] = [];
    const flush = () => {
      if (typed.length > 0 && !this.#view.write(typed.length === 1 ? (typed[0] as Buffer) : Buffer.concat(typed)))
        this.#explainDropped();
      typed = [];
    };
    for (const input of inputs) {
      if (input.type === 'paste') {
        flush();
        if (!input.bytes) this.#notify(PASTE_TOO_LARGE);
        else if (!this.#view.paste(input.bytes)) this.#explainDropped();
      } else if (!this.#afterPrefix) {
        if (input.name === PREFIX) this.#afterPrefix = true;
        else typed.push(input.bytes);
      } else if (input.name !== null) {
        this.#afterPrefix = false;
        if (input.name === PREFIX) typed.push(input.bytes);
        flush();
        if (input.name !== PREFIX) this.#command(input.name);
      }
    }
    flush();
  }

  #command(key: string): void {
    if (key === 'd') this.#leave('detached');
    else if (key === 'c' || key === 't') this.#takeControl(key === 't');
    else if (key === 'r') {
      this.wantsControl = false;
      this.client.api.panes.releaseControl({ pane: this.pane }).catch(() => {});
    } else this.#notify(HELP);
  }

  #takeControl(take: boolean): void {
    this.wantsControl = true;
    this.client.api.panes.takeControl({ pane: this.pane, take }).then(
      () => this.#clearNotice(),
      (error) => {
        this.wantsControl = false;
        this.#notify(`Ctrl-g t takes control. ${messageOf(error)}`);
      },
    );
  }

  #explainDropped(): void {
    if (this.#was.online) this.#notify('Observing: input is off. Ctrl-g c takes control, Ctrl-g d detaches.');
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
    this.#terminal.modes = this.client.controls(this.pane) ? this.#paneModes : NO_INPUT_MODES;
  }

  #stateChanged(): void {
    const { status, state } = this.client.getSnapshot();
    if (status === 'incompatible') this.#leave('incompatible');
    const pane = state.panes[this.pane];
    const was = this.#was;
    const now = {
      controlling: this.client.controls(this.pane),
      online: status !== 'offline',
      exited: pane?.exitCode != null,
    };
    this.#was = now;
    this.#applyModes();

    if (!now.online) this.#notify('Reconnecting: input is off. Ctrl-g d detaches.', { lasting: true });
    else if (!was.online && this.wantsControl) this.#takeControl(false);
    else if (!was.online) this.#clearNotice();
    else if (now.exited && !was.exited) this.#notify(`Exited with code ${pane?.exitCode}. Ctrl-g d detaches.`);
    else if (was.controlling && !now.controlling && this.wantsControl) {
      this.wantsControl = false;
      this.#notify(`Control was taken by ${pane?.control?.label ?? 'a script'}. Ctrl-g c asks for it again.`);
    } else if (now.controlling && pane?.state === 'done')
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
