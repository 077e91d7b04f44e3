// What sits beside the terminals. The shell loads this file at once, so anything heavy belongs behind `import()`.

import {
  BookOpen,
  FileSearch,
  FolderTree,
  Globe,
  type LucideIcon,
  NotebookPen,
  PanelRight,
  PanelRightClose,
} from 'lucide-react';
import { useRef } from 'react';
import type { Client } from '../../../client/client.ts';
import type { Pane } from '../../../protocol/pane.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { useHostSession } from '../app/context.ts';
import { deferred } from '../app/deferred.tsx';
import { device } from '../app/device.ts';
import type { HostSession } from '../app/host-session.ts';
import { useSource } from '../app/store.ts';
import { quickOpen } from '../files/quick-open.ts';
import { ParkedKeyboard } from '../keyboard/parking.ts';
import { recipeSource } from '../recipes/commands.ts';
import { RecipeDialogs } from '../recipes/RecipeDialogs.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { Menu } from '../ui/Menu.tsx';
import { sidePanelOf, type Tool, toggleTool } from './state.ts';
import './side-panel.css';

const Panel = deferred(async () => (await import('./Panel.tsx')).Panel);

const TOOLS: { tool: Tool; title: string; icon: LucideIcon }[] = [
  { tool: 'files', title: 'Files', icon: FolderTree },
  { tool: 'browser', title: 'Browser', icon: Globe },
  { tool: 'notes', title: 'Notes', icon: NotebookPen },
];

/** A terminal knows only its client. */
const hostSessions = new WeakMap<Client, HostSession>();

/** Follows a workspace's terminals in a flex row. It stays mounted, at its size, while another workspace is in view. */
export function WorkspaceSidePanel({ workspace, inView }: { workspace: Workspace; inView: boolean }) {
  const { client, observing } = useHostSession();
  const tool = useSource(sidePanelOf(client, workspace.id), (state) => state.tool);
  const opened = useRef(false);
  opened.current ||= tool !== null && !observing;
  return (
    <>
      {opened.current && <Panel workspace={workspace} inView={inView} />}
      {inView && <RecipeDialogs workspace={workspace} />}
    </>
  );
}

/** Sits in the header, except on a phone. */
export function ToolsMenu({ workspace }: { workspace: Workspace }) {
  const hostSession = useHostSession();
  const tools = TOOLS.map(({ tool, title, icon }) => ({
    title,
    icon,
    run: () => toggleTool(hostSession.client, workspace.id, tool),
  }));
  const recipes = { title: 'Recipes', icon: BookOpen, run: () => hostSession.openPalette('recipes') };
  return <Menu icon={PanelRight} label="Tools" worded sections={[tools, [recipes]]} />;
}

/** For a window with no header. */
export function HideSidePanel({ workspace }: { workspace: Workspace }) {
  const store = sidePanelOf(useHostSession().client, workspace.id);
  const shown = useSource(store, (state) => state.tool);
  return (
    shown && (
      <IconButton icon={PanelRightClose} label="Hide the side panel" onClick={() => store.update({ tool: null })} />
    )
  );
}

async function showProject(hostSession: HostSession, workspace: string) {
  hostSession.showWorkspace(workspace);
  sidePanelOf(hostSession.client, workspace).update({ tool: 'files' });
  return (await import('../files/project.ts')).projectOf(hostSession.client, workspace);
}

type FilePlace = { workspace: string; path: string };

async function showFile(hostSession: HostSession, place: FilePlace | Promise<FilePlace>, line?: number): Promise<void> {
  const keyboard = new ParkedKeyboard();
  try {
    const { workspace, path } = await place;
    await (await showProject(hostSession, workspace)).open(path, line, keyboard);
  } catch (error) {
    keyboard.giveBack();
    throw error;
  }
}

/** Shows the tree of the workspace's folder in one of its checkouts. */
export function browseFiles(hostSession: HostSession, folder: string): void {
  const { id = '', path } = hostSession.workspace ?? {};
  hostSession.attempt(async () => (await showProject(hostSession, id)).setRoot(folder === path ? '' : folder));
}

/** Called once for each host, before it has connected. */
export function registerSidePanelCommands(hostSession: HostSession): void {
  hostSessions.set(hostSession.client, hostSession);
  const common = {
    section: 'Side panel',
    available: () => hostSession.project !== undefined && !device.getSnapshot().phone,
  };
  hostSession.commands.add(
    {
      ...common,
      id: 'quick-open',
      title: 'Open a file…',
      icon: FileSearch,
      key: 'O',
      run: () => hostSession.openPalette('files'),
    },
    ...TOOLS.map(({ tool, title, icon }) => ({
      ...common,
      id: `toggle-${tool}`,
      title: `Show or hide ${title.toLowerCase()}`,
      icon,
      run: () => hostSession.workspace && toggleTool(hostSession.client, hostSession.workspace.id, tool),
    })),
  );
  hostSession.commands.addSource(
    quickOpen(hostSession, (workspace, path, line) =>
      hostSession.attempt(() => showFile(hostSession, { workspace, path }, line)),
    ),
  );
  hostSession.commands.addSource(recipeSource(hostSession, common.available));
}

/** Follows a link in a terminal. `path` is as the program printed it, so it may be relative to the pane's directory. */
export function openFile(client: Client, { pane, path, line }: { pane: Pane; path: string; line: number }): void {
  const hostSession = hostSessions.get(client);
  hostSession?.attempt(async () => {
    if (device.getSnapshot().phone) throw new Error('The editor needs a wider window.');
    if (pane.plainHost) throw new Error(`The editor does not open files of ${pane.plainHost}, a plain host.`);
    if (hostSession.observing) throw new Error('This device may only observe, and opens no files.');
    // The project's file of that name would look like the task's.
    if (pane.sandbox)
      throw new Error("The editor does not open a task's files. Its changes and its terminal show them.");
    await showFile(hostSession, client.api.files.locate({ pane: pane.id, path }), line);
  });
}
