// What each command does. None of them stops an agent without a question.

import type { Pane } from '../../../protocol/pane.ts';
import type { Task } from '../../../protocol/task.ts';
import type { CommandName } from '../../../protocol/tui-keys.ts';
import { spread } from '../chrome/line.ts';
import { Conversations } from '../overlays/conversations.ts';
import { type Findable, Finder } from '../overlays/finder.ts';
import { GroupOverlay } from '../overlays/group.ts';
import { Help } from '../overlays/help.ts';
import { InboxOverlay } from '../overlays/inbox.ts';
import { openNewWork } from '../overlays/new-work.ts';
import { Picker } from '../overlays/picker.ts';
import { placesIn } from '../overlays/places.ts';
import { mergeQueue, report, trash } from '../overlays/tables.ts';
import { Comparison } from '../review/comparison.ts';
import { reviewNextReady, reviewSelection } from '../review/open.ts';
import type { Tui } from '../tui.ts';
import { restoreChoices } from './choices.ts';
import { pickMain, pickWorker } from './groups.ts';
import { DOES, SECTIONS } from './labels.ts';
import {
  selectBeside,
  selectByNumber,
  selectInList,
  selectLast,
  selectNextSplit,
  selectNextWaiting,
} from './moving.ts';
import { close, openShell, rename, resize, split } from './panes.ts';
import { cancel, check, fix, mergeReady, toggleDevServer } from './tasks.ts';

/** Any further, and the eye would not get from a command to its key. */
const WIDEST_COMMAND = 56;

type Command = (tui: Tui) => unknown;

const inWorkspace =
  (command: (tui: Tui, workspace: string) => unknown): Command =>
  (tui) => {
    const { workspace } = tui.selection;
    return workspace
      ? command(tui, workspace)
      : tui.tell(`This host has no workspace. ${tui.keys.label('find')} lists the others.`);
  };

const onPane =
  (command: (tui: Tui, pane: Pane) => unknown): Command =>
  (tui) =>
    tui.target ? command(tui, tui.target) : tui.tell('No pane is selected.');

const onTask =
  (command: (tui: Tui, task: Task) => unknown): Command =>
  (tui) =>
    tui.view.entry?.task ? command(tui, tui.view.entry.task) : tui.tell('No task is selected.');

const findable = (tui: Tui, name: CommandName): Findable => ({
  id: name,
  kind: 'command',
  words: `${name}/${DOES[name]}`,
  line: (cols) =>
    spread(
      [[` ${DOES[name]}`]],
      [[tui.keys.keysFor(name).length > 0 ? ` ${tui.keys.label(name)} ` : '', 'key']],
      Math.min(cols, WIDEST_COMMAND),
    ),
  open: () => runCommand(tui, name),
});

function openPalette(tui: Tui): void {
  const names = (Object.keys(DOES) as CommandName[]).filter((name) => name !== 'palette');
  const items = () => [...names.map((name) => findable(tui, name)), ...placesIn(tui, tui.selection.workspace)];
  tui.open(new Finder(tui, { title: 'Commands, tasks and panes', items, searches: true }));
}

function openForm(tui: Tui): void {
  // A form that is open saves what it holds as it closes, and the new one starts from that.
  tui.cover.lift();
  openNewWork(tui, tui.selection.workspace);
}

function openMenu(tui: Tui): void {
  const { entry, target } = tui.view;
  const all = [
    'diff',
    'shell',
    'last',
    ...Object.keys(SECTIONS.Pane),
    ...(entry?.task ? Object.keys(SECTIONS.Task) : []),
  ];
  const items = () => (all as CommandName[]).filter((name) => name !== 'menu').map((name) => findable(tui, name));
  tui.open(new Finder(tui, { title: target?.label ?? entry?.task?.title ?? 'Menu', items, searches: true }));
}

function openPlaces(tui: Tui): void {
  const items = () => placesIn(tui, tui.selection.workspace);
  tui.open(
    new Finder(tui, {
      title: 'Workspaces and panes',
      items,
      selected: tui.target?.id ?? tui.view.leaf,
      searches: false,
    }),
  );
}

