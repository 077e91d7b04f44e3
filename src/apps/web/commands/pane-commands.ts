import {
  Bell,
  BellOff,
  ClipboardPaste,
  Columns2,
  Copy,
  ExternalLink,
  type LucideIcon,
  Maximize2,
  MessageSquare,
  Paperclip,
  Pencil,
  PictureInPicture2,
  Reply,
  Rows2,
  ScrollText,
  Search,
  Server,
  SquareTerminal,
  X,
} from 'lucide-react';
import type { Pane } from '../../../protocol/pane.ts';
import { device } from '../app/device.ts';
import { mergeBack, popOut, popouts } from '../app/popouts.ts';
import type { Workbench } from '../app/workbench.ts';
import { openHostDialog } from '../hosts/state.ts';
import { isAgent } from '../pane/status.ts';
import { chooseFiles } from '../pane/upload.ts';
import { openTaskDialog } from '../tasks/state.ts';
import type { MenuItem } from '../ui/Menu.tsx';
import { shortcutLabel } from './shortcuts.ts';

export interface PaneCommand {
  title: string;
  icon: LucideIcon;
  /** The key of its shortcut, which `shortcuts.ts` gives modifiers. */
  key?: string;
  /** It changes nothing, so a device that may only observe has it too. */
  looks?: boolean;
  applies?(workbench: Workbench, pane: Pane): boolean;
  run(workbench: Workbench, pane: Pane): void;
}

const isShown = ({ sessions }: Workbench, { id }: Pane) => sessions.find(id)?.shown === true;
const isOut = (workbench: Workbench, { id }: Pane) => popouts.getSnapshot().panes.includes(workbench.key(id));
const isDocked = (workbench: Workbench, pane: Pane) =>
  workbench.desk.current === workbench &&
  workbench.arrangement?.dock.getPanel(pane.id) !== undefined &&
  !workbench.ui.getSnapshot().view &&
  !workbench.assistant;
const setMuted =
  (muted: boolean) =>
  (workbench: Workbench, { id }: Pane) =>
    workbench.attempt(() => workbench.client.api.inbox.mute({ pane: id, muted }));

