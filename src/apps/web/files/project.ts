import type { Client } from '../../../client/client.ts';
import { keyOn } from '../app/keys.ts';
import { until } from '../app/store.ts';
import { ParkedKeyboard } from '../keyboard/parking.ts';
import { sidePanelOf } from '../side-panel/state.ts';
import { FileBuffer } from './buffer.ts';
import { leftDrafts } from './drafts.ts';
import { linkedRootOf, OWN_ROOT } from './roots.ts';
import { Tree } from './tree.ts';

/** One workspace's tree and open files, which it keeps in step with the disk while they are on show. */
export class Project {
  readonly tree: Tree;
  readonly #buffers = new Map<string, FileBuffer>();
  #watching = false;
  #watched = '';
  #round = 0;

  constructor(
    readonly client: Client,
    readonly workspace: string,
  ) {
    this.tree = new Tree(client, workspace, sidePanelOf(this.client, workspace).getSnapshot().root);
    this.tree.subscribe(() => this.#watch());
    window.addEventListener('beforeunload', (event) => {
      for (const buffer of this.#buffers.values()) buffer.keepDraft();
      if ([...this.#buffers.values()].some((buffer) => buffer.getSnapshot().dirty)) event.preventDefault();
    });
    void until(client, () => !client.getSnapshot().state.workspaces[workspace]).then(() => {
      for (const buffer of this.#buffers.values()) buffer.close({ keepEdits: true });
      this.#buffers.clear();
    });
  }

  buffer(path: string): FileBuffer {
    const known = this.#buffers.get(path);
    if (known) return known;
    const buffer = new FileBuffer(this.client, { workspace: this.workspace, path });
    buffer.subscribe(() => this.#watch());
    this.#buffers.set(path, buffer);
    return buffer;
  }

  async open(path: string, line?: number, keyboard = new ParkedKeyboard()): Promise<void> {
    const store = sidePanelOf(this.client, this.workspace);
    const buffer = this.buffer(path);
    store.update({ tabs: [...new Set([...store.getSnapshot().tabs, path])], activeTab: path });
    const [read, revealed] = [buffer.refresh(), this.#reveal(path)];
    // A file that is open takes the keyboard at once, but a line may be one that was just written.
    if (!buffer.getSnapshot().view || line) await read;
    if (buffer.getSnapshot().view) buffer.update({ arriving: { line, keyboard } });
    else keyboard.giveBack();
    await revealed;
  }

  setRoot(root: string): void {
    sidePanelOf(this.client, this.workspace).update({ root });
    this.tree.setRoot(root);
  }

  async #reveal(path: string): Promise<void> {
    const root = await linkedRootOf(this.client, this.workspace, path);
    if (sidePanelOf(this.client, this.workspace).getSnapshot().activeTab !== path || (!root && path.startsWith('/')))
      return;
    this.setRoot(root?.path ?? OWN_ROOT);
    await this.tree.reveal(path);
  }

  close(path: string): void {
    const store = sidePanelOf(this.client, this.workspace);
    const { tabs, activeTab } = store.getSnapshot();
    const rest = tabs.filter((tab) => tab !== path);
    store.update({
      tabs: rest,
      activeTab: activeTab === path ? (rest[Math.max(0, tabs.indexOf(path) - 1)] ?? null) : activeTab,
    });
    this.#buffers.get(path)?.close({ keepEdits: false });
    this.#buffers.delete(path);
    this.#watch();
    const next = store.getSnapshot().activeTab;
    if (next && this.buffer(next).getSnapshot().view)
      this.buffer(next).update({ arriving: { line: undefined, keyboard: new ParkedKeyboard() } });
  }

  /** Call with true when it comes on show or back online. Whatever changed meanwhile then shows at once. */
  setWatching(watching: boolean): void {
    this.#watching = watching;
    this.#watched = '';
    this.#watch();
    if (!watching) return;
    const { root } = this.tree.getSnapshot();
    if (!this.tree.open.has(root)) void this.tree.expand(root);
    void this.loadTabs();
  }

  /** A file with edits that a closed window left gets a tab too. */
  async loadTabs(): Promise<void> {
    const store = sidePanelOf(this.client, this.workspace);
    const left = await leftDrafts(this.client, this.workspace);
    const tabs = [...new Set([...store.getSnapshot().tabs, ...left])];
    store.update({ tabs, activeTab: store.getSnapshot().activeTab ?? tabs[0] ?? null });
    for (const path of tabs) {
      const buffer = this.buffer(path);
      if (!buffer.getSnapshot().disk) void buffer.refresh();
      else if (left.includes(path)) void buffer.takeLeftDraft();
    }
  }

  #stamps(): Record<string, string> {
    const folders = [...this.tree.open].map(([path, { stamp }]) => [path, stamp]);
    const files = [...this.#buffers].map(([path, buffer]) => [path, buffer.getSnapshot().disk?.stamp]);
    return Object.fromEntries(this.#watching ? [...folders, ...files].filter(([, stamp]) => stamp !== undefined) : []);
  }

  /** Each read gives a new stamp, which starts the next round. One that fails gives none, and so is not tried for ever. */
  #watch(): void {
    const stamps = this.#stamps();
    if (JSON.stringify(stamps) === this.#watched) return;
    this.#watched = JSON.stringify(stamps);
    const round = ++this.#round;
    this.client.api.files.changes({ workspace: this.workspace, stamps }).then(
      (paths) => {
        if (round !== this.#round) return;
        for (const path of paths) void (this.#buffers.get(path)?.refresh() ?? this.tree.expand(path));
      },
      () => {},
    );
  }
}

const projects = new Map<string, Project>();

export function projectOf(client: Client, workspace: string): Project {
  const known = projects.get(keyOn(client, workspace));
  const project = known?.client === client ? known : new Project(client, workspace);
  projects.set(keyOn(client, workspace), project);
  return project;
}
