import { keyOf } from '../../client/all-hosts.ts';
import { hasUnlistedCheckouts } from '../../client/checkouts.ts';
import type { Client } from '../../client/client.ts';
import type { Control } from '../../client/control.ts';
import { briefLabel } from '../../client/names.ts';
import type { HostClient } from '../../client/other-hosts.ts';
import type { ColorScheme } from '../../protocol/colors.ts';
import type { Api } from '../../protocol/contract/index.ts';
import { hasCode, messageOf } from '../../protocol/errors.ts';
import type { Pane } from '../../protocol/pane.ts';
import type { State } from '../../protocol/state.ts';
import { alert } from './alerts.ts';
import { CONTROL_LABELS } from './chrome/labels.ts';
import { WorkList } from './chrome/work-list.ts';
import { Cover } from './cover.ts';
import type { Display } from './display.ts';
import { type HostClients, hostName } from './host-clients.ts';
import { openSession } from './host-session.ts';
import { HostSessions, type ListedHost } from './host-sessions.ts';
import { WorkspaceInput } from './input.ts';
import { Keymap } from './keymap.ts';
import { atLeast, MINIMUM, type Rect } from './layout/rect.ts';
import { regionsOf } from './layout/regions.ts';
import { type Arrangement, arrange, keeping, leavesOf, type Tree } from './layout/splits.ts';
import type { Memory } from './memory.ts';
import { Notices } from './notices.ts';
import { OuterTerminal } from './outer-terminal.ts';
import type { Overlay, OverlayHost } from './overlays/overlay.ts';
import { Quotas } from './quotas.ts';
import { firstSourceFor, HistoryReader, type ReaderOptions } from './reading/reader.ts';
import { Selection, type View } from './selection.ts';
import { closeLeftShells, isLeftShell } from './shells.ts';
import type { Tile } from './tiles.ts';
import { Typing } from './typing.ts';

const UNSURE = 'The server went away before it confirmed that, and it was not tried again. Look before you repeat it.';
const UNSENT = 'That was not done: the server cannot be reached. `paddock server status` says whether it runs.';

export type Departure = 'detached' | 'incompatible';

export interface Opening {
  workspace: string;
  /** A group is about to be started there. */
  startsGroup: boolean;
}

/** The terminal workspace. It keeps the host that shows, the selection, its cover and control in step, and has them drawn. */
export class Tui implements OverlayHost {
  readonly notices = new Notices(() => this.changed());
  readonly cover = new Cover(() => this.changed());
  readonly typing = new Typing(() => this.changed());
  readonly list = new WorkList();
  readonly terminal: OuterTerminal;
  readonly selection: Selection;
  /** Of the host that shows. */
  state: State;
  view: View;
  keys: Keymap;
  /** False while the terminal is too small to show anything. */
  fits = true;

  readonly #sessions: HostSessions;
  readonly #input = new WorkspaceInput(this);
  readonly #quotas = new Quotas(() => this.changed());
  /** Undefined until the terminal says. */
  #focused: boolean | undefined;
  #redraw: NodeJS.Immediate | undefined;