/** What can be done to a pane. Menus, buttons, shortcuts and the palette all read this. */
export const PANE_COMMANDS = {
  find: {
    title: 'Find',
    icon: Search,
    key: 'F',
    looks: true,
    applies: isShown,
    run: ({ sessions }, { id }) => sessions.of(id).openFind(),
  },
  conversation: {
    title: 'Conversation or scrollback',
    icon: ScrollText,
    key: 'E',
    looks: true,
    applies: (workbench, pane) => isShown(workbench, pane) && pane.agent !== null && !pane.plainHost,
    run: ({ sessions }, { id }) => sessions.of(id).lookback.toggle(),
  },
  copy: {
    title: 'Copy',
    icon: Copy,
    key: 'C',
    looks: true,
    applies: isShown,
    run: ({ sessions }, { id }) => sessions.of(id).copySelection(),
  },
  paste: {
    title: 'Paste',
    icon: ClipboardPaste,
    key: 'V',
    applies: isShown,
    run: (workbench, { id }) => workbench.attempt(() => workbench.sessions.of(id).pasteClipboard()),
  },
  attach: {
    title: 'Attach a file',
    icon: Paperclip,
    applies: (workbench, pane) => isShown(workbench, pane) && !pane.plainHost,
    run: ({ sessions }, { id }) => chooseFiles((files) => sessions.find(id)?.upload(files)),
  },
  answer: {
    title: 'Go to the quick reply',
    icon: Reply,
    key: 'A',
    // Also when the request has just gone: the key that follows is an answer, and must not reach the program.
    applies: (workbench, pane) => isShown(workbench, pane) && isAgent(pane),
    run: ({ sessions }, { id }) => sessions.of(id).focusCard(),
  },
  prompt: {
    title: 'Send or queue a prompt',
    icon: MessageSquare,
    applies: (_, pane) => isAgent(pane),
    run: (workbench, { id }) => workbench.openDialog({ type: 'prompt', panes: [workbench.key(id)] }),
  },
  sandbox: {
    title: 'Terminal in the sandbox',
    icon: SquareTerminal,
    applies: (_, { sandbox }) => sandbox?.role === 'agent',
    run: (workbench, { sandbox }) =>
      sandbox?.task && openTaskDialog(workbench, { type: 'terminal', task: sandbox.task }),
  },
  move: {
    title: 'Move to another host',
    icon: Server,
    applies: ({ desk, ui }, { agent, sandbox, plainHost }) =>
      desk.workbenches.length > 1 &&
      !sandbox &&
      !plainHost &&
      ui.getSnapshot().knownAgents.some(({ id, capabilities }) => id === agent && capabilities.move),
    run: (from, { id }) => openHostDialog({ type: 'move', from, pane: id }),
  },
  mute: { title: 'Mute', icon: BellOff, applies: (_, pane) => isAgent(pane) && !pane.muted, run: setMuted(true) },
  unmute: { title: 'Unmute', icon: Bell, applies: (_, pane) => pane.muted, run: setMuted(false) },
  splitRight: {
    title: 'Split right',
    icon: Columns2,
    key: 'D',
    applies: isDocked,
    run: (workbench, { id }) => workbench.launch({ split: { pane: id, direction: 'right' } }),
  },
  splitDown: {
    title: 'Split down',
    icon: Rows2,
    key: 'S',
    applies: isDocked,
    run: (workbench, { id }) => workbench.launch({ split: { pane: id, direction: 'below' } }),
  },
  zoom: {
    title: 'Zoom in or out',
    icon: Maximize2,
    key: 'Enter',
    looks: true,
    applies: isDocked,
    run(workbench, pane) {
      workbench.reveal(pane);
      workbench.ui.update({ zoomed: !workbench.ui.getSnapshot().zoomed });
    },
  },
  popOut: {
    title: 'Pop out to a window',
    icon: ExternalLink,
    looks: true,
    applies: (workbench, pane) =>
      !workbench.popout && !device.getSnapshot().phone && !pane.sandbox && !isOut(workbench, pane),
    run: (workbench, { id }) => workbench.attempt(async () => popOut(workbench, id)),
  },
  mergeBack: {
    title: 'Merge back',
    icon: PictureInPicture2,
    looks: true,
    applies: isOut,
    run: (workbench, { id }) => mergeBack(workbench.key(id)),
  },
  rename: {
    title: 'Rename',
    icon: Pencil,
    run: (workbench, { id }) => workbench.openDialog({ type: 'rename-pane', pane: id }),
  },
  close: {
    title: 'Close',
    icon: X,
    // Its sheet does that, and reports what was saved.
    applies: (_, { sandbox }) => sandbox?.role !== 'take-over',
    run: (workbench, pane) => workbench.closePane(pane),
  },
} satisfies Record<string, PaneCommand>;

const MENU: (keyof typeof PANE_COMMANDS)[][] = [
  ['conversation', 'find', 'copy', 'paste', 'attach'],
  ['prompt', 'sandbox', 'move', 'mute', 'unmute'],
  ['splitRight', 'splitDown', 'zoom', 'popOut', 'mergeBack'],
  ['rename', 'close'],
];

export const paneMenu = (workbench: Workbench, pane: Pane): MenuItem[][] =>
  MENU.map((ids) =>
    ids
      .map((id): PaneCommand => PANE_COMMANDS[id])
      .filter(({ applies, looks }) => (looks || !workbench.observing) && (applies?.(workbench, pane) ?? true))
      .map(({ title, icon, key, run }) => ({
        title,
        icon,
        shortcut: key && !device.getSnapshot().phone ? shortcutLabel(key) : undefined,
        run: () => run(workbench, pane),
      })),
  );
