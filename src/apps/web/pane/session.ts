import type { Client } from '../../../client/client.ts';
import { Control } from '../../../client/control.ts';
import type { View } from '../../../client/view.ts';
import type { Whereabouts } from '../../../protocol/contract/panes.ts';
import type { Viewport } from '../../../protocol/contract/views.ts';
import { messageOf } from '../../../protocol/errors.ts';
import type { ViewEvent } from '../../../protocol/messages.ts';
import { device } from '../app/device.ts';
import { ignoreShown } from '../app/failures.ts';
import { holdSpareMoments } from '../app/idle.ts';
import { Store } from '../app/store.ts';
import { TypeAhead } from '../keyboard/type-ahead.ts';
import { typing } from '../keyboard/typing.ts';
import { openFile } from '../side-panel/index.tsx';
import type { InputHandlers } from '../xterm/input.ts';
import type { Link } from '../xterm/links.ts';
import { Screen } from '../xterm/screen.ts';
import { readClipboard } from './clipboard.ts';
import { Lookback } from './lookback.ts';
import { upload } from './upload.ts';

/** Long enough to read a line, short enough to be gone before the output under it matters. */
const HINT_MS = 4000;

const encoder = new TextEncoder();

export interface SessionState {
  hint: string | null;
  /** Text that the browser would not put on the clipboard without a click. */
  uncopied: string | null;
  /** Counts requests for the find bar, so that each one focuses it. Zero while it is closed. */
  finding: number;
  /** What the find bar starts with, when the pane was opened from a search. */
  sought: string | null;
  /** A link that was tapped, and waits to be opened. */
  tapped: Link | null;
  whereabouts: Whereabouts | null;
  /** The request whose card the user put away. */
  hiddenCard: string | null;
  /** The request whose card the user asked for, and whether that has been given the focus. */
  wantedCard: { id: string | undefined; focused: boolean } | null;
}

