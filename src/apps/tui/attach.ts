import type { Client } from '../../client/client.ts';
import { Control } from '../../client/control.ts';
import { messageOf } from '../../protocol/errors.ts';
import { NO_INPUT_MODES } from '../../protocol/input-modes.ts';
import { PASTE_TOO_LARGE } from '../../protocol/limits.ts';
import type { ViewEvent } from '../../protocol/messages.ts';
import { printable } from '../../protocol/text.ts';
import type { CommandName } from '../../protocol/tui-keys.ts';
import { Keyboard } from './keyboard.ts';
import { Keymap, prefixIn } from './keymap.ts';
import { OuterTerminal } from './outer-terminal.ts';
import type { FullScreenReader } from './reading/full-screen.ts';
import { type Tile, Tiles } from './tiles.ts';

const NOTICE_MS = 3000;

/** A result is marked as seen after this long, if one still shows, so that quick turns do not cost a call each. */
const SEEN_MS = 150;

const COMMANDS = {
  detach: 'detach',
  control: 'control',
  'take-control': 'take control',
  release: 'release',
  history: 'history',
} satisfies { [Name in CommandName]?: string };

export type Departure = 'detached' | 'closed' | 'exited' | 'incompatible';

/** One pane on the whole of this terminal. It draws nothing of its own but its history, and a passing notice on the last row. */
export class Attachment {
  readonly #terminal: OuterTerminal;
  readonly #keyboard: Keyboard;
  readonly #tiles: Tiles;
  readonly #control: Control;
  #reader: FullScreenReader | undefined;
  #notice: { text: string; timer: NodeJS.Timeout | undefined } | undefined;
  #seenTimer: NodeJS.Timeout | undefined;
  #was = { online: true, exited: false };

