import { hasUnlistedCheckouts } from '../../client/checkouts.ts';
import type { Client } from '../../client/client.ts';
import type { Control } from '../../client/control.ts';
import { briefLabel } from '../../client/names.ts';
import type { HostClient } from '../../client/other-hosts.ts';
import type { ColorScheme } from '../../protocol/colors.ts';
import type { Api } from '../../protocol/contract/index.ts';
import { hasCode, messageOf } from '../../protocol/errors.ts';
import { alertTitle, type InboxItem } from '../../protocol/inbox.ts';
import type { Pane } from '../../protocol/pane.ts';
import type { State } from '../../protocol/state.ts';
import { Background } from './background.ts';
import type { LaunchContext } from './choices.ts';
import { CONTROL_LABELS, gist } from './chrome/labels.ts';
import type { Scene } from './chrome/scene.ts';
import { Cover } from './cover.ts';
import type { Display } from './display.ts';
import { type HostClients, hostName } from './host-clients.ts';
import { openSession } from './host-session.ts';
import { HostSessions } from './host-sessions.ts';
import { keyboardFor } from './input.ts';
import { keyLabel, prefixIn } from './keyboard.ts';
import { atLeast, MINIMUM } from './layout.ts';
import { Notices } from './notices.ts';
import { OuterTerminal } from './outer-terminal.ts';
import type { Overlay, OverlayHost } from './overlays/overlay.ts';
import { HistoryReader } from './reading/reader.ts';
import { ASK_BACKGROUND } from './reports.ts';
import type { Roster } from './roster.ts';
import { Selection } from './selection.ts';
import type { Tile } from './tiles.ts';

const UNSURE = 'The server went away before it confirmed that, and it was not tried again. Look before you repeat it.';
const UNSENT = 'That was not done: the server cannot be reached. `paddock server status` says whether it runs.';

export type Departure = 'detached' | 'incompatible';

/** The terminal workspace. It keeps the host that shows, the selection, its cover and control in step, and has them drawn. */
export class Tui implements OverlayHost {
  readonly notices = new Notices(() => this.changed());
  /** Of the host that shows. */
  state: State;
  readonly cover = new Cover(() => this.changed());

  readonly #terminal: OuterTerminal;
  readonly #sessions: HostSessions;
  readonly #selection: Selection;
  readonly #keyboard = keyboardFor(this);
  #fits = true;
  /** Undefined until the terminal says. */
  #focused: boolean | undefined;
  readonly #background = new Background();
  #redraw: NodeJS.Immediate | undefined;

  constructor(
    private readonly hosts: HostClients,
    workspace: string,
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
    this.#sessions = new HostSessions(hosts, (source) => openSession(source, this.#terminal, this, () => this.#draw()));
    this.#selection = new Selection(workspace);
    this.state = this.#sessions.state;
    hosts.news();
    hosts.onChange = () => this.#stateChanged();
    this.notices.follow({ ...this.state, problems: {} }, this.state);
    this.#terminal.write(ASK_BACKGROUND);
    this.enter(workspace);
  }

  get client(): Client {
    return this.#sessions.shown.client;
  }

  get control(): Control {
    return this.#sessions.shown.control;
  }

  get display(): Display {
    return this.#sessions.shown.display;
  }

  get overview(): State {
    return this.#sessions.overview;
  }

  get offlineHosts(): string[] {
    return this.#sessions.offlineHosts;
  }

  get api(): Api {
    return this.client.api;
  }

  get prefix(): string {
    return keyLabel(prefixIn(this.state));
  }

  get workspace(): string | undefined {
    return this.#selection.workspace;
  }

  get roster(): Roster {
    return this.#selection.rosterIn(this.state);
  }

  get target(): Pane | undefined {
    return this.#selection.targetIn(this.state);
  }

  /** False while the terminal is too small to show anything. */
  get fits(): boolean {
    return this.#fits;
  }

  /** The pane that keys go to now. This is on the path of every key. */
  get receiver(): Tile | undefined {
    return this.#inputIsOn ? this.display.tiles.get(this.control.pane ?? undefined) : undefined;
  }

  launchContext(workspace: string): LaunchContext {
    return { state: this.state, workspace, scheme: this.#scheme, terminal: this.#terminal.size };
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
    this.#selection.workspace = workspace;
    const checkout = hasUnlistedCheckouts(this.state, workspace) && this.state.workspaces[workspace]?.path;
    // The workspace may be no repository.
    if (checkout) this.api.checkouts.list({ checkout }).catch(() => {});
    this.#retarget(undefined);
  }

  select(qualified: string, { zoom = false } = {}): void {
    const id = this.overview.panes[qualified] && this.#goTo(qualified);
    const pane = id && this.state.panes[id];
    if (!pane) return;
    this.#selection.workspace = pane.workspace ?? this.workspace;
    this.#selection.zoomed ||= zoom;
    this.#retarget(id);
  }

  promote(pane: string): void {
    void this.attempt(this.on(pane, (api, pane) => api.groups.promote({ pane })));
    this.select(pane);
  }

  on<T>(qualified: string, call: (api: Api, id: string) => Promise<T>): Promise<T> {
    return this.#sessions.on(qualified, call);
  }

  unlessMovedOn<T>(work: Promise<T>, show: (result: T) => void): Promise<void> {
    return this.cover.unlessMovedOn(work, show);
  }

  takeControl(take: boolean): void {
    const { target } = this;
    this.cover.lift();
    if (target?.exitCode === null) this.control.request(target.id, take);
    else this.tell(target ? 'Its program has exited.' : 'No pane is selected.');
  }

  toggleZoom(): void {
    this.#selection.zoomed = !this.#selection.zoomed;
    this.changed();
  }

  open(overlay: Overlay): void {
    this.cover.open(overlay);
  }

  readHistory({ passing }: { passing: boolean }): HistoryReader | undefined {
    this.cover.lift();
    // A pane that was selected a moment ago has no view yet.
    this.#draw();
    const { target } = this;
    const view = this.display.tiles.get(target?.id)?.view.id;
    if (!target || view === undefined) return undefined;
    // A shell that an agent left behind has output of its own.
    const first = target.agent !== null || target.restorable ? 'conversation' : 'scrollback';
    const leave = () => this.cover.lift();
    this.cover.history = new HistoryReader(this, { subject: { pane: target.id }, view, first, passing, leave });
    this.#draw();
    return this.cover.history;
  }

  close(overlay: object): void {
    if (overlay === this.cover.overlay) this.cover.lift();
  }

  copy(text: string): void {
    this.#terminal.copy(text);
  }

  tell(hint: string): void {
    this.notices.tell(hint);
  }

  async attempt(work: Promise<unknown>): Promise<void> {
    const lost = this.client.online ? UNSURE : UNSENT;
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
    this.hosts.close();
    this.depart(how);
  }

  get #inputIsOn(): boolean {
    const { held, pane } = this.control;
    return held && pane !== null && this.#fits && !this.cover.isOn && this.state.panes[pane]?.exitCode === null;
  }