  constructor(
    private readonly clients: HostClients,
    readonly memory: Memory,
    { workspace, startsGroup }: Opening,
    private readonly depart: (how: Departure) => void,
  ) {
    this.terminal = new OuterTerminal({
      input: (inputs) => this.#input.keyboard.take(inputs),
      resized: () => {
        this.display.resized();
        this.changed();
      },
      themeChanged: () => this.changed(),
      lost: () => this.leave('detached'),
    });
    this.#sessions = new HostSessions(clients, memory, (source) =>
      openSession(source, this.terminal, this, () => this.draw()),
    );
    this.selection = new Selection(memory, hostName(clients.first), workspace, startsGroup);
    this.state = this.#sessions.state;
    this.view = this.selection.viewIn(this.state, this.host);
    this.keys = new Keymap(this.state);
    clients.news();
    clients.onChange = () => this.#stateChanged();
    this.notices.follow({ ...this.state, problems: {} }, this.state);
    this.enter(workspace);
    this.#stateChanged();
  }

  /** The one that shows. */
  get host(): ListedHost {
    return this.#sessions.listingOf(this.#sessions.shown);
  }

  get hosts(): ListedHost[] {
    return this.#sessions.listed;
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

  get target(): Pane | undefined {
    return this.view.target;
  }

  get controlsSelection(): boolean {
    return !this.view.group;
  }

  /** The room that the selection's panes share. */
  get room(): Rect {
    return regionsOf(this.terminal.size, { list: this.selection.showsList, group: this.view.group && 'dock' }).panes;
  }

  /** Of the selection's splits, as they are without a zoom. A group has none. */
  get arrangement(): Arrangement {
    return this.view.tree ? arrange(this.view.tree, this.room) : { cells: [], borders: [] };
  }

  /** The pane that keys go to now. This is on the path of every key. */
  get receiver(): Tile | undefined {
    return this.#inputIsOn ? this.display.tiles.get(this.target?.id) : undefined;
  }

  /** The colours of this terminal, for an agent that is about to start. */
  async scheme(): Promise<ColorScheme | undefined> {
    await this.terminal.theme.settled();
    return this.#scheme;
  }

  setFocused(focused: boolean): void {
    this.#focused = focused;
    this.changed();
  }

  /** Goes to a workspace: to its main pane, or to what was last selected there. */
  enter(key: string): void {
    const workspace = this.#goTo(key);
    if (workspace === undefined) return;
    this.selection.enter(workspace);
    const checkout = hasUnlistedCheckouts(this.state, workspace) && this.state.workspaces[workspace]?.path;
    // The workspace may be no repository.
    if (checkout) this.api.checkouts.list({ checkout }).catch(() => {});
    this.#retarget();
  }

  select(key: string, { zoom = false } = {}): void {
    const found = this.#sessions.locate(key);
    const entry = found && this.#sessions.listingOf(found.source).entries.get(found.id);
    if (!found || !entry) return;
    this.#goTo(key);
    this.selection.goTo(entry, found.id);
    // A zoom is of one entry's splits, but a group's lasts.
    this.selection.zoomed =
      zoom || (this.selection.zoomed && (!this.controlsSelection || entry.id === this.view.entry?.id));
    this.#retarget();
  }

  selectOnceStarted(starting: Promise<{ id: string }>): void {
    const { name } = this.host;
    void this.attempt(this.withKeysHeld(this.unlessMovedOn(starting, ({ id }) => this.select(keyOf(name, id)))));
  }

  withKeysHeld<T>(work: Promise<T>): Promise<T> {
    this.#input.keyboard.wait(work);
    return work;
  }

  refuseText(why: string): void {
    this.typing.interrupt();
    this.tell(why);
  }

  promote(pane: string): void {
    void this.attempt(this.on(pane, (api, pane) => api.groups.promote({ pane })));
    this.select(pane);
  }

  /** Takes the place of the splits that have any of its panes. */
  saveSplits(tree: Tree): void {
    const [{ name, entries }, own] = [this.host, leavesOf(tree)];
    const isElsewhere = (leaf: string) => entries.has(leaf) && !own.includes(leaf);
    this.memory.update(({ splits }) => {
      const others = (splits[name] ?? []).flatMap((other) => keeping(other, isElsewhere) ?? []);
      return { splits: { ...splits, [name]: [...others, tree].filter((each) => typeof each !== 'string') } };
    });
    this.#refreshView();
  }

  on<T>(key: string, call: (api: Api, id: string) => Promise<T>): Promise<T> {
    return this.#sessions.on(key, call);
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

  open(overlay: Overlay): void {
    this.cover.open(overlay);
  }

  push(overlay: Overlay): void {
    this.cover.push(overlay);
  }

  isShowing(overlay: object): boolean {
    return overlay === this.cover.overlay;
  }

  close(overlay: object): void {
    this.cover.close(overlay);
  }

  readHistory(how: Partial<Pick<ReaderOptions, 'first' | 'passing' | 'forOneCopy'>> = {}): HistoryReader | undefined {
    this.cover.lift();
    // A pane that was selected a moment ago has no view yet.
    this.draw();
    const { target } = this;
    const view = this.display.tiles.get(target?.id)?.view.id;
    if (!target || view === undefined) return undefined;
    const leave = () => this.cover.lift();
    const first = firstSourceFor(target);
    this.cover.history = new HistoryReader(this, { subject: { pane: target.id }, view, first, leave, ...how });
    this.draw();
    return this.cover.history;
  }

  copy(text: string): void {
    this.terminal.copy(text);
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
    this.#redraw ??= setImmediate(() => this.draw());
  }

  /** At once, for what needs the selection to have its view. */
  draw(): void {
    this.fits = atLeast(this.terminal.size, MINIMUM);
    // A terminal that is too small has no views, and a history goes with its view.
    if (!this.fits && this.cover.history) this.#loseHistory();
    clearImmediate(this.#redraw);
    this.#redraw = undefined;
    const { state, view, target, selection, client, host } = this;
    const input = this.#inputIsOn;
    const scene = {
      ...view,
      host: this.#sessions.name,
      hosts: this.hosts,
      shownHost: host.name,
      online: client.online,
      overview: this.overview,
      offlineHosts: this.offlineHosts,
      state,
      workspace: selection.workspace ? state.workspaces[selection.workspace] : undefined,
      zoomed: selection.zoomed,
      list: selection.showsList ? this.list : undefined,
      overlay: this.cover.overlay,
      history: this.cover.history,
      notices: this.notices,
      control: CONTROL_LABELS[this.control.phase],
      holder: target?.control && !client.controls(target.id) ? target.control.label : null,
      input,
      isInterrupted: this.typing.isInterrupted,
      quota: target && client.online ? this.#quotas.of(host.name, this.api, target) : undefined,
      keys: this.keys,
      afterPrefix: this.#input.keyboard.afterPrefix,
      showsKeys: this.#input.showsKeys,
    };
    this.display.show(scene, this.#scheme);
    if (input && target && this.#focused !== false) this.#markSeen(target);
  }

  leave(how: Departure): void {
    this.cover.lift();
    this.control.release();
    this.terminal.restore();
    this.clients.close();
    this.depart(how);
  }

  get #inputIsOn(): boolean {
    const { control, view } = this;
    const isHeld = control.held && control.pane === view.target?.id && view.target.exitCode === null;
    return isHeld && this.fits && !this.cover.isOn && !this.typing.isInterrupted;
  }

  get #scheme(): ColorScheme | undefined {
    const theme = this.state.settings.user?.appearance.theme;
    return this.terminal.theme.scheme ?? (theme === 'system' ? undefined : theme);
  }

  /** Shows the host of a key, and gives the id there. */
  #goTo(key: string): string | undefined {
    const found = this.#sessions.locate(key);
    if (found && found.source.client !== this.client) this.#moveTo(found.source);
    return found?.id;
  }

  #moveTo(source: HostClient): void {
    this.control.release();
    this.cover.lift();
    // That tells the host which is left that this holds nothing there.
    this.draw();
    this.display.tiles.show([], undefined);
    this.#sessions.show(source);
    this.display.resized();
    const { problems } = this.state;
    this.state = this.#sessions.state;
    this.notices.follow({ ...this.state, problems }, this.state);
    this.selection.startOver(hostName(source), this.state);
  }

  #refreshView(): void {
    this.view = this.selection.viewIn(this.state, this.host);
    this.keys = new Keymap(this.state, { inGroup: !this.controlsSelection });
    this.changed();
  }

  /** For a selection that the user has made. */
  #retarget(): void {
    this.cover.lift();
    this.typing.startOver();
    this.#refreshView();
    this.#controlTarget();
    if (this.target) this.#markSeen(this.target);
  }

  #controlTarget(): void {
    const { target, control } = this;
    if (control.pane !== target?.id) control.release();
    if (!target) return;
    const isFree = target.exitCode === null && (!target.control || this.client.controls(target.id));
    if (this.controlsSelection || (isFree && this.state.settings.user?.tui.control === 'auto'))
      control.request(target.id);
  }

  /** The user did not ask for this, so the keys that follow are still meant for the history, and not for the program. */
  #loseHistory(): void {
    this.control.release();
    this.cover.lift();
  }

  #stateChanged(): void {
    this.#sessions.stateChanged();
    const { first, all } = this.clients;
    if (first.client.getSnapshot().status === 'incompatible') this.leave('incompatible');
    if (!all.some(({ client }) => client === this.client)) {
      this.notices.fail(`The host ${this.#sessions.shown.host} is gone, so this went back to ${hostName(first)}.`);
      this.#moveTo(first);
    }
    const before = { state: this.state, view: this.view };
    const was = before.view.target;
    this.state = this.#sessions.state;
    // Another client may make another pane the main one, which must not move this one's keys.
    const kept = was && before.view.group && this.control.pane && this.host.entries.get(was.id);
    if (kept) this.selection.goTo(kept, was.id);
    this.#refreshView();

    const { target } = this;
    if (target?.id !== was?.id || !this.view.group !== !before.view.group) this.#targetChanged(before.view);
    if (this.cover.history && (!this.client.online || target?.id !== was?.id)) this.#loseHistory();
    if (target?.conversation !== was?.conversation) this.cover.history?.conversationChanged();
    const splits = (this.memory.saved.splits[this.host.name] ?? []).flatMap(leavesOf);
    closeLeftShells(this.client, was?.exitCode === null && this.controlsSelection ? [was.id, ...splits] : splits);
    this.notices.follow(before.state, this.state);
    this.#alertNews();
  }

  /** The user did not ask for this, so what they are typing must not go on into another pane. */
  #targetChanged({ target: was, group }: View): void {
    const wasInUse = was && was.id === this.control.pane && (group || (this.typing.isUnderWay && !isLeftShell(was)));
    if (wasInUse && was.id !== this.target?.id) {
      const what = this.state.panes[was.id] ? 'was replaced' : 'was stopped';
      this.control.release();
      this.notices.fail(
        `${briefLabel(was)} ${what} while you had control of it.\n${this.keys.label('find')} lists the panes.`,
      );
    } else if (this.controlsSelection) this.#controlTarget();
    else if (this.control.pane !== this.target?.id) this.control.release();
  }

  #alertNews(): void {
    const desktop = this.state.settings.user?.notifications.desktop;
    for (const { source, item } of this.clients.news()) {
      const isShown = source.client === this.client;
      if (isShown && this.#focused && this.receiver?.view.pane === item.pane) continue;
      alert(this.terminal, item, source, { host: isShown ? null : hostName(source), desktop });
    }
  }

  #markSeen({ id, state }: Pane): void {
    if (state === 'done') this.api.panes.seen({ pane: id }).catch(() => {});
  }
}
