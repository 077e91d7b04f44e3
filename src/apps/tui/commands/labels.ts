import type { CommandName } from '../../../protocol/tui-keys.ts';

/** What each command does, as the help, the palette and the menu say it. */
export const SECTIONS = {
  Work: {
    new: 'new task or agent',
    shell: 'open a shell in this checkout',
    diff: 'review the diff',
    'next-ready': 'review the next that is ready',
    inbox: 'inbox and quick reply',
    'next-waiting': 'go to the next that needs you',
    conversations: 'find or resume a conversation',
    'merge-ready': 'merge all that are ready',
    queue: 'merge queue',
    report: 'report',
    trash: 'trash',
  },
  Control: {
    control: 'take control',
    'take-control': 'take control from another client',
    release: 'release control',
  },
  Moving: {
    next: 'select the next in the list',
    previous: 'select the one before in the list',
    last: 'go to the last pane',
    find: 'all workspaces and panes',
    palette: 'palette',
    list: 'hide or show the list',
    left: 'go to the split on the left',
    right: 'go to the split on the right',
    up: 'go to the split above',
    down: 'go to the split below',
    'next-split': 'go to the next split',
  },
  Pane: {
    'split-right': 'split right',
    'split-down': 'split down',
    zoom: 'zoom, or go back',
    history: 'history and copy mode',
    rename: 'rename',
    sleep: 'put the agent to sleep',
    close: 'close',
    menu: 'menu',
  },
  Resizing: {
    'resize-left': 'move the border left',
    'resize-right': 'move the border right',
    'resize-up': 'move the border up',
    'resize-down': 'move the border down',
  },
  Task: {
    check: 'run the check',
    fix: 'send the failure to the agent',
    compare: 'compare the alternatives',
    retry: 'retry the task',
    cancel: 'cancel the task',
    'dev-server': 'start or stop the dev server',
    'take-over': 'take the task over',
  },
  Group: {
    group: 'the group and its mail',
    main: 'select the main pane',
    promote: 'make this pane the main one',
    'new-worker': 'new worker',
    'start-main': 'start or resume a main agent',
  },
  Paddock: {
    restore: 'restore after a reboot',
    dismiss: 'dismiss the error',
    help: 'all keys',
    detach: 'detach; all keeps running',
  },
} satisfies Record<string, { [Name in CommandName]?: string }>;

const { Work, Control, Moving, Pane, Resizing, Task, Group, Paddock } = SECTIONS;

export const DOES: Record<CommandName, string> = {
  ...Work,
  ...Pane,
  ...Task,
  ...Moving,
  ...Resizing,
  ...Control,
  ...Group,
  ...Paddock,
};
