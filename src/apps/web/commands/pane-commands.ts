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
import type { HostSession } from '../app/host-session.ts';
import { mergeBack, popOut, popouts } from '../app/popouts.ts';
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
  readOnly?: boolean;
  applies?(hostSession: HostSession, pane: Pane): boolean;
  run(hostSession: HostSession, pane: Pane): void;
}

const isShown = ({ sessions }: HostSession, { id }: Pane) => sessions.find(id)?.shown === true;
const isOut = (hostSession: HostSession, { id }: Pane) => popouts.getSnapshot().panes.includes(hostSession.key(id));
const isDocked = (hostSession: HostSession, pane: Pane) =>
  hostSession.appWindow.current === hostSession &&
  hostSession.arrangement?.dock.getPanel(pane.id) !== undefined &&
  !hostSession.ui.getSnapshot().view &&
  !hostSession.assistant;
const setMuted =
  (muted: boolean) =>
  (hostSession: HostSession, { id }: Pane) =>
    hostSession.attempt(() => hostSession.client.api.inbox.mute({ pane: id, muted }));

/** What can be done to a pane. Menus, buttons, shortcuts and the palette all read this. */
export const PANE_COMMANDS = {
  find: {
    title: 'Find',
    icon: Search,
    key: 'F',
    readOnly: true,
    applies: isShown,
    run: ({ sessions }, { id }) => sessions.of(id).openFind(),
  },
  conversation: {
    title: 'Conversation or scrollback',
    icon: ScrollText,
    key: 'E',
    readOnly: true,
    applies: (hostSession, pane) => isShown(hostSession, pane) && pane.agent !== null && !pane.plainHost,
    run: ({ sessions }, { id }) => sessions.of(id).lookback.toggle(),
  },
  copy: {
    title: 'Copy',
    icon: Copy,
    key: 'C',
    readOnly: true,
    applies: isShown,
    run: ({ sessions }, { id }) => sessions.of(id).copySelection(),
  },
  paste: {
    title: 'Paste',
    icon: ClipboardPaste,
    key: 'V',
    applies: isShown,
    run: ({ sessions }, { id }) => sessions.of(id).pasteClipboard(),
  },
  attach: {
    title: 'Attach a file',
    icon: Paperclip,
    applies: (hostSession, pane) => isShown(hostSession, pane) && !pane.plainHost,
    run: ({ sessions }, { id }) => chooseFiles((files) => sessions.find(id)?.upload(files)),
  },
  answer: {
    title: 'Go to the quick reply',
    icon: Reply,
    key: 'A',
    // Also when the request has just gone: the key that follows is an answer, and must not reach the program.
    applies: (hostSession, pane) => isShown(hostSession, pane) && isAgent(pane),
    run: ({ sessions }, { id }) => sessions.of(id).focusCard(),
  },
  prompt: {
    title: 'Send or queue a prompt',
    icon: MessageSquare,
    applies: (_, pane) => isAgent(pane),
    run: (hostSession, { id }) => hostSession.openDialog({ type: 'prompt', panes: [hostSession.key(id)] }),
  },
  sandbox: {
    title: 'Terminal in the sandbox',
    icon: SquareTerminal,
    applies: (_, { sandbox }) => sandbox?.role === 'agent',
    run: (hostSession, { sandbox }) =>
      sandbox?.task && openTaskDialog(hostSession, { type: 'terminal', task: sandbox.task }),
  },
  move: {
    title: 'Move to another host',
    icon: Server,
    applies: ({ appWindow, ui }, { agent, sandbox, plainHost }) =>
      appWindow.hostSessions.length > 1 &&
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
    run: (hostSession, { id }) => hostSession.launch({ split: { pane: id, direction: 'right' } }),
  },
  splitDown: {
    title: 'Split down',
    icon: Rows2,
    key: 'S',
    applies: isDocked,
    run: (hostSession, { id }) => hostSession.launch({ split: { pane: id, direction: 'below' } }),
  },
  zoom: {
    title: 'Zoom in or out',
    icon: Maximize2,
    key: 'Enter',
    readOnly: true,
    applies: isDocked,
    run(hostSession, pane) {
      hostSession.reveal(pane);
      hostSession.ui.update({ zoomed: !hostSession.ui.getSnapshot().zoomed });
    },
  },
  popOut: {
    title: 'Pop out to a window',
    icon: ExternalLink,
    readOnly: true,
    applies: (hostSession, pane) =>
      !hostSession.popout && !device.getSnapshot().phone && !pane.sandbox && !isOut(hostSession, pane),
    run: (hostSession, { id }) => hostSession.attempt(async () => popOut(hostSession, id)),
  },
  mergeBack: {
    title: 'Merge back',
    icon: PictureInPicture2,
    readOnly: true,
    applies: isOut,
    run: (hostSession, { id }) => mergeBack(hostSession.key(id)),
  },
  rename: {
    title: 'Rename',
    icon: Pencil,
    run: (hostSession, { id }) => hostSession.openDialog({ type: 'rename-pane', pane: id }),
  },
  close: {
    title: 'Close',
    icon: X,
    // Its sheet does that, and reports what was saved.
    applies: (_, { sandbox }) => sandbox?.role !== 'take-over',
    run: (hostSession, pane) => hostSession.closePane(pane),
  },
} satisfies Record<string, PaneCommand>;

const MENU: (keyof typeof PANE_COMMANDS)[][] = [
  ['conversation', 'find', 'copy', 'paste', 'attach'],
  ['prompt', 'sandbox', 'move', 'mute', 'unmute'],
  ['splitRight', 'splitDown', 'zoom', 'popOut', 'mergeBack'],
  ['rename', 'close'],
];

export const paneMenu = (hostSession: HostSession, pane: Pane): MenuItem[][] =>
  MENU.map((ids) =>
    ids
      .map((id): PaneCommand => PANE_COMMANDS[id])
      .filter(({ applies, readOnly }) => (readOnly || !hostSession.observing) && (applies?.(hostSession, pane) ?? true))
      .map(({ title, icon, key, run }) => ({
        title,
        icon,
        shortcut: key && !device.getSnapshot().phone ? shortcutLabel(key) : undefined,
        run: () => run(hostSession, pane),
      })),
  );
