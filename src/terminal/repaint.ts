// Describes a whole terminal as output that any other terminal can read: history, both screens, cursors and modes.
// The engine's own formatter drops background-only rows and much of that state, so this paints from cells.

import { NO_INPUT_MODES, switchInputModes } from '../protocol/input-modes.ts';
import { ANSI_MODE, Data, DEFAULT_COLOR, STYLE_BYTES } from './abi.ts';
import { ByteWriter } from './bytes.ts';
import { CellEncoder } from './cell-encoder.ts';
import { Damage } from './damage.ts';
import type { Engine } from './engine.ts';
import { hiddenState, primaryScreenOf } from './format.ts';
import { PLAIN, styleSequence } from './style.ts';

const ORIGIN_MODE = 6;
const KITTY_STACK_DEPTH = 8;

/** Modes beyond the input modes that outlast a repaint, by whether a new terminal has them on. */
const OFF_BY_DEFAULT = [ANSI_MODE | 4, ANSI_MODE | 20, 5, 45, 67, 2031, 2048];
const ON_BY_DEFAULT = [7, 25, 1007];

const moveTo = (x: number, y: number) => `\x1b[${y + 1};${x + 1}H`;

function pen(engine: Engine): string {
  const { wasm } = engine;
  wasm.api.ghostty_terminal_get(engine.handle, Data.pen, wasm.words([STYLE_BYTES]));
  return styleSequence(wasm.bytes, wasm.scratch);
}

function paintScreen(engine: Engine, out: ByteWriter, maxHistory: number): void {
  const { cols, rows } = engine.size;
  const encoder = new CellEncoder(engine, out);
  let continues = false;
  const top = maxHistory > 0 ? -Math.min(engine.historyRows, maxHistory) : 0;
  for (let y = top; y < rows; y++) {
    encoder.write(y, 0, cols, { continues });
    encoder.resetStyle();
    if (y === rows - 1) break;
    continues = encoder.wraps(y);
    if (!continues) {
      out.ascii('\r\n');
      continue;
    }
    // Only printing past the edge marks a row as wrapped, and the next row's first character does that.
    const next = encoder.firstWidth(y + 1);
    if (encoder.column < cols) out.ascii(`\x1b[${cols}G${encoder.endsInSpacer && next === 2 ? '' : ' '}`);
    if (next === 0) out.ascii(' \r\x1b[X');
  }
}

/** The saved cursor and the keyboard stack of the copy's current screen. Reading them uses them up. */
function savedState(copy: Engine): string {
  copy.write(Buffer.from('\x1b8'));
  const { x, y } = copy.cursor;
  const stack: number[] = [];
  for (let depth = 0; depth < KITTY_STACK_DEPTH; depth++) {
    stack.unshift(copy.kittyFlags);
    copy.write(Buffer.from('\x1b[<u'));
  }
  while (stack[0] === 0) stack.shift();
  return `${moveTo(x, y)}${pen(copy)}\x1b7${PLAIN}${stack.map((flags) => `\x1b[>${flags}u`).join('')}`;
}

function changedColors(engine: Engine): string {
  const { wasm } = engine;
  const read = (key: number, count: number) => {
    engine.get(key);
    return wasm.bytes.toString('hex', wasm.scratch, wasm.scratch + 3 * count).match(/.{6}/g) ?? [];
  };
  const changes = (key: number, count: number, prefix: (index: number) => string) => {
    const defaults = read(key + DEFAULT_COLOR, count);
    return read(key, count).map((hex, index) => (hex === defaults[index] ? '' : `\x1b]${prefix(index)};#${hex}\x1b\\`));
  };
  return [
    ...changes(Data.foreground, 1, () => '10'),
    ...changes(Data.background, 1, () => '11'),
    ...changes(Data.cursorColor, 1, () => '12'),
    ...changes(Data.palette, 256, (index) => `4;${index}`),
  ].join('');
}

function otherModes(engine: Engine): string {
  const name = (mode: number) => (mode & ANSI_MODE ? mode ^ ANSI_MODE : `?${mode}`);
  return [
    ...OFF_BY_DEFAULT.filter((mode) => engine.mode(mode)).map((mode) => `\x1b[${name(mode)}h`),
    ...ON_BY_DEFAULT.filter((mode) => !engine.mode(mode)).map((mode) => `\x1b[${name(mode)}l`),
  ].join('');
}

function placeCursor(engine: Engine, out: ByteWriter, margins: string): void {
  const { x, y } = engine.cursor;
  const relative = engine.mode(ORIGIN_MODE);
  const row = relative ? y - (Number.parseInt(margins.slice(2), 10) || 1) + 1 : y;
  out.ascii(relative ? `${margins}\x1b[?${ORIGIN_MODE}h` : margins);
  if (engine.get(Data.pendingWrap) !== 1) {
    out.ascii(moveTo(x, row));
    return;
  }
  // Only printing in the last column leaves a wrap pending.
  const encoder = new CellEncoder(engine, out);
  out.ascii(moveTo(0, row));
  encoder.write(y, 0, x + 1);
  encoder.resetStyle();
  if (encoder.column <= x) out.ascii(`${moveTo(x, row)} `);
}

/** Output that makes a terminal of the engine's size its twin, ready for the program's next byte. */
export function repaint(engine: Engine, maxHistory = Number.POSITIVE_INFINITY): Buffer {
  const out = new ByteWriter();
  const alternate = engine.onAlternateScreen;
  const copy = engine.copy({ history: alternate && maxHistory > 0 });
  const { cursorShape } = Damage.of(copy);
  const saved = savedState(copy);

  out.ascii('\x18\x1bc\x1b[?25h');
  if (alternate) {
    paintScreen(primaryScreenOf(copy), out, maxHistory);
    out.ascii(`${savedState(copy)}\x1b[?1047h\x1b[H`);
  }
  paintScreen(engine, out, maxHistory);
  out.ascii(saved);

  const hidden = hiddenState(engine);
  out.ascii(hidden.tabStops + hidden.keyboard + changedColors(engine));
  if (cursorShape !== 0) out.ascii(`\x1b[${cursorShape} q`);
  placeCursor(engine, out, hidden.margins);
  out.ascii(switchInputModes(NO_INPUT_MODES, { ...engine.inputModes, kittyFlags: 0 }) + otherModes(engine));
  out.append(Buffer.from(pen(engine) + hidden.pen));
  out.append(engine.continuation() ?? Buffer.alloc(0));
  return out.bytes;
}
