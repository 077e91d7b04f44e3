// Where the keys, pastes and mouse of the terminal workspace go.

import { MOUSE_TRACKING_MODES } from '../../protocol/input-modes.ts';
import { PASTE_TOO_LARGE } from '../../protocol/limits.ts';
import { runCommand } from './commands.ts';
import { type Key, Keyboard, prefixIn } from './keyboard.ts';
import { contains } from './layout.ts';
import { encodeMouse, type Mouse, readReport } from './reports.ts';
import type { Tui } from './tui.ts';

function explainDropped(tui: Tui): void {
  if (tui.cover.isOn) tui.tell('Not pasted: nothing here takes text.');
  else if (tui.target?.exitCode != null) tui.tell('Input is off: the program has exited.');
  else if (tui.control.phase === 'observing') tui.tell(`Input is off. ${tui.prefix} c takes control.`);
  else tui.tell('Not sent: control is not confirmed.');
}

/** Passes an event on to the program that has input, if it is in that pane and the program wants the mouse. */
function forwardMouse(tui: Tui, mouse: Mouse, dragging: boolean): boolean {
  const tile = tui.receiver;
  if (!tile?.modes.enabled.some((mode) => MOUSE_TRACKING_MODES.includes(mode))) return false;
  const { rect, height } = tile.place;
  if (!dragging && !contains({ ...rect, rows: height }, mouse)) return false;
  const x = Math.max(0, Math.min(mouse.x - rect.left, rect.cols - 1)) + tile.origin.x;
  const y = Math.max(0, Math.min(mouse.y - rect.top, height - 1)) + tile.origin.y;
  const bytes = encodeMouse({ ...mouse, x, y }, tile.modes);
  if (bytes) tile.view.write(bytes);
  return true;
}

function selectOrScroll(tui: Tui, mouse: Mouse): void {
  const { action } = mouse;
  const { overlay, zones } = tui.display.composition;
  const pane = zones.find(({ rect }) => contains(rect, mouse))?.pane;
  if (tui.cover.overlay) {
    if (tui.cover.overlay.mouse?.(mouse)) return;
    if (action === 'wheel-up' || action === 'wheel-down')
      tui.cover.overlay.key(action === 'wheel-up' ? 'Up' : 'Down', tui.state);
    else if (action === 'press' && overlay && contains(overlay, mouse))
      tui.cover.overlay.click?.(mouse.y - overlay.top, tui.state);
    tui.changed();
  } else if (action === 'press' && pane && pane !== tui.target?.id) tui.select(pane);
  else if (tui.cover.history) tui.cover.history.mouse(mouse);
  else if (action === 'wheel-up' && pane) {
    if (pane !== tui.target?.id) tui.select(pane);
    tui.readHistory({ passing: true })?.mouse(mouse);
  }
}

function overlayKey(tui: Tui, name: string): void {
  const { overlay } = tui.cover;
  tui.notices.tell(null);
  if (!overlay) tui.cover.history?.key(name);
  else if ((name === 'Escape' || name === 'C-c') && !overlay.keepsEscape) tui.close(overlay);
  else overlay.key(name, tui.state);
}

export function keyboardFor(tui: Tui): Keyboard {
  /** A drag belongs to whoever got its press, wherever it goes. */
  let programIsDragging = false;

  function mouse(event: Mouse): void {
    const continues = event.action === 'drag' || event.action === 'release';
    const forwarded = (!continues || programIsDragging) && forwardMouse(tui, event, continues);
    if (event.action === 'press') programIsDragging = forwarded;
    if (!forwarded && event.action !== 'move') selectOrScroll(tui, event);
  }

  function claimed({ name, bytes }: Key): void {
    const report = name === null ? readReport(bytes) : null;
    // What cannot be seen must not be answered.
    if (name !== null && tui.fits) overlayKey(tui, name);
    else if (report?.type === 'mouse') mouse(report);
    else if (report?.type === 'background') tui.setBackground(report.scheme);
    else if (report?.type === 'focus') {
      tui.setFocused(report.focused);
      // The server drops it if the program has not asked for it.
      tui.receiver?.view.write(bytes);
    }
  }

  return new Keyboard({
    prefix: () => prefixIn(tui.state),
    claims: ({ name, bytes }) => tui.cover.isOn || (name === null && readReport(bytes) !== null),
    claimed,
    typed(bytes, deliberate) {
      if (!tui.receiver?.view.write(bytes) && deliberate) explainDropped(tui);
    },
    pasted(bytes) {
      if (!bytes) tui.notices.fail(PASTE_TOO_LARGE);
      else if (tui.cover.isOn) {
        if (!(tui.cover.overlay ?? tui.cover.history)?.paste?.(bytes.toString())) explainDropped(tui);
        tui.changed();
      } else if (!tui.receiver?.view.paste(bytes)) explainDropped(tui);
    },
    prefixChanged: () => tui.changed(),
    command(key) {
      tui.notices.tell(null);
      runCommand(tui, key);
    },
  });
}