/** This window's side of one pane: its screen, the view that feeds it, and control. */
export class PaneSession {
  readonly state = new Store<SessionState>({
    hint: null,
    uncopied: null,
    finding: 0,
    sought: null,
    tapped: null,
    whereabouts: null,
    hiddenCard: null,
    wantedCard: null,
  });
  readonly input: InputHandlers = {
    keys: (bytes) => this.#send(() => this.#view?.write(bytes)),
    paste: (text) => this.#send(() => this.#paste(text)),
    mouse: (bytes) => this.#view?.write(bytes),
    files: (files) => this.upload(files),
    clipboard: () => this.pasteClipboard(),
  };
  readonly screen: Screen;
  readonly lookback: Lookback;
  shown = false;
  readonly #control: Control;
  readonly #typeAhead = new TypeAhead(typing, {
    ready: () => this.#granted && this.#view !== undefined && this.#pastesUnderWay === 0,
    ask: async () => {
      // The holder may have been idle for long enough to pass it on.
      if (!device.getSnapshot().phone) await this.requestControl();
      return this.hasControl;
    },
    dropped: () => this.hint(`Not sent: ${this.#whyNotSent()}`),
  });
  /** Whether input has been sent since control was last given. */
  #typedInto = false;
  /** Keys wait for these, so that Enter does not submit a prompt before its picture is in it. */
  #pastesUnderWay = 0;
  #view: View | undefined;
  /** A view that lasts for one picture. */
  #primer: View | undefined;
  #replays = 0;
  /** Other work waits for the first replay of a pane in sight. */
  #endHold: (() => void) | undefined;
  #reportedViewport = '';
  #reportedFocus = false;
  /** The finished turn that the server was last told the user has seen. */
  #seen: string | null | undefined;
  #hintTimer: ReturnType<typeof setTimeout> | undefined;
  #disposed = false;

  constructor(
    private readonly client: Client,
    readonly pane: string,
  ) {
    this.#control = new Control(client, { waits: true, refused: ignoreShown, changed: () => this.#typeAhead.flush() });
    this.screen = new Screen({
      ...this.input,
      openFile: (link) => {
        const record = client.getSnapshot().state.panes[pane];
        if (record) openFile(client, { pane: record, ...link });
      },
      tapped: (tapped) => this.state.update({ tapped }),
      roomChanged: () => this.#reportViewport(),
    });
    this.lookback = new Lookback(client, pane, this.screen);
  }

  /** Whether keys reach the program. */
  get hasControl(): boolean {
    return this.client.controls(this.pane);
  }

  show(container: HTMLElement): void {
    this.shown = true;
    if (!this.#view) this.#endHold = holdSpareMoments({ inSight: true });
    this.screen.attach(container);
    this.sync();
  }

  hide(): void {
    this.shown = false;
    this.#endHold?.();
    this.leave();
    this.lookback.close();
    this.screen.detach();
    this.sync();
  }

  /** Draws the pane's screen once, out of sight, without following it. */
  prime(): void {
    this.sync();
    this.#primer = this.client.openView(
      this.pane,
      { role: 'preview', size: null },
      {
        output: (bytes, shown) => this.screen.output.write(bytes, shown),
        event: (event) => {
          this.#receive(event);
          if (event.type !== 'live') return;
          this.#closeViews();
          this.screen.drawOutOfSight();
        },
      },
    );
  }

  /** Stops following the pane and drops its history, until it is next shown. */
  rest(): void {
    this.#closeViews();
    this.screen.dropHistory();
  }

  /** The user has clicked in the pane, or moved the keyboard to it. */
  enter(): void {
    if (!device.getSnapshot().phone) void this.requestControl();
    this.sync();
  }

  leave(): void {
    this.#typeAhead.discard();
    this.#typedInto = false;
    this.#reportFocus(false);
    this.#control.release();
  }

  /** Control is then held for as long as the user is in the pane and nobody else is using it. */
  async requestControl({ take = false } = {}): Promise<void> {
    if (!this.client.getSnapshot().observing) await this.#control.request(this.pane, take);
  }

  takeControl({ take }: { take: boolean }): void {
    this.screen.focus();
    void this.requestControl({ take });
  }

  /** Brings the server up to date after a change of the host or the device. */
  sync(reconnected = false): void {
    if (this.#disposed) return;
    if (reconnected) this.#seen = undefined;
    const { visible, phone } = device.getSnapshot();
    if (!visible) this.leave();
    // A returning tab may get its focus before it is visible.
    else if (!phone && !this.#entered && this.screen.focused) void this.requestControl();
    this.screen.follow(device.getSnapshot());
    this.#reportViewport();
    // The last keys may not have arrived.
    if (this.#typedInto && !this.#granted) typing.break();
    this.#typedInto &&= this.#granted;
    this.#reportFocus(this.#entered && this.hasControl);
    this.#reportSeen();
  }

  /** The user has been brought here. */
  arrive(): void {
    if (this.state.getSnapshot().sought !== null) this.openFind();
    else if (!device.getSnapshot().phone) this.screen.focus();
  }

  openFind(): void {
    this.lookback.close();
    this.state.update({ finding: this.state.getSnapshot().finding + 1 });
  }

  closeFind(): void {
    this.state.update({ finding: 0 });
    this.screen.focus();
  }

  focusCard(): void {
    const item = Object.values(this.client.getSnapshot().state.inbox).find(({ pane }) => pane === this.pane);
    this.state.update({ hiddenCard: null, wantedCard: { id: item?.id, focused: false } });
  }

  openTapped(): void {
    this.state.getSnapshot().tapped?.open();
    this.state.update({ tapped: null });
  }

  async upload(files: File[]): Promise<void> {
    this.screen.focus();
    await this.#holdingKeys(async () => {
      await this.requestControl();
      await upload(this.client, this.pane, files);
    });
  }

  copySelection(): void {
    const text = this.lookback.reading ? getSelection()?.toString() : this.screen.terminal.getSelection();
    if (text) void this.copy(text);
    else this.hint('Nothing is selected.');
  }

  async copy(text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      this.state.update({ uncopied: null });
    } catch {
      this.state.update({ uncopied: text });
    }
  }

  async pasteClipboard(): Promise<void> {
    await this.#holdingKeys(async () => {
      const content = await readClipboard();
      this.screen.focus();
      await this.requestControl();
      if (typeof content !== 'string') await upload(this.client, this.pane, content);
      else if (this.hasControl) this.#paste(content);
      else throw new Error(`Not sent: ${this.#whyNotSent()}`);
    });
  }

  dispose(): void {
    this.#disposed = true;
    this.#control.release();
    clearTimeout(this.#hintTimer);
    this.#closeViews();
    this.screen.dispose();
  }

  /** Whether the user is in the pane, with control or waiting for it. */
  get #entered(): boolean {
    return this.#control.pane !== null;
  }

  /** Straight after leaving and coming back, the mirror still shows the control that was given up. */
  get #granted(): boolean {
    return this.#control.held && this.hasControl;
  }

  #send(write: () => void): void {
    this.#typeAhead.add(() => {
      this.#typedInto = true;
      write();
    });
  }

  async #holdingKeys(paste: () => Promise<void>): Promise<void> {
    this.#pastesUnderWay++;
    await paste().catch((error) => this.#pasteFailed(error));
    this.#pastesUnderWay--;
    this.#typeAhead.flush();
  }

  /** What was typed after it would run without it. */
  #pasteFailed(error: unknown): void {
    typing.break();
    this.#typeAhead.discard();
    this.hint(messageOf(error));
  }

  #closeViews(): void {
    this.#view?.close();
    this.#primer?.close();
    this.#view = this.#primer = undefined;
    this.#replays = 0;
    this.#reportedViewport = '';
  }

  #reportViewport(): void {
    const { phone, scheme, visible } = device.getSnapshot();
    const viewport: Viewport = { role: phone ? 'phone' : 'desktop', size: visible ? this.screen.room : null, scheme };
    const report = JSON.stringify(viewport);
    if (report === this.#reportedViewport || !(this.#view || viewport.size)) return;
    if (this.#primer) this.#closeViews();
    this.#reportedViewport = report;
    this.#view?.update(viewport);
    this.#view ??= this.client.openView(this.pane, viewport, {
      output: (bytes, shown) => this.screen.output.write(bytes, shown),
      event: (event) => this.#receive(event),
    });
    this.#typeAhead.flush();
  }

  /** To a program, a pane has the focus while someone can type in it. */
  #reportFocus(focused: boolean): void {
    if (focused === this.#reportedFocus) return;
    this.#reportedFocus = focused;
    if (this.screen.terminal.modes.sendFocusMode) this.#view?.write(encoder.encode(focused ? '\x1b[I' : '\x1b[O'));
  }

  #reportSeen(): void {
    const pane = this.client.getSnapshot().state.panes[this.pane];
    const { focused, phone } = device.getSnapshot();
    const looking = focused && (phone ? this.screen.room !== null : this.#entered);
    const ended = pane?.state === 'done' || pane?.state === 'failed';
    if (this.client.getSnapshot().observing || !looking || !ended || pane.stateSince === this.#seen) return;
    this.#seen = pane.stateSince;
    this.client.api.panes.seen({ pane: this.pane }).catch(ignoreShown);
  }

  #receive(event: ViewEvent): void {
    if (event.type === 'reset') this.screen.output.beginReplay(event.size);
    else if (event.type === 'live')
      this.screen.output.endReplay({ sliced: this.#replays++ === 0, parsed: this.#endHold });
    else if (event.type === 'clipboard') void this.copy(event.text);
    else if (event.type === 'input-refused') {
      typing.break();
      this.hint(event.message);
    }
  }

  #paste(text: string): void {
    try {
      if (this.#view?.paste(encoder.encode(text))) this.screen.terminal.scrollToBottom();
    } catch (error) {
      this.#pasteFailed(error);
    }
  }

  #whyNotSent(): string {
    const { status, state, observing } = this.client.getSnapshot();
    if (observing) return 'this device may only observe.';
    if (status !== 'online') return 'there is no connection.';
    if (state.panes[this.pane]?.exitCode !== null) return 'the program has exited.';
    if (!this.hasControl) return 'you do not have control.';
    return 'the start of what you typed was lost. Pause, then type it again.';
  }

  hint(hint: string): void {
    clearTimeout(this.#hintTimer);
    this.state.update({ hint });
    this.#hintTimer = setTimeout(() => this.state.update({ hint: null }), HINT_MS);
  }
}
