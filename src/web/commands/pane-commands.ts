import { ClipboardPaste, Columns2, Copy, type LucideIcon, Pencil, Rows2, Search, X } from 'lucide-react';
import type { Pane } from '../../protocol/pane.ts';
import type { Workbench } from '../app/workbench.ts';

export interface PaneCommand {
  title: string;
  icon: LucideIcon;
  /** The key of its shortcut, which `shortcuts.ts` gives modifiers. */
  key?: string;
  run(workbench: Workbench, pane: Pane): void;
}

/** What can be done to a pane. Menus, buttons and shortcuts all read this. */
export const PANE_COMMANDS = {
  find: {
    title: 'Find',
    icon: Search,
    key: 'F',
    run: ({ sessions }, { id }) => sessions.of(id).openFind(),
  },
  copy: {
    title: 'Copy',
    icon: Copy,
    key: 'C',
    run: ({ sessions }, { id }) => sessions.of(id).copySelection(),
  },
  paste: {
    title: 'Paste',
    icon: ClipboardPaste,
    key: 'V',
    run: (workbench, { id }) => workbench.attempt(() => workbench.sessions.of(id).pasteClipboard()),
  },
  splitRight: {
    title: 'Split right',
    icon: Columns2,
    key: 'D',
    run: (workbench, { id }) => workbench.launch({ split: { pane: id, direction: 'right' } }),
  },
  splitDown: {
    title: 'Split down',
    icon: Rows2,
    key: 'S',
    run: (workbench, { id }) => workbench.launch({ split: { pane: id, direction: 'below' } }),
  },
  rename: {
    title: 'Rename',
    icon: Pencil,
    run: (workbench, { id }) => workbench.openDialog({ type: 'rename-pane', pane: id }),
  },
  close: {
    title: 'Close',
    icon: X,
    run: (workbench, pane) => workbench.closePane(pane),
  },
} satisfies Record<string, PaneCommand>;
