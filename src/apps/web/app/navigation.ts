// Keeps the address and what the window shows the same, in both directions.

import { checkoutDialog } from '../review/state.ts';
import { settingsDialog } from '../settings/index.tsx';
import { type SheetRequest, taskDialog } from '../tasks/state.ts';
import { ROLE_NAMES } from '../tasks/words.ts';
import { closeMenu } from '../ui/Menu.tsx';
import { type Address, goToAddress, replaceAddress, skipRepeatedAddress } from './address.ts';
import type { AppWindow } from './app-window.ts';
import { device } from './device.ts';
import { type HostSession, VIEWS, type View } from './host-session.ts';

function addressShownBy({ host, ui }: HostSession): Address {
  const { workspace, assistant, view, home, dialog, inboxOpen, activePanes } = ui.getSnapshot();
  const { phone } = device.getSnapshot();
  const common: Address = {
    host,
    workspace,
    open: dialog?.type === 'new' ? 'new' : inboxOpen ? 'inbox' : null,
    settings: settingsDialog.getSnapshot().page,
  };
  if (phone && home) return common;
  if (view) {
    const { task, checkout, conversation, tab, sheet } = ui.getSnapshot();
    const writtenSheet = sheet && [sheet.role, sheet.task, sheet.pane].join(':');
    return { ...common, assistant, view, task, checkout, conversation, tab, sheet: writtenSheet };
  }
  if (!phone || assistant) return { ...common, assistant };
  return { ...common, view: 'panes', active: workspace && activePanes[workspace] };
}

function sheetFrom(written: Address['sheet']): SheetRequest | null {
  const [role = '', task, pane] = written?.split(':') ?? [];
  if (!Object.hasOwn(ROLE_NAMES, role)) return null;
  return { role: role as SheetRequest['role'], task: task || null, pane: pane || null };
}

export function showAddress(hostSession: HostSession, address: Address): void {
  const { workspace = null, assistant = null, view = null, task = null, checkout = null, tab = null } = address;
  const { conversation = null, settings = null, active, open } = address;
  const { phone } = device.getSnapshot();
  hostSession.appWindow.switchTo(hostSession);
  if (workspace && active) hostSession.setActivePane(workspace, active);
  hostSession.ui.update({
    workspace,
    assistant,
    view: view && Object.hasOwn(VIEWS, view) ? (view as View) : null,
    task,
    checkout,
    conversation,
    tab,
    sheet: sheetFrom(address.sheet),
    home: !view && !assistant && (phone || hostSession.popout !== null),
    dialog: open === 'new' ? { type: 'new' } : null,
    inboxOpen: open === 'inbox' && !phone,
  });
  settingsDialog.update({ page: settings });
  // These belong to the screen that was left.
  taskDialog.update({ open: null });
  checkoutDialog.update({ open: null });
  closeMenu();
  // What it left out or got wrong is no step for Back.
  if (!hostSession.popout) replaceAddress(addressShownBy(hostSession));
}

/** Writes the address once for all the changes of one action. */
export function recordNavigation(appWindow: AppWindow): void {
  // Until the user acts, a change only corrects the address, as for a task that has gone. A step would trap Back there.
  let hasActed = false;
  for (const type of ['click', 'keydown']) window.addEventListener(type, () => (hasActed = true), true);
  window.addEventListener('popstate', () => {
    hasActed = false;
    skipRepeatedAddress();
  });
  let stop = () => {};
  const record = () => queueMicrotask(() => goToAddress(addressShownBy(appWindow.current), { mayStep: hasActed }));
  let followed: HostSession | undefined;
  const follow = () => {
    if (followed === appWindow.current) return;
    if (followed) record();
    stop();
    followed = appWindow.current;
    stop = followed.ui.subscribe(record);
  };
  appWindow.state.subscribe(follow);
  settingsDialog.subscribe(record);
  follow();
}
