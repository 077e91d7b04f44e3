import type { Client } from '../../client/client.ts';
import { paneOfAssistant } from '../../protocol/assistant.ts';
import type { AgentInfo } from '../../protocol/contract/agents.ts';
import { hasCode, messageOf } from '../../protocol/errors.ts';
import type { Pane, Size } from '../../protocol/pane.ts';
import { showSandboxed } from '../board/state.ts';
import { Commands } from '../commands/registry.ts';
import type { Arrangement } from '../layout/arrangement.ts';
import { PaneSessions } from '../pane/sessions.ts';
import { writeAddress } from './address.ts';
import { device, followAppearance } from './device.ts';
import { currentAssistant, currentWorkspace, panesOf, waitingItems } from './selectors.ts';
import { Store } from './store.ts';

export interface Split {
  pane: string;
  direction: 'right' | 'below';
}

/** What arranges the panes of the workspace in view. */
export interface Stage {
  /** Makes room for a pane, has it created at the size of that room, and puts it there. */
  add(create: (size: Size) => Promise<Pane>, split?: Split): Promise<Pane>;
}

export interface LaunchRequest {
  /** By default, the user's shell. */
  agent?: string;
  model?: string;
  prompt?: string;
  /** By default, the workspace's folder. */
  cwd?: string;
  worktree?: { branch: string; base?: string };
  split?: Split;
}

/** What can take the place of the workspace, with its title. */
export const VIEWS = {
  fleet: 'Fleet',
  tasks: 'Tasks',
  history: 'History',
  usage: 'Usage',
  checkouts: 'Checkouts',
  review: 'Review',
  group: 'Group and mail',
};
export type View = keyof typeof VIEWS;

export type DialogRequest =
  | { type: 'palette'; source?: string }
  | { type: 'open-workspace' | 'shortcuts' | 'launch' | 'restore' }
  | { type: 'prompt'; panes: string[] }
  | { type: 'rename-pane' | 'close-pane'; pane: string };

export interface UiState {
  workspace: string | null;
  /** While it is listed, this assistant takes the place of the workspace. */
  assistant: string | null;
  /** For each workspace, the pane that shortcuts act on. */
  activePanes: Record<string, string | undefined>;
  /** A pane to bring to the front. It takes the keyboard once it is there. */
  revealing: string | null;
  /** The installed agents, or null until the host has looked. */
  agents: AgentInfo[] | null;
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
export class Workbench {
  readonly ui = new Store<UiState>({
    workspace: null,
    assistant: null,
    activePanes: {},
    revealing: null,
    agents: null,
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
  readonly commands = new Commands();
  readonly sessions: PaneSessions;
  stage: Stage | undefined;
  /** The split panes in view. A phone and a popped-out window have none. */
  arrangement: Arrangement | undefined;

  constructor(
    readonly client: Client,
    /** In a popped-out window, its pane. */
    readonly popout: string | null = null,
  ) {
    client.subscribe(() => followAppearance(this.state.settings.user));
    this.sessions = new PaneSessions(client);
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

  get activePane(): Pane | undefined {
    if (this.assistant) return paneOfAssistant(this.state.panes, this.assistant.id);
    const id = this.workspace && this.ui.getSnapshot().activePanes[this.workspace.id];
    return id ? this.state.panes[id] : undefined;
  }

  showWorkspace(workspace: string): void {
    const zoomed = this.ui.getSnapshot().zoomed && workspace === this.workspace?.id;
    this.ui.update({ workspace, assistant: null, zoomed, view: null, home: false, revealing: null });
    writeAddress({ workspace, pane: this.popout });
  }

  showAssistant(assistant: string): void {
    this.ui.update({ assistant, view: null, home: false, revealing: null });
    writeAddress({ workspace: this.ui.getSnapshot().workspace, assistant, pane: this.popout });
  }

  /** Shows a view or, if it is the one that shows, goes back to the workspace. */
  toggleView(wanted: View): void {
    const { view: shown, home } = this.ui.getSnapshot();
    this.showView(wanted === shown && !(home && device.getSnapshot().phone) ? null : wanted);
  }

  showView(view: View | null): void {
    this.ui.update({ view, home: false, revealing: null });
    writeAddress({ workspace: this.ui.getSnapshot().workspace, assistant: this.assistant?.id, view });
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

  /** Gives the keyboard back to the active pane, if that is in view. */
  returnToPane(): void {
    const { activePane } = this;
    if (activePane && !this.ui.getSnapshot().view) this.reveal(activePane);
  }

  revealNeighbor(step: 1 | -1): void {
    if (!this.workspace) return;
    const panes = panesOf(this.state.panes, this.workspace.id);
    const neighbor = panes.at((panes.indexOf(this.activePane as Pane) + step) % panes.length);
    if (neighbor) this.reveal(neighbor);
  }

  /** Goes to the top of the inbox or, from a pane that is in the inbox and has the keyboard, to the next one. */
  revealWaiting(): void {
    const items = waitingItems(this.state.inbox);
    const here = items.findIndex(({ pane }) => this.sessions.find(pane)?.screen.focused);
    const pane = this.state.panes[items[(here + 1) % items.length]?.pane ?? ''];
    if (pane) this.reveal(pane);
    else this.showInbox(true);
  }

  showInbox(open: boolean): void {
    this.ui.update(device.getSnapshot().phone ? { home: open } : { inboxOpen: open });
    if (!open) this.returnToPane();
  }

  /** Starts a pane in the workspace in view, and leaves the keyboard where it is. */
  async start({ split, ...launch }: LaunchRequest): Promise<Pane> {
    const { workspace, stage } = this;
    if (!workspace || !stage) throw new Error('Open a workspace first.');
    const { scheme } = device.getSnapshot();
    const cwd = launch.cwd ?? workspace.path;
    this.showWorkspace(workspace.id);
    this.ui.update({ zoomed: false });
    return stage.add(
      (size) => this.client.api.panes.create({ ...launch, cwd, workspace: workspace.id, size, scheme }),
      split,
    );
  }

  /** Starts a pane, and moves the keyboard to it. */
  launch(request: LaunchRequest = {}): void {
    // Keys typed from now on are meant for the new pane, and must not reach the one that was split.
    (document.activeElement as HTMLElement | null)?.blur();
    this.attempt(async () => {
      const pane = await this.start(request);
      // A launch can take seconds. If the user has gone elsewhere meanwhile, their keys must not follow it here.
      if (document.activeElement !== document.body || this.workspace?.id !== pane.workspace) return;
      this.reveal(pane);
      if (device.getSnapshot().phone) this.sessions.of(pane.id).control.enter();
    });
  }

  /** Asks first, unless the program has exited or is a shell at its prompt. */
  closePane({ id: pane, exitCode, agent }: Pane): void {
    const { panes } = this.client.api;
    this.attempt(async () => {
      const busy = exitCode === null && (agent !== null || (await panes.whereabouts({ pane })).busy);
      if (busy) this.openDialog({ type: 'close-pane', pane });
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

  setSetting(key: string[], value: string | number | boolean): void {
    this.attempt(() => this.client.api.settings.set({ key, value }));
  }

  async findAgents(): Promise<void> {
    try {
      const known = await this.client.api.agents.list({});
      const agentNames = Object.fromEntries(known.map(({ id, name }) => [id, name]));
      this.ui.update({ agents: known.filter(({ path }) => path !== null), agentNames });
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
