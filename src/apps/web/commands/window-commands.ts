import {
  Accessibility,
  ArrowLeft,
  ArrowRight,
  Bell,
  FolderMinus,
  FolderPlus,
  Gauge,
  Grid2x2,
  History,
  Inbox,
  Kanban,
  Keyboard,
  Layers,
  LayoutGrid,
  Monitor,
  Moon,
  PanelLeft,
  PanelLeftClose,
  PanelTop,
  Plus,
  Search,
  SquareSplitHorizontal,
  Sun,
  Undo2,
  Volume2,
} from 'lucide-react';
import { device, toggleScreenReader } from '../app/device.ts';
import type { HostSession, View } from '../app/host-session.ts';
import { hasNoPanes } from '../app/selectors.ts';
import type { Arrangement } from '../layout/arrangement.ts';
import type { Command } from './registry.ts';

const PLACES: (Pick<Command, 'title' | 'icon' | 'key' | 'detail'> & { id: View })[] = [
  { id: 'board', title: 'Board', detail: 'All tasks and checkouts', icon: Kanban, key: "'" },
  { id: 'fleet', title: 'Fleet view', icon: LayoutGrid, key: 'G' },
  { id: 'history', title: 'History', detail: 'Search and resume conversations', icon: History, key: 'H' },
  { id: 'usage', title: 'Usage', detail: 'Quota, tokens and cost', icon: Gauge },
];

const section = (section: string, commands: Omit<Command, 'section' | 'id'>[]): Command[] =>
  commands.map((command) => ({ ...command, section, id: `${section}: ${command.title}` }));

function focusNavigation(): void {
  const current = [...document.querySelectorAll<HTMLElement>('.navigation [aria-current="true"]')].at(-1);
  (current ?? document.querySelector<HTMLElement>('.navigation button'))?.focus();
}

function goCommands(hostSession: HostSession): Command[] {
  const ui = () => hostSession.ui.getSnapshot();
  return section('Go', [
    { title: 'Command palette', icon: Search, key: 'K', run: () => hostSession.openPalette() },
    {
      title: 'Go to whoever has waited longest',
      icon: Bell,
      key: 'J',
      run: () => hostSession.appWindow.revealWaiting(),
    },
    { title: 'Inbox', icon: Inbox, key: 'Y', run: () => hostSession.showInbox(!ui().inboxOpen) },
    ...PLACES.map(({ id, ...command }) => ({ ...command, run: () => hostSession.toggleView(id) })),
    { title: 'Next pane', icon: ArrowRight, key: ']', yieldsToFields: true, run: () => hostSession.revealNeighbor(1) },
    {
      title: 'Previous pane',
      icon: ArrowLeft,
      key: '[',
      yieldsToFields: true,
      run: () => hostSession.revealNeighbor(-1),
    },
    { title: 'Go to the sidebar', icon: PanelLeft, key: 'B', run: focusNavigation },
    {
      title: 'Keyboard shortcuts',
      icon: Keyboard,
      key: '/',
      yieldsToFields: true,
      run: () => hostSession.openDialog({ type: 'shortcuts' }),
    },
  ]).map((command) => ({ ...command, readOnly: true }));
}

function workspaceCommands(hostSession: HostSession): Command[] {
  const closable = () => {
    const { project, state } = hostSession;
    return project && hasNoPanes(state.panes, project.id) ? project.id : undefined;
  };
  return section('Workspace', [
    {
      title: 'New',
      detail: 'A task or an agent, from a prompt',
      icon: Plus,
      key: 'L',
      run: () => hostSession.openDialog({ type: 'new' }),
    },
    { title: 'Open a workspace', icon: FolderPlus, run: () => hostSession.openDialog({ type: 'open-workspace' }) },
    {
      title: 'Close this workspace',
      icon: FolderMinus,
      available: () => closable() !== undefined,
      run() {
        const workspace = closable();
        if (workspace) hostSession.attempt(() => hostSession.client.api.workspaces.close({ workspace }));
      },
    },
  ]);
}

function layoutCommands(hostSession: HostSession): Command[] {
  const arrange = (change: (arrangement: Arrangement) => void) => ({
    yieldsToFields: true,
    available: () =>
      hostSession.arrangement !== undefined && !hostSession.ui.getSnapshot().view && !hostSession.assistant,
    run() {
      hostSession.ui.update({ zoomed: false });
      change(hostSession.arrangement as Arrangement);
      hostSession.returnToPane();
    },
  });
  return section('Layout', [
    { title: 'Fit all panes', icon: Grid2x2, ...arrange((arrangement) => arrangement.fitAll()) },
    { title: 'Stack this pane on its neighbour', icon: Layers, ...arrange((arrangement) => arrangement.stack()) },
    {
      title: 'Move this pane out of its stack',
      icon: SquareSplitHorizontal,
      ...arrange((arrangement) => arrangement.unstack()),
    },
    { title: 'Undo the layout change', icon: Undo2, key: 'Z', ...arrange((arrangement) => arrangement.undo()) },
  ]);
}

function appearanceCommands(hostSession: HostSession): Command[] {
  const settings = () => hostSession.appWindow.settings;
  const set = (key: string, value: string) => () => hostSession.setSetting(['appearance', key], value);
  const desktop = () => !device.getSnapshot().phone;
  return section('Appearance', [
    {
      title: 'Collapse or expand the sidebar',
      icon: PanelLeftClose,
      key: '\\',
      yieldsToFields: true,
      available: desktop,
      run: () => set('navigation', settings()?.appearance.navigation === 'sidebar' ? 'rail' : 'sidebar')(),
    },
    { title: 'Show workspaces as tabs', icon: PanelTop, available: desktop, run: set('navigation', 'tabs') },
    { title: 'Dark theme', icon: Moon, run: set('theme', 'dark') },
    { title: 'Light theme', icon: Sun, run: set('theme', 'light') },
    { title: 'System theme', icon: Monitor, run: set('theme', 'system') },
    {
      title: 'Turn the alert sound on or off',
      icon: Volume2,
      run: () => hostSession.setSetting(['notifications', 'sound'], !settings()?.notifications.sound),
    },
    { title: 'Turn screen reader mode on or off', icon: Accessibility, readOnly: true, run: toggleScreenReader },
  ]);
}

export const windowCommands = (hostSession: HostSession): Command[] =>
  [goCommands, workspaceCommands, layoutCommands, appearanceCommands].flatMap((commands) => commands(hostSession));
