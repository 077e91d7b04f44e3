import type { Client } from '../../../client/client.ts';
import { paneOfAssistant } from '../../../protocol/assistant.ts';
import type { AgentInfo } from '../../../protocol/contract/agents.ts';
import type { Daemon } from '../../../protocol/contract/panes.ts';
import { hasCode, messageOf } from '../../../protocol/errors.ts';
import { type InboxItem, paneOf, readyTaskOf } from '../../../protocol/inbox.ts';
import type { Pane, Size } from '../../../protocol/pane.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { Commands } from '../commands/registry.ts';
import { enterOnceStarted } from '../keyboard/launching.ts';
import type { Arrangement } from '../layout/arrangement.ts';
import { PaneSessions } from '../pane/sessions.ts';
import { type SheetRequest, showSandboxed, showTask } from '../tasks/state.ts';
import type { AppWindow } from './app-window.ts';
import { device } from './device.ts';
import { keyOn, nameClient } from './keys.ts';
import { currentAssistant, currentWorkspace, panesOf } from './selectors.ts';
import { Store } from './store.ts';

export interface Split {
  pane: string;
  direction: 'right' | 'below';
}

/** What arranges the panes of the workspace in view. */
export interface PaneArea {
  /** Makes room for a pane, has it created at the size of that room, and puts it there. */
  add(create: (size: Size) => Promise<Pane>, split?: Split): Promise<Pane>;
}

export interface LaunchRequest {
  /** By default, the user's shell. */
  agent?: string;
  model?: string;
  prompt?: string;
  /** A launch that is sent again under it starts no second pane. */
  key?: string;
  /** By default, the directory of the pane that is split, or else the workspace's folder. */
  cwd?: string;
  /** On a plain host, the directory there. */
  remoteCwd?: string;
  worktree?: { branch?: string; base?: string };
  split?: Split;
}

/** What can take the place of the workspace, with its title. */
export const VIEWS = {
  fleet: 'Fleet',
  board: 'Board',
  task: 'Task',
  compare: 'Compare',
  history: 'History',
  usage: 'Usage',
  review: 'Review',
  group: 'Group and mail',
};
export type View = keyof typeof VIEWS;

export type DialogRequest =
  | { type: 'palette'; source?: string }
  | { type: 'open-workspace' | 'shortcuts' | 'new' | 'restore' }
  /** By their keys, since they may be on several hosts. */
  | { type: 'prompt'; panes: string[] }
  | { type: 'rename-pane'; pane: string }
  | { type: 'close-pane'; pane: string; daemons: Daemon[] };

/** What a view is of, and which part of it shows. */
export interface ViewSubject {
  task: string | null;
  /** Any directory in it. */
  checkout: string | null;
  /** The one that History shows. */
  conversation: string | null;
  /** Null for the one that suits the view as it opens. */
  tab: string | null;
  sheet: SheetRequest | null;
}

const NO_SUBJECT: ViewSubject = { task: null, checkout: null, conversation: null, tab: null, sheet: null };

export interface UiState extends ViewSubject {
  workspace: string | null;
  /** While it is listed, this assistant takes the place of the workspace. */
  assistant: string | null;
  /** For each workspace, the pane that shortcuts act on. */
  activePanes: Record<string, string | undefined>;
  /** A pane to bring to the front. It takes the keyboard once it is there. */
  revealing: string | null;
  /** The installed agents, or null until the host has looked. */
  agents: AgentInfo[] | null;
  /** Also those that are not installed, which a plain host may have. */
  knownAgents: AgentInfo[];
  /** By id, also of those that are not installed. */
  agentNames: Record<string, string>;
  dialog: DialogRequest | null;
  /** The active pane fills the workspace. */
  zoomed: boolean;
  view: View | null;
  inboxOpen: boolean;
  /** On a phone, the inbox and the list of panes take the place of the pane. */
  home: boolean;
  /** The latest event, for a screen reader. */
  announcement: string;
  /** Why the last action failed. */
  error: string | null;
  /** What the user should know of an action that worked. */
  notice: string | null;
}

