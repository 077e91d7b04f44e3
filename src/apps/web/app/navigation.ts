// Keeps the address and what the window shows the same, in both directions.

import type { SheetRequest } from '../tasks/state.ts';
import { ROLE_NAMES } from '../tasks/words.ts';
import { type Address, goToAddress, replaceAddress } from './address.ts';
import type { AppWindow } from './app-window.ts';
import { device } from './device.ts';
import { type HostSession, VIEWS, type View } from './host-session.ts';

function addressShownBy({ host, ui }: HostSession): Address {
  const { workspace, assistant, view, task, checkout, tab, sheet, home, dialog, inboxOpen, activePanes } =
    ui.getSnapshot();
  const { phone } = device.getSnapshot();
  const open = dialog?.type === 'new' ? 'new' : inboxOpen ? 'inbox' : null;
  if (phone && home) return { host, workspace, open };
  if (view)
    return {
      host,
      workspace,
      assistant,
      view,
      task,
      checkout,
      tab,
      sheet: sheet && [sheet.role, sheet.task, sheet.pane].join(':'),
      open,
    };
  if (!phone || assistant) return { host, workspace, assistant, open };
  return { host, workspace, view: 'panes', active: workspace && activePanes[workspace], open };
}

function sheetFrom(written: Address['sheet']): SheetRequest | null {
  const [role = '', task, pane] = written?.split(':') ?? [];
  if (!Object.hasOwn(ROLE_NAMES, role)) return null;
  return { role: role as SheetRequest['role'], task: task || null, pane: pane || null };
}

export function showAddress(hostSession: HostSession, address: Address): void {
  const { workspace = null, assistant = null, view = null, task = null, checkout = null, tab = null } = address;
  const { active, open } = address;
  const { phone } = device.getSnapshot();
  hostSession.appWindow.switchTo(hostSession);
  if (workspace && active) hostSession.setActivePane(workspace, active);
  hostSession.ui.update({
    workspace,
    assistant,
    view: view && Object.hasOwn(VIEWS, view) ? (view as View) : null,
    task,
    checkout,
    tab,
    sheet: sheetFrom(address.sheet),
    home: !view && !assistant && (phone || hostSession.popout !== null),
    dialog: open === 'new' ? { type: 'new' } : null,
    inboxOpen: open === 'inbox' && !phone,
  });
  // What it left out or got wrong is no step for Back.
  if (!hostSession.popout) replaceAddress(addressShownBy(hostSession));
}

/** Writes the address once for all the changes of one action. */
export function recordNavigation(appWindow: AppWindow): void {
  // Until the user acts, a change only corrects the address, as for a task that has gone. A step would trap Back there.
  let hasActed = false;
  for (const type of ['click', 'keydown']) window.addEventListener(type, () => (hasActed = true), true);
  window.addEventListener('popstate', () => (hasActed = false));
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
  follow();
}