function openConversations(tui: Tui, workspace: string): void {
  if (tui.view.group) tui.control.release();
  tui.open(new Conversations(tui, workspace));
}

function pickRestore(tui: Tui): void {
  if (Object.values(tui.state.panes).some(({ restorable }) => restorable))
    tui.open(new Picker(tui, 'Restore', restoreChoices(tui)));
  else tui.tell('There is nothing to restore.');
}

const COMMANDS: Record<CommandName, Command> = {
  new: openForm,
  shell: openShell,
  diff: (tui) => reviewSelection(tui, tui.view.entry?.task, tui.target),
  'next-ready': (tui) => reviewNextReady(tui, { from: tui.view.entry?.id, includes: !tui.cover.overlay?.wide }),
  inbox: (tui) => tui.open(new InboxOverlay(tui)),
  'next-waiting': selectNextWaiting,
  conversations: inWorkspace(openConversations),
  'merge-ready': inWorkspace((tui, workspace) => mergeReady(tui, tui.state.workspaces[workspace]?.path ?? '/')),
  queue: (tui) => tui.open(mergeQueue(tui)),
  report: (tui) => tui.open(report(tui)),
  trash: (tui) => tui.open(trash(tui)),

  next: (tui) => selectInList(tui, 1),
  previous: (tui) => selectInList(tui, -1),
  last: selectLast,
  find: openPlaces,
  palette: openPalette,
  list: (tui) => tui.selection.toggleList(),
  left: (tui) => selectBeside(tui, 'left'),
  right: (tui) => selectBeside(tui, 'right'),
  up: (tui) => selectBeside(tui, 'up'),
  down: (tui) => selectBeside(tui, 'down'),
  'next-split': selectNextSplit,

  'split-right': (tui) => split(tui, 'right'),
  'split-down': (tui) => split(tui, 'down'),
  'resize-left': (tui) => resize(tui, 'right', -1),
  'resize-right': (tui) => resize(tui, 'right', 1),
  'resize-up': (tui) => resize(tui, 'down', -1),
  'resize-down': (tui) => resize(tui, 'down', 1),
  zoom: (tui) => tui.selection.toggleZoom(),
  history: (tui) => tui.readHistory(),
  rename: onPane(rename),
  sleep: onPane((tui, { id }) => tui.api.panes.sleep({ pane: id })),
  close: (tui) => tui.withKeysHeld(close(tui)),
  menu: openMenu,

  check: onTask(check),
  fix: onTask(fix),
  compare: onTask((tui, task) => tui.open(new Comparison(tui, task))),
  retry: onTask((tui, { id }) => tui.api.tasks.sendBack({ task: id })),
  cancel: onTask(cancel),
  'dev-server': onTask(toggleDevServer),
  'take-over': onTask((tui, { id }) => tui.selectOnceStarted(tui.api.tasks.open({ task: id, mode: 'take-over' }))),

  group: inWorkspace((tui, workspace) => tui.open(new GroupOverlay(tui, workspace))),
  main: inWorkspace((tui, workspace) => tui.enter(workspace)),
  promote: onPane((tui, { id }) => tui.promote(id)),
  'new-worker': inWorkspace(pickWorker),
  'start-main': inWorkspace(pickMain),

  control: (tui) => tui.takeControl(false),
  'take-control': (tui) => tui.takeControl(true),
  release: (tui) => tui.control.release(),
  restore: pickRestore,
  dismiss: (tui) => tui.notices.dismiss(),
  help: (tui) => tui.open(new Help(tui)),
  detach: (tui) => tui.leave('detached'),
};

export function runCommand(tui: Tui, name: CommandName): void {
  const result = COMMANDS[name](tui);
  if (result instanceof Promise) void tui.attempt(result);
  tui.changed();
}

/** For the key that follows the prefix. */
export function runKey(tui: Tui, key: string): void {
  const name = tui.keys.commandFor(key);
  if (name) runCommand(tui, name);
  else if (/^[1-9]$/.test(key)) selectByNumber(tui, Number(key));
  else if (key !== 'Escape') tui.tell(`No such key. ${tui.keys.label('help')} lists them.`);
}
