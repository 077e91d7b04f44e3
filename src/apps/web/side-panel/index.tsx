// What sits beside the terminals. The shell loads this file at once, so anything heavy belongs behind `import()`.

import { BookOpen, FileSearch, FolderTree, Globe, type LucideIcon, NotebookPen } from 'lucide-react';
import { lazy, Suspense, useRef } from 'react';
import type { Client } from '../../../client/client.ts';
import type { Pane } from '../../../protocol/pane.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { useWorkbench } from '../app/context.ts';
import { device } from '../app/device.ts';
import { useSource } from '../app/store.ts';
import type { Workbench } from '../app/workbench.ts';
import { quickOpen } from '../files/quick-open.ts';
import { recipeSource } from '../recipes/commands.ts';
import { RecipeDialogs } from '../recipes/RecipeDialogs.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { besideOf, type Tool, toggleTool } from './state.ts';
import './side-panel.css';

const Panel = lazy(() => import('./Panel.tsx'));

const TOOLS: { tool: Tool; title: string; icon: LucideIcon }[] = [
  { tool: 'files', title: 'Files', icon: FolderTree },
  { tool: 'browser', title: 'Browser', icon: Globe },
  { tool: 'notes', title: 'Notes', icon: NotebookPen },
];

/** A terminal knows only its client. */
const workbenches = new WeakMap<Client, Workbench>();

/** Follows a workspace's terminals in a flex row. It stays mounted, at its size, while another workspace is in view. */
export function Beside({ workspace, inView }: { workspace: Workspace; inView: boolean }) {
  const { client, observing } = useWorkbench();
  const tool = useSource(besideOf(client, workspace.id), (state) => state.tool);
  const opened = useRef(false);
  opened.current ||= tool !== null && !observing;
  return (
    <>
      <Suspense>{opened.current && <Panel workspace={workspace} inView={inView} />}</Suspense>
      {inView && <RecipeDialogs workspace={workspace} />}
    </>
  );
}

/** Sits in the header, except on a phone. */
export function BesideButtons({ workspace }: { workspace: Workspace }) {
  const workbench = useWorkbench();
  const shown = useSource(besideOf(workbench.client, workspace.id), (state) => state.tool);
  return (
    <div className="beside-buttons">
      <IconButton icon={BookOpen} label="Recipes" onClick={() => workbench.openPalette('recipes')} />
      {TOOLS.map(({ tool, title, icon }) => (
        <IconButton
          key={tool}
          icon={icon}
          label={title}
          aria-pressed={tool === shown}
          onClick={() => toggleTool(workbench.client, workspace.id, tool)}
        />
      ))}
    </div>
  );
}

async function showProject(workbench: Workbench, workspace: string) {
  workbench.showWorkspace(workspace);
  besideOf(workbench.client, workspace).update({ tool: 'files' });
  return (await import('../files/project.ts')).projectOf(workbench.client, workspace);
}

async function showFile(workbench: Workbench, workspace: string, path: string, line?: number): Promise<void> {
  await (await showProject(workbench, workspace)).open(path, line);
}

/** Shows the tree of the workspace's folder in one of its checkouts. */
export function browseFiles(workbench: Workbench, folder: string): void {
  const { id = '', path } = workbench.workspace ?? {};
  workbench.attempt(async () => (await showProject(workbench, id)).setRoot(folder === path ? '' : folder));
}

/** Called once for each workbench, before it has connected. */
export function registerBesideCommands(workbench: Workbench): void {
  workbenches.set(workbench.client, workbench);
  const common = {
    section: 'Beside',
    available: () => workbench.project !== undefined && !device.getSnapshot().phone,
  };
  workbench.commands.add(
    {
      ...common,
      id: 'quick-open',
      title: 'Open a file…',
      icon: FileSearch,
      key: 'O',
      run: () => workbench.openPalette('files'),
    },
    ...TOOLS.map(({ tool, title, icon }) => ({
      ...common,
      id: `toggle-${tool}`,
      title: `Show or hide ${title.toLowerCase()}`,
      icon,
      run: () => workbench.workspace && toggleTool(workbench.client, workbench.workspace.id, tool),
    })),
  );
  workbench.commands.addSource(
    quickOpen(workbench, (workspace, path, line) =>
      workbench.attempt(() => showFile(workbench, workspace, path, line)),
    ),
  );
  workbench.commands.addSource(recipeSource(workbench, common.available));
}

/** Follows a link in a terminal. `path` is as the program printed it, so it may be relative to the pane's directory. */
export function openFile(client: Client, { pane, path, line }: { pane: Pane; path: string; line: number }): void {
  const workbench = workbenches.get(client);
  workbench?.attempt(async () => {
    if (device.getSnapshot().phone) throw new Error('The editor needs a wider window.');
    if (pane.plainHost) throw new Error(`The editor does not open files of ${pane.plainHost}, a plain host.`);
    if (workbench.observing) throw new Error('This device may only observe, and opens no files.');
    // The project's file of that name would look like the task's.
    if (pane.sandbox)
      throw new Error("The editor does not open a task's files. Its changes and its terminal show them.");
    const found = await workbench.client.api.files.locate({ pane: pane.id, path });
    await showFile(workbench, found.workspace, found.path, line);
  });
}
