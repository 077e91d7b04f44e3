import { hasUnlistedCheckouts } from '../client/checkouts.ts';
import type { Client } from '../client/client.ts';
import type { ColorScheme } from '../protocol/colors.ts';
import type { Api } from '../protocol/contract/index.ts';
import { hasCode, messageOf } from '../protocol/errors.ts';
import { THIS_HOST } from '../protocol/host.ts';
import { type InboxItem, nameOf } from '../protocol/inbox.ts';
import type { Pane } from '../protocol/pane.ts';
import type { State } from '../protocol/state.ts';
import { Background } from './background.ts';
import { gist } from './chrome/labels.ts';
import type { Control } from './control.ts';
import type { Display } from './display.ts';
import { keyboardFor } from './input.ts';
import { keyLabel, prefixIn } from './keyboard.ts';
import { atLeast, MINIMUM } from './layout.ts';
import { Notices } from './notices.ts';
import { OuterTerminal } from './outer-terminal.ts';
import type { Overlay, OverlayHost } from './overlays/overlay.ts';
import { hostName, isOnline, locate, overviewOf, type Source } from './overview.ts';
import { HistoryReader } from './reading/reader.ts';
import { ASK_BACKGROUND } from './reports.ts';
import { type Roster, rosterOf } from './roster.ts';
import { type Seat, seatAt } from './seat.ts';
import type { Sources } from './sources.ts';
import type { Where } from './starters.ts';
import type { Tile } from './tiles.ts';

const UNSURE = 'The server went away before it confirmed that, and it was not tried again. Look before you repeat it.';
const UNSENT = 'That was not done: the server cannot be reached. `paddock server status` says whether it runs.';

export type Departure = 'detached' | 'incompatible';

/** The terminal workspace: what is selected, what covers it, and who gets the keys. */
export class Tui implements OverlayHost {
  readonly notices = new Notices(() => this.changed());
  /** Of the host that shows. */
  state: State;
  overlay: Overlay | undefined;
  history: HistoryReader | undefined;

  readonly #terminal: OuterTerminal;
  readonly #seats = new WeakMap<Client, Seat>();
  #seat: Seat;
  #overview: State | undefined;
  readonly #keyboard = keyboardFor(this);
  /** Undefined follows the main pane. */
  #selected: string | undefined;
  #zoomed = false;
  #fits = true;
  /** Counts the times that the keys were given to something else. */
  #moves = 0;
  /** Undefined until the terminal says. */
  #focused: boolean | undefined;
  readonly #background = new Background();
  #redraw: NodeJS.Immediate | undefined;

