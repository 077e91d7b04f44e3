// What the outer terminal sends besides keys: the mouse and the focus.

import type { InputModes } from '../../protocol/input-modes.ts';

export const MOUSE_DRAGS = 1002;
export const SGR_MOUSE = 1006;

const MOTION = 32;
const WHEEL = 64;
const MODIFIERS = 4 | 8 | 16;
const NO_BUTTON = 3;

/** The size of a cell that the server gives to programs that ask. */
const CELL_PIXELS = { x: 8, y: 17 };

export interface Mouse {
  type: 'mouse';
  action: 'press' | 'release' | 'drag' | 'move' | 'wheel-up' | 'wheel-down' | 'other';
  /** The button and modifiers, as the terminal numbers them. */
  code: number;
  /** In cells, from 0. */
  x: number;
  y: number;
}

export type Report = Mouse | { type: 'focus'; focused: boolean };

function actionOf(code: number, released: boolean): Mouse['action'] {
  const button = code & ~MODIFIERS;
  if (released) return 'release';
  if (button >= WHEEL) return button === WHEEL ? 'wheel-up' : button === WHEEL + 1 ? 'wheel-down' : 'other';
  if (button & MOTION) return button === (MOTION | NO_BUTTON) ? 'move' : 'drag';
  return 'press';
}

export function readReport(bytes: Buffer): Report | null {
  const text = bytes.toString('latin1');
  if (text === '\x1b[I' || text === '\x1b[O') return { type: 'focus', focused: text === '\x1b[I' };
  const [, code, x, y, final] = /^\x1b\[<(\d+);(\d+);(\d+)([Mm])$/.exec(text) ?? [];
  if (!final) return null;
  const action = actionOf(Number(code), final === 'm');
  return { type: 'mouse', action, code: Number(code), x: Number(x) - 1, y: Number(y) - 1 };
}

export const isRightButton = ({ code }: Mouse): boolean => (code & ~MODIFIERS) === 2;

/** A mouse event as a program with these modes asked to hear of it. Null if it did not. */
export function encodeMouse({ action, code, x, y }: Mouse, { enabled }: InputModes): Buffer | null {
  const any = (...modes: number[]) => modes.some((mode) => enabled.includes(mode));
  const wanted = any(1003) || (action !== 'move' && any(1002)) || (action !== 'move' && action !== 'drag' && any(1000));
  if (!wanted && !(action === 'press' && any(9))) return null;

  const final = action === 'release' ? 'm' : 'M';
  if (any(1016)) return Buffer.from(`\x1b[<${code};${x * CELL_PIXELS.x + 1};${y * CELL_PIXELS.y + 1}${final}`);
  if (any(SGR_MOUSE)) return Buffer.from(`\x1b[<${code};${x + 1};${y + 1}${final}`);
  const button = 32 + (action === 'release' ? (code & MODIFIERS) | NO_BUTTON : code);
  if (any(1015)) return Buffer.from(`\x1b[${button};${x + 1};${y + 1}M`);
  if (!any(1005) && Math.max(x, y) + 33 > 0xff) return null;
  return Buffer.from(`\x1b[M${String.fromCharCode(button, x + 33, y + 33)}`, any(1005) ? 'utf8' : 'latin1');
}