  constructor(
    private readonly client: Client,
    private readonly pane: string,
    private readonly how: { control: boolean; untilExit?: boolean },
    private readonly depart: (how: Departure) => void,
  ) {
    this.#keyboard = new Keyboard({
      prefix: () => prefixIn(client.getSnapshot().state),
      claims: () => this.#reader !== undefined,
      claimed: (key) => this.#reader?.take(key),
      typed: (bytes, deliberate) => this.#receiver?.view.write(bytes) || (deliberate && this.#explainDropped()),
      pasted: (bytes) => {
        if (!bytes) this.#notify(PASTE_TOO_LARGE);
        else if (this.#reader) this.#reader.paste(bytes.toString());
        else if (!this.#receiver?.view.paste(bytes)) this.#explainDropped();
      },
      command: (key) => this.#command(this.#keys.commandFor(key)),
    });
    this.#terminal = new OuterTerminal({
      input: (inputs) => this.#keyboard.take(inputs),
      resized: () => this.#repaint(),
      themeChanged: () => this.#show(),
      lost: () => this.#leave('detached'),
    });
    this.#control = new Control(client, {
      changed: () => {
        this.#show();
        if (this.#control.held) this.#clearNotice();
      },
      refused: (error) => this.#notify(`${this.#keys.label('take-control')} takes control. ${messageOf(error)}`),
      taken: (_, by) => this.#notify(`Control was taken by ${by}. ${this.#keys.label('control')} asks for it again.`),
    });
    this.#tiles = new Tiles(client, {
      output: (output) => {
        this.#terminal.write(output);
        if (this.#notice) this.#drawNotice(this.#notice.text);
      },
      event: (event) => this.#event(event),
    });
    this.#show();
    if (how.control) this.#control.adopt(pane);
    client.subscribe(() => this.#stateChanged());
    this.#stateChanged();
  }

  get #keys(): Keymap {
    return new Keymap(this.client.getSnapshot().state);
  }

  get #receiver(): Tile | undefined {
    return this.#control.held && !this.#reader ? this.#tiles.get(this.pane) : undefined;
  }

  #show(): void {
    const terminal = this.#terminal;
    const rect = { ...terminal.size, left: 0, top: 0 };
    const reading = this.#reader?.draw(rect);
    const place = { pane: this.pane, role: 'desktop', rect, height: rect.rows, cursor: !reading } as const;
    this.#tiles.show([{ ...place, ...reading }], terminal.theme.scheme);
    // An observer keeps its own mouse, to select text with.
    terminal.modes = this.#reader?.modes ?? this.#receiver?.modes ?? NO_INPUT_MODES;
    if (this.#notice) this.#drawNotice(this.#notice.text);
  }

  #repaint(): void {
    this.#tiles.invalidate();
    this.#reader?.invalidate();
    this.#show();
  }

  #command(name: CommandName | undefined): void {
    const keys = this.#keys;
    if (name === 'detach') this.#leave('detached');
    else if (name === 'control' || name === 'take-control') this.#control.request(this.pane, name !== 'control');
    else if (name === 'release') this.#control.release();
    else if (name === 'history') this.#keyboard.wait(this.#readHistory());
    else {
      const each = Object.entries(COMMANDS).map(([name, does]) => `${keys.keysFor(name as CommandName)[0]} ${does}`);
      this.#notify(`${keys.prefix}, then: ${each.join(', ')}, ${keys.prefix} send it`);
    }
  }

  async #readHistory(): Promise<void> {
    const { FullScreenReader } = await import('./reading/full-screen.ts');
    const [pane, tile] = [this.client.getSnapshot().state.panes[this.pane], this.#tiles.get(this.pane)];
    if (this.#reader || !pane || !tile) return;
    this.#clearNotice();
    this.#reader = new FullScreenReader(this.client.api, this.#terminal, {
      pane,
      view: tile.view.id,
      tell: (text) => this.#notify(text),
      changed: () => this.#show(),
      leave: () => this.#closeHistory(),
    });
    this.#show();
  }

  #closeHistory(): void {
    this.#reader?.close();
    this.#reader = undefined;
    this.#repaint();
  }

  #explainDropped(): void {
    const keys = this.#keys;
    if (this.#was.online)
      this.#notify(
        `Observing: input is off. ${keys.label('control')} takes control, ${keys.label('detach')} detaches.`,
      );
  }

  #event(event: ViewEvent): void {
    if (event.type === 'modes') this.#show();
    else if (event.type === 'clipboard') this.#terminal.copy(event.text);
    else if (event.type === 'bell') this.#terminal.write('\x07');
    else if (event.type === 'input-refused') this.#notify(event.message);
    else if (event.type === 'closed') this.#leave('closed');
  }

  #stateChanged(): void {
    const { status, state } = this.client.getSnapshot();
    if (status === 'incompatible') this.#leave('incompatible');
    const pane = state.panes[this.pane];
    const was = this.#was;
    const now = { online: status !== 'offline', exited: pane?.exitCode != null };
    this.#was = now;
    if (!now.online && this.#reader) {
      // The keys that follow are still meant for the history.
      this.#control.release();
      this.#closeHistory();
    }

    const detaches = () => `${this.#keys.label('detach')} detaches.`;
    if (now.exited && this.how.untilExit) this.#leave('exited');
    else if (!now.online) this.#notify(`Reconnecting: input is off. ${detaches()}`, { lasting: true });
    else if (!was.online) this.#clearNotice();
    else if (now.exited && !was.exited) this.#notify(`Exited with code ${pane?.exitCode}. ${detaches()}`);
    else if (this.#showsResult) this.#seenTimer ??= setTimeout(() => this.#markSeen(), SEEN_MS);
  }

  get #showsResult(): boolean {
    return this.client.controls(this.pane) && this.client.getSnapshot().state.panes[this.pane]?.state === 'done';
  }

  #markSeen(): void {
    this.#seenTimer = undefined;
    if (this.#showsResult) this.client.api.panes.seen({ pane: this.pane }).catch(() => {});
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
    this.#repaint();
  }

  #leave(how: Departure): void {
    clearTimeout(this.#seenTimer);
    this.#terminal.restore();
    this.depart(how);
  }
}