  constructor(
    private readonly sources: Sources,
    public workspace: string,
    private readonly depart: (how: Departure) => void,
  ) {
    this.#terminal = new OuterTerminal({
      input: (inputs) => this.#keyboard.take(inputs),
      resized: () => {
        this.display.resized();
        this.changed();
      },
      lost: () => this.leave('detached'),
    });
    this.#seat = this.#seatAt(sources.first);
    this.state = this.#currentState;
    sources.news();
    sources.onChange = () => this.#stateChanged();
    this.notices.follow({ ...this.state, problems: {} }, this.state);
    this.#terminal.write(ASK_BACKGROUND);
    this.enter(workspace);
  }

  get client(): Client {
    return this.#seat.client;
  }

  get control(): Control {
    return this.#seat.control;
  }

  get display(): Display {
    return this.#seat.display;
  }

  get overview(): State {
    this.#overview ??= overviewOf(this.#seat, this.#others);
    return this.#overview;
  }

  get offlineHosts(): string[] {
    return this.#others.filter((other) => !isOnline(other)).map(hostName);
  }

  get api(): Api {
    return this.client.api;
  }

  get prefix(): string {
    return keyLabel(prefixIn(this.state));
  }

  get roster(): Roster {
    return rosterOf(this.state, this.workspace, this.#selected);
  }

  get target(): Pane | undefined {
    const { main, workers } = this.roster;
    return workers.find(({ id }) => id === this.#selected) ?? main;
  }

  /** Whether keys are for an overlay or the history. */
  get covered(): boolean {
    return this.overlay !== undefined || this.history !== undefined;
  }

  /** False while the terminal is too small to show anything. */
  get fits(): boolean {
    return this.#fits;
  }

  /** The pane that keys go to now. This is on the path of every key. */
  get receiver(): Tile | undefined {
    return this.#inputIsOn ? this.display.tiles.get(this.control.pane ?? undefined) : undefined;
  }

  get where(): Where {
    return { state: this.state, workspace: this.workspace, scheme: this.#scheme, terminal: this.#terminal.size };
  }

  /** The colours of this terminal, for an agent that is about to start. */
  async scheme(): Promise<ColorScheme | undefined> {
    await this.#background.settled();
    return this.#scheme;
  }

  setBackground(scheme: ColorScheme): void {
    this.#background.set(scheme);
    this.changed();
  }

  setFocused(focused: boolean): void {
    this.#focused = focused;
    this.changed();
  }

  /** Goes to the main pane of a workspace. */
  enter(qualified: string): void {
    const workspace = this.#goTo(qualified);
    if (workspace === undefined) return;
    this.workspace = workspace;
    const checkout = hasUnlistedCheckouts(this.state, workspace) && this.state.workspaces[workspace]?.path;
    // The workspace may be no repository.
    if (checkout) this.api.checkouts.list({ checkout }).catch(() => {});
    this.#retarget(undefined);
  }

  select(qualified: string, { zoom = false } = {}): void {
    const id = (this.overview.panes[qualified] && this.#goTo(qualified)) ?? '';
    const pane = this.state.panes[id];
    if (!pane) return;
    this.workspace = pane.workspace ?? this.workspace;
    this.#zoomed ||= zoom;
    this.#retarget(id);
  }

  promote(pane: string): void {
    void this.attempt(this.on(pane, (api, pane) => api.groups.promote({ pane })));
    this.select(pane);
  }

  async on<T>(qualified: string, call: (api: Api, id: string) => Promise<T>): Promise<T> {
    const found = locate(qualified, this.#seat, this.#others);
    if (!found) throw new Error('That was not done: its host has been removed.');
    const { source, id } = found;
    if (source.host !== null && !isOnline(source)) throw new Error(`That was not done: ${source.host} is offline.`);
    return call(source.client.api, id);
  }

  async unlessMovedOn<T>(work: Promise<T>, show: (result: T) => void): Promise<void> {
    const moves = this.#moves;
    const result = await work;
    if (moves === this.#moves) show(result);
  }

  takeControl(take: boolean): void {
    const { target } = this;
    this.#uncover();
    if (target?.exitCode === null) this.control.request(target.id, take);
    else this.tell(target ? 'Its program has exited.' : 'No pane is selected.');
  }

  toggleZoom(): void {
    this.#zoomed = !this.#zoomed;
    this.changed();
  }

  open(overlay: Overlay): void {
    this.#uncover();
    this.overlay = overlay;
  }

  readHistory({ passing }: { passing: boolean }): HistoryReader | undefined {
    this.#uncover();
    // A pane that was selected a moment ago has no view yet.
    this.#draw();
    const { target } = this;
    const view = this.display.tiles.get(target?.id)?.view.id;
    if (!target || view === undefined) return undefined;
    // A shell that an agent left behind has output of its own.
    const first = target.agent !== null || target.restorable ? 'conversation' : 'scrollback';
    const leave = () => this.#uncover();
    this.history = new HistoryReader(this, { subject: { pane: target.id }, view, first, passing, leave });
    this.#draw();
    return this.history;
  }

  close(overlay: object): void {
    if (overlay === this.overlay) this.#uncover();
  }

  copy(text: string): void {
    this.#terminal.copy(text);
  }

  tell(hint: string): void {
    this.notices.tell(hint);
  }

  async attempt(work: Promise<unknown>): Promise<void> {
    const lost = this.#online ? UNSURE : UNSENT;
    await work.catch((error) => {
      this.notices.tell(null);
      this.notices.fail(hasCode(error, 'disconnected') ? lost : messageOf(error));
    });
    this.changed();
  }

  /** Draws once for all that changes in this turn of the event loop. */
  changed(): void {
    this.#redraw ??= setImmediate(() => this.#draw());
  }

  leave(how: Departure): void {
    this.control.release();
    this.#terminal.restore();
    this.sources.close();
    this.depart(how);
  }

  get #others(): Source[] {
    return this.sources.all.filter(({ client }) => client !== this.client);
  }

  /** The prefix and the alerts stay as they were when this opened, whichever host shows. */
  get #currentState(): State {
    const { state } = this.client.getSnapshot();
    const { settings } = this.sources.first.client.getSnapshot().state;
    return settings === state.settings ? state : { ...state, settings };
  }

  get #online(): boolean {
    return this.client.getSnapshot().status === 'online';
  }

  get #inputIsOn(): boolean {
    const { ready, pane } = this.control;
    return ready && this.#fits && !this.covered && this.state.panes[pane ?? '']?.exitCode === null;
  }

  get #scheme(): ColorScheme | undefined {
    const theme = this.state.settings.user?.appearance.theme;
    return this.#background.scheme ?? (theme === 'system' ? undefined : theme);
  }

  #seatAt(source: Source): Seat {
    const seat = this.#seats.get(source.client) ?? seatAt(source, this.#terminal, this, () => this.#draw());
    this.#seats.set(source.client, seat);
    return seat;
  }

  /** Shows the host of an id of the overview, and gives the id there. */
  #goTo(qualified: string): string | undefined {
    const found = locate(qualified, this.#seat, this.#others);
    if (found && found.source.client !== this.client) this.#moveTo(found.source);
    return found?.id;
  }

  #moveTo(source: Source): void {
    this.control.release();
    this.#uncover();
    // That tells the host which is left that this holds nothing there.
    this.#draw();
    this.display.tiles.show([], undefined);
    this.#seat = this.#seatAt(source);
    this.display.resized();
    const { problems } = this.state;
    this.state = this.#currentState;
    this.notices.follow({ ...this.state, problems }, this.state);
    this.#overview = undefined;
    this.#selected = undefined;
    this.workspace = Object.keys(this.state.workspaces)[0] ?? '';
  }

  #retarget(selected: string | undefined): void {
    this.#selected = selected;
    this.#uncover();
    const { target, control } = this;
    if (control.pane !== target?.id) control.release();
    if (target) this.#markSeen(target);
    const free = target?.exitCode === null && (!target.control || this.client.controls(target.id));
    if (free && this.state.settings.user?.tui.control === 'auto') control.request(target.id);
  }

  #uncover(): void {
    this.#moves++;
    this.history?.close();
    this.history = undefined;
    this.overlay?.closed?.();
    this.overlay = undefined;
    this.changed();
  }

  /** The user did not ask for this, so the keys that follow are still meant for the history, and not for the program. */
  #loseHistory(): void {
    this.control.release();
    this.#uncover();
  }

  #stateChanged(): void {
    this.#overview = undefined;
    const { first, all } = this.sources;
    if (first.client.getSnapshot().status === 'incompatible') this.leave('incompatible');
    if (!all.some(({ client }) => client === this.client)) {
      this.notices.fail(`The host ${this.#seat.host} is gone, so this went back to ${hostName(first)}.`);
      this.#moveTo(first);
    }
    const { status } = this.client.getSnapshot();
    const state = this.#currentState;
    const before = { state: this.state, target: this.target };
    this.state = state;
    // Another client may make another pane the main one, which must not move this one's keys.
    if (before.target && state.panes[before.target.id] && this.control.pane) this.#selected = before.target.id;
    if (this.history && (status !== 'online' || this.target?.id !== before.target?.id)) this.#loseHistory();
    if (this.target?.conversation !== before.target?.conversation) this.history?.conversationChanged();
    if (before.target && before.target.id === this.control.pane && !state.panes[before.target.id])
      this.notices.fail(
        `${before.target.name} was stopped while you had control of it.\n${this.prefix} w lists the panes.`,
      );
    this.notices.follow(before.state, state);
    for (const { source, item } of this.sources.news()) this.#alert(source, item);
    this.changed();
  }

  #alert(source: Source, item: InboxItem): void {
    const { pane, kind, text } = item;
    const shown = source.client === this.client;
    const name = `${shown ? '' : `${hostName(source)}/`}${nameOf(item, source.client.getSnapshot().state.panes)}`;
    if (shown && this.#focused && this.receiver?.view.pane === pane) return;
    this.#terminal.write('\x07');
    if (this.state.settings.user?.notifications.desktop)
      this.#terminal.notify(`${name}, ${kind}${text && `: ${gist(text)}`}`);
  }

  #markSeen({ id, state }: Pane): void {
    if (state === 'done') this.api.panes.seen({ pane: id }).catch(() => {});
  }

  #draw(): void {
    this.#fits = atLeast(this.#terminal.size, MINIMUM);
    // A terminal that is too small has no views, and a history goes with its view.
    if (!this.#fits && this.history) this.#loseHistory();
    clearImmediate(this.#redraw);
    this.#redraw = undefined;
    const { state, workspace, roster, target, prefix, notices, overlay, history } = this;
    const input = this.#inputIsOn;
    const online = this.#online;
    const host = this.#seat.host ?? (this.#others.length > 0 ? THIS_HOST : null);
    const scene = {
      host,
      overview: this.overview,
      offlineHosts: this.offlineHosts,
      state,
      workspace,
      roster,
      target,
      prefix,
      notices,
      overlay,
      history,
      input,
      online,
    };
    const { afterPrefix } = this.#keyboard;
    this.display.show({ ...scene, afterPrefix, zoomed: this.#zoomed, control: this.control.state }, this.#scheme);
    if (input && target && this.#focused !== false) this.#markSeen(target);
  }
}