/** What this window shows of a host, and the actions that buttons, menus and shortcuts share. */
export class HostSession {
  readonly ui = new Store<UiState>({
    ...NO_SUBJECT,
    workspace: null,
    assistant: null,
    activePanes: {},
    revealing: null,
    agents: null,
    knownAgents: [],
    agentNames: {},
    dialog: null,
    zoomed: false,
    view: null,
    inboxOpen: false,
    home: true,
    announcement: '',
    error: null,
    notice: null,
  });
  readonly commands = new Commands(() => this.observing);
  readonly sessions: PaneSessions;
  paneArea: PaneArea | undefined;
  /** The split panes in view. A phone and a popped-out window have none. */
  arrangement: Arrangement | undefined;

  constructor(
    readonly appWindow: AppWindow,
    readonly client: Client,
    /** Null for the host that served this page. */
    readonly host: string | null,
  ) {
    if (host) nameClient(client, host);
    this.sessions = new PaneSessions(client);
  }

  get popout(): string | null {
    return this.appWindow.popout;
  }

  get online(): boolean {
    return this.client.online;
  }

  get observing(): boolean {
    return this.client.getSnapshot().observing || this.appWindow.local.client.getSnapshot().observing;
  }

  key(id: string): string {
    return keyOn(this.client, id);
  }

  get state() {
    return this.client.getSnapshot().state;
  }

  get assistant() {
    return currentAssistant(this.state.assistants, this.ui.getSnapshot().assistant);
  }

  /** None while an assistant shows. */
  get workspace() {
    if (this.assistant) return undefined;
    return currentWorkspace(this.state.workspaces, this.ui.getSnapshot().workspace);
  }

  /** The workspace in view, unless it is a plain host's, which has no files here. */
  get project() {
    return this.workspace?.plainHost ? undefined : this.workspace;
  }

  get activePane(): Pane | undefined {
    if (this.assistant) return paneOfAssistant(this.state.panes, this.assistant.id);
    const id = this.workspace && this.ui.getSnapshot().activePanes[this.workspace.id];
    return id ? this.state.panes[id] : undefined;
  }

  showWorkspace(workspace: string): void {
    this.appWindow.switchTo(this);
    const zoomed = this.ui.getSnapshot().zoomed && workspace === this.workspace?.id;
    this.ui.update({ workspace, assistant: null, zoomed, view: null, home: false, revealing: null });
  }

  showAssistant(assistant: string): void {
    this.appWindow.switchTo(this);
    this.ui.update({ assistant, view: null, home: false, revealing: null });
  }

  /** Shows a view or, if it is the one that shows, goes back to the workspace. */
  toggleView(wanted: View): void {
    const { view: shown, home } = this.ui.getSnapshot();
    this.showView(wanted === shown && !(home && device.getSnapshot().phone) ? null : wanted);
  }

  showView(view: View | null, subject: Partial<ViewSubject> = {}): void {
    this.appWindow.switchTo(this);
    this.ui.update({ ...NO_SUBJECT, ...subject, view, home: false, revealing: null });
    if (!view) this.returnToPane();
  }

  setActivePane(workspace: string, pane: string | undefined): void {
    const { activePanes } = this.ui.getSnapshot();
    if (activePanes[workspace] !== pane) this.ui.update({ activePanes: { ...activePanes, [workspace]: pane } });
  }

  reveal(pane: Pane): void {
    if (pane.sandbox) showSandboxed(this, pane, pane.sandbox);
    else if (pane.workspace) {
      this.showWorkspace(pane.workspace);
      this.setActivePane(pane.workspace, pane.id);
    } else if (pane.assistant) this.showAssistant(pane.assistant);
    this.ui.update({ revealing: pane.id, inboxOpen: false });
  }

  /** Goes to the changes that are ready, or to its pane or, if it has none, to its task or its mailbox. */
  revealItem(item: InboxItem): void {
    const pane = paneOf(item, this.state.panes);
    const ready = readyTaskOf(item);
    if (ready) this.reviewItem(item, ready);
    else if (pane) this.reveal(pane);
    else if (item.task) showTask(this, item.task.id, 'summary');
    else if (item.mail) {
      this.showWorkspace(item.mail.workspace);
      this.showView('group');
    }
    this.ui.update({ inboxOpen: false });
  }

