// What each key after the prefix does. None of them stops a program.

import { hasEnded } from '../../protocol/group.ts';
import { mainChoices, restoreChoices, workerChoices } from './choices.ts';
import { Conversations } from './overlays/conversations.ts';
import { GroupOverlay } from './overlays/group.ts';
import { Help } from './overlays/help.ts';
import { InboxOverlay } from './overlays/inbox.ts';
import { Picker } from './overlays/picker.ts';
import { Switcher } from './overlays/switcher.ts';
import { waitingIn } from './roster.ts';
import type { Tui } from './tui.ts';

function selectNextWaiting(tui: Tui): void {
  const items = waitingIn(tui.overview);
  const panes = [...new Set(items.flatMap(({ pane }) => pane ?? []))];
  const at = tui.target ? panes.indexOf(tui.target.id) : -1;
  const next = panes[(at + 1) % panes.length];
  if (next) tui.select(next);
  else if (items.length > 0) tui.open(new InboxOverlay(tui));
  else tui.tell('Nobody needs you.');
}

function selectWorker(tui: Tui, number: number): void {
  const worker = tui.roster.workers[number - 1];
  if (worker) tui.select(worker.id);
  else tui.tell(`No worker ${number}. ${tui.prefix} n starts one.`);
}

function pickWorker(tui: Tui, workspace: string): void {
  tui.control.release();
  tui.open(new Picker(tui, 'New worker', workerChoices(tui, tui.launchContext(workspace))));
}

function pickMain(tui: Tui, workspace: string): void {
  const { record } = tui.roster;
  if (record && !hasEnded(record)) {
    tui.tell('The main agent is running.');
    return;
  }
  tui.control.release();
  tui.open(new Picker(tui, 'Start the main agent', mainChoices(tui, tui.launchContext(workspace))));
}

function pickConversation(tui: Tui, workspace: string): void {
  tui.control.release();
  tui.open(new Conversations(tui, tui.launchContext(workspace)));
}

function pickRestore(tui: Tui): void {
  if (Object.values(tui.state.panes).some(({ restorable }) => restorable))
    tui.open(new Picker(tui, 'Restore', restoreChoices(tui)));
  else tui.tell('There is nothing to restore.');
}

const inWorkspace = (command: (tui: Tui, workspace: string) => void) => (tui: Tui) =>
  tui.workspace
    ? command(tui, tui.workspace)
    : tui.tell(`This host has no workspace. ${tui.prefix} w lists the others.`);

const COMMANDS: Record<string, (tui: Tui) => void> = {
  c: (tui) => tui.takeControl(false),
  t: (tui) => tui.takeControl(true),
  r: (tui) => tui.control.release(),
  m: inWorkspace((tui, workspace) => tui.enter(workspace)),
  M: (tui) => tui.target && tui.promote(tui.target.id),
  a: selectNextWaiting,
  n: inWorkspace(pickWorker),
  s: inWorkspace(pickMain),
  i: (tui) => tui.open(new InboxOverlay(tui)),
  g: inWorkspace((tui, workspace) => tui.open(new GroupOverlay(tui, workspace))),
  w: (tui) => tui.open(new Switcher(tui, tui.workspace, tui.target?.id)),
  h: (tui) => tui.readHistory({ passing: false }),
  f: inWorkspace(pickConversation),
  R: pickRestore,
  z: (tui) => tui.toggleZoom(),
  e: (tui) => tui.notices.dismiss(),
  d: (tui) => tui.leave('detached'),
  '?': (tui) => tui.open(new Help(tui, tui.prefix)),
  Escape: () => {},
};

export function runCommand(tui: Tui, key: string): void {
  const command = COMMANDS[key];
  if (command) command(tui);
  else if (/^[1-9]$/.test(key)) selectWorker(tui, Number(key));
  else tui.tell(`No such key. ${tui.prefix} ? lists them.`);
}
