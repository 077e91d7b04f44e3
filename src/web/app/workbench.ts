import type { Client } from '../../client/client.ts';
import type { AgentInfo } from '../../protocol/contract/agents.ts';
import { hasCode, messageOf } from '../../protocol/errors.ts';
import type { Pane, Size } from '../../protocol/pane.ts';
import { Commands } from '../commands/registry.ts';
import { PaneSessions } from '../pane/sessions.ts';
import { writeAddress } from './address.ts';
import { device } from './device.ts';
import { currentWorkspace, panesOf } from './selectors.ts';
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

export type DialogRequest =
  | { type: 'palette'; source?: string }
  | { type: 'open-workspace' }
  | { type: 'rename-pane' | 'close-pane'; pane: string };

export interface UiState {
  workspace: string | null;
  /** For each workspace, the pane that shortcuts act on. */
  activePanes: Record<string, string | undefined>;
  /** A pane to bring to the front. It takes the keyboard once it is there. */
  revealing: string | null;
  /** The installed agents, or null until the host has looked. */
  agents: AgentInfo[] | null;
  dialog: DialogRequest | null;
  /** On a phone the sidebar takes the place of the pane. */
  sidebarOpen: boolean;
  /** Why the last action failed. */
  error: string | null;
}

/** What this window shows of a host, and the actions that buttons, menus and shortcuts share. */
export class Workbench {
  readonly ui = new Store<UiState>({
    workspace: null,
    activePanes: {},
    revealing: null,
    agents: null,
    dialog: null,
    sidebarOpen: false,
    error: null,
  });
  readonly commands = new Commands();
  readonly sessions: PaneSessions;
  stage: Stage | undefined;

  constructor(readonly client: Client) {
    this.sessions = new PaneSessions(client);
  }

  get workspace() {
    return currentWorkspace(this.client.getSnapshot().state.workspaces, this.ui.getSnapshot().workspace);
  }

  get activePane(): Pane | undefined {
    const id = this.workspace && this.ui.getSnapshot().activePanes[this.workspace.id];
    return id ? this.client.getSnapshot().state.panes[id] : undefined;
  }

  showWorkspace(workspace: string): void {
    this.ui.update({ workspace, sidebarOpen: false, revealing: null });
    writeAddress(workspace);
  }

  setActivePane(workspace: string, pane: string | undefined): void {
    const { activePanes } = this.ui.getSnapshot();
    if (activePanes[workspace] !== pane) this.ui.update({ activePanes: { ...activePanes, [workspace]: pane } });
  }

  reveal(pane: Pane): void {
    this.showWorkspace(pane.workspace);
    this.setActivePane(pane.workspace, pane.id);
    this.ui.update({ revealing: pane.id });
  }

  revealNeighbor(step: 1 | -1): void {
    if (!this.workspace) return;
    const panes = panesOf(this.client.getSnapshot().state.panes, this.workspace.id);
    const neighbor = panes.at((panes.indexOf(this.activePane as Pane) + step) % panes.length);
    if (neighbor) this.reveal(neighbor);
  }

  /** Starts an agent, or by default the user's shell, in the workspace in view. */
  launch({ agent, split }: { agent?: string; split?: Split } = {}): void {
    const { workspace, stage } = this;
    if (!workspace || !stage) return;
    const { scheme } = device.getSnapshot();
    // Keys typed from now on are meant for the new pane, and must not reach the one that was split.
    (document.activeElement as HTMLElement | null)?.blur();
    this.attempt(async () => {
      const pane = await stage.add(
        (size) => this.client.api.panes.create({ cwd: workspace.path, workspace: workspace.id, agent, size, scheme }),
        split,
      );
      // A launch can take seconds. If the user has gone elsewhere meanwhile, their keys must not follow it here.
      if (document.activeElement !== document.body || this.workspace?.id !== workspace.id) return;
      this.reveal(pane);
      if (device.getSnapshot().phone) this.sessions.of(pane.id).control.enter();
    });
  }

  /** Asks first while the pane's program is running. */
  closePane(pane: Pane): void {
    if (pane.exitCode === null) this.openDialog({ type: 'close-pane', pane: pane.id });
    else this.attempt(() => this.client.api.panes.stop({ pane: pane.id }));
  }

  openDialog(dialog: DialogRequest): void {
    this.ui.update({ dialog });
  }

  /** Opens the palette on everything, or on one source alone. */
  openPalette(source?: string): void {
    this.openDialog({ type: 'palette', source });
  }

  async findAgents(): Promise<void> {
    try {
      this.ui.update({ agents: (await this.client.api.agents.list({})).filter(({ path }) => path !== null) });
    } catch (error) {
      if (!hasCode(error, 'disconnected')) this.ui.update({ error: messageOf(error) });
    }
  }

  /** Runs an action that the user asked for, and tells them if it fails. */
  attempt(action: () => Promise<unknown>): void {
    this.ui.update({ error: null });
    action().catch((error) => this.ui.update({ error: messageOf(error) }));
  }

  dispose(): void {
    this.sessions.dispose();
    this.client.close();
  }
}