  /** Goes to the changes of the task that an item tells of, and so marks the item as seen. */
  reviewItem({ id, seen }: InboxItem, task: string): void {
    showTask(this, task, 'changes');
    if (!this.observing && !seen) this.attempt(() => this.client.api.inbox.seen({ id }));
    this.ui.update({ inboxOpen: false });
  }

  /** Gives the keyboard back to the active pane, if that is in view. */
  returnToPane(): void {
    const { activePane } = this;
    if (activePane && this.appWindow.current === this && !this.ui.getSnapshot().view) this.reveal(activePane);
  }

  revealNeighbor(step: 1 | -1): void {
    if (!this.workspace) return;
    const panes = panesOf(this.state.panes, this.workspace.id);
    const neighbor = panes.at((panes.indexOf(this.activePane as Pane) + step) % panes.length);
    if (neighbor) this.reveal(neighbor);
  }

  showInbox(open: boolean): void {
    this.ui.update(device.getSnapshot().phone ? { home: open } : { inboxOpen: open });
    if (!open) this.returnToPane();
  }

  /** Starts a pane in the workspace in view, and leaves the keyboard where it is. */
  async start({ split, ...launch }: LaunchRequest): Promise<Pane> {
    const { workspace, paneArea } = this;
    if (!workspace || !paneArea) throw new Error('Open a workspace first.');
    const { scheme } = device.getSnapshot();
    const { panes } = this.client.api;
    this.showWorkspace(workspace.id);
    this.ui.update({ zoomed: false });
    return paneArea.add(async (size) => {
      const create = (cwd: string) =>
        panes.create({ ...launch, cwd: launch.cwd ?? cwd, workspace: workspace.id, size, scheme });
      if (!split || workspace.plainHost) return create(workspace.path);
      // The pane's directory may have been removed under it.
      return create((await panes.whereabouts({ pane: split.pane })).cwd).catch((error) =>
        hasCode(error, 'invalid') ? create(workspace.path) : Promise.reject(error),
      );
    }, split);
  }

  /** As `start`, in any workspace. Only the one in view has a room to size the pane by. */
  startIn(workspace: Workspace, launch: LaunchRequest): Promise<Pane> {
    if (this.appWindow.current === this && this.workspace?.id === workspace.id) return this.start(launch);
    const { scheme } = device.getSnapshot();
    return this.client.api.panes.create({ ...launch, cwd: workspace.path, workspace: workspace.id, scheme });
  }

  /** Starts a pane, and moves the keyboard to it. */
  launch(request: LaunchRequest = {}): void {
    this.attempt(() => enterOnceStarted(this, () => this.start(request)));
  }

  /** Asks first, unless the program has exited or is a shell at its prompt, and has left nothing running. */
  closePane({ id: pane, exitCode, agent }: Pane): void {
    const { panes } = this.client.api;
    this.attempt(async () => {
      const busy = exitCode === null && (agent !== null || (await panes.whereabouts({ pane })).busy);
      const daemons = await panes.daemons({ panes: [pane] });
      if (busy || daemons.length > 0) this.openDialog({ type: 'close-pane', pane, daemons });
      else await panes.stop({ pane });
    });
  }

  openDialog(dialog: DialogRequest): void {
    this.ui.update({ dialog });
  }

  /** Opens the palette on everything, or on one source alone. */
  openPalette(source?: string): void {
    this.openDialog({ type: 'palette', source });
  }

  /** For the window's own settings, which are the local host's. */
  setSetting(key: string[], value: string | number | boolean): void {
    this.attempt(() => this.appWindow.local.client.api.settings.set({ key, value }));
  }

  async findAgents(): Promise<void> {
    try {
      const known = await this.client.api.agents.list({});
      const agentNames = Object.fromEntries(known.map(({ id, name }) => [id, name]));
      this.ui.update({ agents: known.filter(({ path }) => path !== null), knownAgents: known, agentNames });
    } catch (error) {
      if (!hasCode(error, 'disconnected')) this.ui.update({ error: messageOf(error) });
    }
  }

  /** Runs an action that the user asked for, and tells them if it fails. */
  attempt(action: () => Promise<unknown>): void {
    this.ui.update({ error: null, notice: null });
    action().catch((error) => this.ui.update({ error: messageOf(error) }));
  }

  dispose(): void {
    this.sessions.dispose();
    this.client.close();
  }
}
