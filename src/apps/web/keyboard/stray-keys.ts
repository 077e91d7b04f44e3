// A reload, a drag, a closed pane or a click on a button leaves the focus where keys mean nothing. The first key that is
// typed there takes the keyboard to the active pane. Until then nothing takes control, which would resize the pane.

import type { HostSession } from '../app/host-session.ts';
import type { PaneSession } from '../pane/session.ts';
import { typing } from './typing.ts';

const TERMINAL = '.xterm-helper-textarea';
const TAKES_TEXT = 'input, textarea, select, [contenteditable], .cards';
const OVERLAY = 'dialog, [role="dialog"], [role="menu"]';
const HAS_OWN_KEYS = `${TAKES_TEXT}, ${OVERLAY}, .side-panel, .pane-body`;
const SIDE_PANEL_TOOL = '.side-panel > .side-panel-layer';
const SUBMITTED_DIALOG = 'dialog:has([type="submit"][aria-disabled="true"])';

/** They belong to the page, or mean nothing alone. */
const PAGE_KEY = /^(Tab|Escape|ContextMenu|F\d+|Shift|Control|Alt|AltGraph|Meta|CapsLock)$/;

/** What the pointer last pressed, until the focus moves on. A dialog or a menu gives the focus back to it. */
let clicked: Element | null = null;
let typedIn: Element | null = null;
/** The side panel's tool that the user is in. A Ctrl+Z that is meant for a file would suspend an agent. */
let tool: Element | null = null;

function isStray(target: Element): boolean {
  if (tool?.isConnected && !tool.closest('[inert]')) return false;
  return target === document.body || (target.contains(clicked) && !target.closest(HAS_OWN_KEYS));
}

/** The session of a pane, if its terminal can be seen and typed into. */
function typeable({ sessions }: HostSession, pane: string | null | undefined): PaneSession | undefined {
  const session = pane ? sessions.find(pane) : undefined;
  return session?.shown && !session.lookback.reading && session.state.getSnapshot().sought === null
    ? session
    : undefined;
}

/** The pane that input is meant for, if that is not where the browser sends it. */
function meantFor(hostSession: HostSession | undefined, target: Element): PaneSession | undefined {
  const { revealing, view, inboxOpen } = hostSession?.ui.getSnapshot() ?? {};
  if (target.matches(TERMINAL)) {
    // The pane that the user has just gone to takes the focus only after the next frame.
    const next = hostSession && typeable(hostSession, revealing);
    return next?.screen.frame.contains(target) ? undefined : next;
  }
  if (!isStray(target) || view || inboxOpen || document.querySelector(':modal, .sheet')) return undefined;
  const session = hostSession && typeable(hostSession, hostSession.activePane?.id);
  if (!session) typing.break();
  return session;
}

function followTyping({ key, target, timeStamp, isTrusted }: KeyboardEvent): void {
  if (!(target instanceof Element)) return;
  // The start of a shortcut, or of Ctrl+C.
  if (key === 'Control' || key === 'Meta') typing.end();
  else if (isTrusted && typing.key(timeStamp)) {
    const vanished = typedIn?.isConnected === false && typedIn.closest(TAKES_TEXT) && !typedIn.closest(OVERLAY);
    if (target.closest(SUBMITTED_DIALOG) || (vanished && target === document.body)) typing.break();
  }
  typedIn = target;
}

/** `current` gives the host that shows, once there is one. */
export function catchStrayKeys(current: () => HostSession | undefined): void {
  const onPointerDown = ({ target }: Event) => {
    typing.end();
    if (!(target instanceof Element) || target.closest(OVERLAY)) return;
    clicked = target;
    tool = target.closest(SIDE_PANEL_TOOL);
  };
  const onFocus = ({ target }: Event) => {
    if (!(target instanceof Element) || target.closest(OVERLAY) || target.contains(clicked)) return;
    clicked = null;
    tool = target.closest(SIDE_PANEL_TOOL);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const forBrowser = event.metaKey || (event.ctrlKey && getSelection()?.type === 'Range');
    if (event.repeat || forBrowser || PAGE_KEY.test(event.key) || !(event.target instanceof Element)) return;
    meantFor(current(), event.target)?.screen.takeKey(event);
  };
  const onPaste = (event: ClipboardEvent) => {
    if (document.activeElement) meantFor(current(), document.activeElement)?.screen.takePaste(event);
  };
  window.addEventListener('pointerdown', onPointerDown, true);
  window.addEventListener('focusin', onFocus, true);
  window.addEventListener('keydown', followTyping, true);
  // Shortcuts are taken at the window, and never get this far.
  document.addEventListener('keydown', onKeyDown, true);
  document.addEventListener('paste', onPaste, true);
}