  get #scheme(): ColorScheme | undefined {
    const theme = this.state.settings.user?.appearance.theme;
    return this.#background.scheme ?? (theme === 'system' ? undefined : theme);
  }

  /** Shows the host of an id of the overview, and gives the id there. */
  #goTo(qualified: string): string | undefined {
    const found = this.#sessions.locate(qualified);
    if (found && found.source.client !== this.client) this.#moveTo(found.source);
    return found?.id;
  }

  #moveTo(source: HostClient): void {
    this.control.release();
    this.cover.lift();
    // That tells the host which is left that this holds nothing there.
    this.#draw();
    this.display.tiles.show([], undefined);
    this.#sessions.show(source);
    this.display.resized();
    const { problems } = this.state;
    this.state = this.#sessions.state;
    this.notices.follow({ ...this.state, problems }, this.state);
    this.#selection.startOver(this.state);
  }

  #retarget(selected: string | undefined): void {
    this.#selection.pane = selected;
    this.cover.lift();
    const { target, control } = this;
    if (control.pane !== target?.id) control.release();
    if (target) this.#markSeen(target);
    const free = target?.exitCode === null && (!target.control || this.client.controls(target.id));
    if (free && this.state.settings.user?.tui.control === 'auto') control.request(target.id);
  }

  /** The user did not ask for this, so the keys that follow are still meant for the history, and not for the program. */
  #loseHistory(): void {
    this.control.release();
    this.cover.lift();
  }

  #stateChanged(): void {
    this.#sessions.stateChanged();
    const { first, all } = this.hosts;
    if (first.client.getSnapshot().status === 'incompatible') this.leave('incompatible');
    if (!all.some(({ client }) => client === this.client)) {
      this.notices.fail(`The host ${this.#sessions.shown.host} is gone, so this went back to ${hostName(first)}.`);
      this.#moveTo(first);
    }
    const { status } = this.client.getSnapshot();
    const state = this.#sessions.state;
    const before = { state: this.state, target: this.target };
    this.state = state;
    // Another client may make another pane the main one, which must not move this one's keys.
    if (before.target && state.panes[before.target.id] && this.control.pane) this.#selection.pane = before.target.id;
    if (this.cover.history && (status !== 'online' || this.target?.id !== before.target?.id)) this.#loseHistory();
    if (this.target?.conversation !== before.target?.conversation) this.cover.history?.conversationChanged();
    if (before.target && before.target.id === this.control.pane && !state.panes[before.target.id])
      this.notices.fail(
        `${briefLabel(before.target)} was stopped while you had control of it.\n${this.prefix} w lists the panes.`,
      );
    this.notices.follow(before.state, state);
    for (const { source, item } of this.hosts.news()) this.#alert(source, item);
    this.changed();
  }

  #alert(source: HostClient, item: InboxItem): void {
    const { pane, text } = item;
    const shown = source.client === this.client;
    const title = alertTitle(item, source.client.getSnapshot().state, shown ? null : hostName(source));
    if (shown && this.#focused && this.receiver?.view.pane === pane) return;
    this.#terminal.write('\x07');
    if (this.state.settings.user?.notifications.desktop) this.#terminal.notify(`${title}${text && `: ${gist(text)}`}`);
  }

  #markSeen({ id, state }: Pane): void {
    if (state === 'done') this.api.panes.seen({ pane: id }).catch(() => {});
  }

  #draw(): void {
    this.#fits = atLeast(this.#terminal.size, MINIMUM);
    // A terminal that is too small has no views, and a history goes with its view.
    if (!this.#fits && this.cover.history) this.#loseHistory();
    clearImmediate(this.#redraw);
    this.#redraw = undefined;
    const { state, overview, offlineHosts, workspace, roster, target, prefix, notices } = this;
    const { overlay, history } = this.cover;
    const input = this.#inputIsOn;
    const scene: Scene = {
      host: this.#sessions.name,
      online: this.client.online,
      overview,
      offlineHosts,
      state,
      workspace: workspace ? state.workspaces[workspace] : undefined,
      roster,
      target,
      zoomed: this.#selection.zoomed,
      overlay,
      history,
      notices,
      control: CONTROL_LABELS[this.control.phase],
      input,
      prefix,
      afterPrefix: this.#keyboard.afterPrefix,
    };
    this.display.show(scene, this.#scheme);
    if (input && target && this.#focused !== false) this.#markSeen(target);
  }
}
