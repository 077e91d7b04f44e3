// Attaches xterm.js at random points of real recordings, and compares it with the engine.

import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createXterm, rowsOf, written } from '../../tests/rig/xterm.ts';
import { Engine } from './engine.ts';
import { plainText } from './format.ts';
import { repaint } from './repaint.ts';
import { RowPainter } from './row-painter.ts';

const SIZE = { cols: 120, rows: 40 };
const FOLDER = new URL('../../tests/fixtures/recordings/', import.meta.url);
const RECORDINGS = readdirSync(FOLDER).filter((name) => name.endsWith('.raw.gz'));

/** What xterm.js shows, in the form of `plainText`. */
function joinedText(terminal) {
  const { active } = terminal.buffer;
  let text = '';
  for (let row = active.baseY; row < active.baseY + terminal.rows; row++) {
    const wraps = row + 1 < active.baseY + terminal.rows && active.getLine(row + 1).isWrapped;
    text += active.getLine(row).translateToString(true) + (wraps ? '' : '\n');
  }
  return text;
}

const withoutBlanks = (text) => text.replace(/ +/g, '').trimEnd();

function stylesOf(terminal) {
  const { active } = terminal.buffer;
  const cell = active.getNullCell();
  return Array.from({ length: terminal.rows }, (_, y) =>
    Array.from({ length: terminal.cols }, (_, x) => {
      active.getLine(active.baseY + y).getCell(x, cell);
      const ink = cell.getChars().trim() && [
        cell.getFgColor(),
        cell.isBold(),
        cell.isItalic(),
        cell.isDim(),
        cell.isUnderline(),
      ];
      return `${cell.getBgColor()}${ink}`;
    }).join(' '),
  );
}

function expectAgreement(terminal, engine, compared = withoutBlanks) {
  const { active } = terminal.buffer;
  expect(compared(joinedText(terminal))).toBe(compared(plainText(engine, { history: false })));
  expect({
    cursor: { x: Math.min(active.cursorX, terminal.cols - 1), y: active.cursorY, visible: terminal.modes.showCursor },
    alternate: active.type === 'alternate',
    paste: terminal.modes.bracketedPasteMode,
    arrows: terminal.modes.applicationCursorKeysMode,
    focus: terminal.modes.sendFocusMode,
    mouse: terminal.modes.mouseTrackingMode !== 'none',
  }).toEqual({
    cursor: engine.cursor,
    alternate: engine.onAlternateScreen,
    paste: engine.mode(2004),
    arrows: engine.mode(1),
    focus: engine.mode(1004),
    mouse: engine.tracksMouse,
  });
}

async function xtermAfter(...outputs) {
  const terminal = createXterm(SIZE);
  for (const output of outputs) await written(terminal, output);
  return terminal;
}

describe.each(RECORDINGS)('%s', (name) => {
  const recording = gunzipSync(readFileSync(new URL(name, FOLDER)));
  const points = fc.sample(fc.noBias(fc.nat(recording.length)), 12);

  test('xterm.js agrees with the engine on attach, and with one that saw everything at the end', async () => {
    const whole = Engine.create(SIZE);
    whole.write(recording);
    for (const point of points) {
      const engine = Engine.create(SIZE);
      engine.write(recording.subarray(0, point));
      const [attached, witness] = [await xtermAfter(repaint(engine)), await xtermAfter(recording.subarray(0, point))];
      expectAgreement(attached, engine);
      expect(rowsOf(attached, { history: true }), `at byte ${point}`).toEqual(rowsOf(witness, { history: true }));
      expect(stylesOf(attached), `at byte ${point}`).toEqual(stylesOf(witness));

      for (const terminal of [attached, witness]) await written(terminal, recording.subarray(point));
      // The two differ on when a line feed or an erase ends a wrapped line.
      expectAgreement(attached, whole, (text) => text.replace(/\s+/g, ''));
      expect([rowsOf(attached, { history: true }), attached.modes]).toEqual([
        rowsOf(witness, { history: true }),
        witness.modes,
      ]);
    }
  });

  test('a snapshot, and the text form, each carry on as the original does', () => {
    const whole = Engine.create(SIZE);
    whole.write(recording);
    for (const point of points.slice(0, 5)) {
      const engine = Engine.create(SIZE);
      engine.write(recording.subarray(0, point));
      const fromText = Engine.create(SIZE);
      fromText.write(repaint(engine));
      for (const twin of [engine.copy({ history: true }), fromText]) {
        twin.write(recording.subarray(point));
        expect(plainText(twin, { history: true })).toBe(plainText(whole, { history: true }));
        expect([twin.cursor, twin.inputModes]).toEqual([whole.cursor, whole.inputModes]);
      }
    }
  });

  test('painting only the changed rows keeps a terminal the same as painting all', async () => {
    const engine = Engine.create(SIZE);
    const painter = new RowPainter(engine, { ...SIZE, left: 0, top: 0, cursor: true });
    const terminal = createXterm(SIZE);
    let done = 0;
    for (const point of fc.sample(fc.noBias(fc.nat(recording.length)), 40).sort((a, b) => a - b)) {
      engine.write(recording.subarray(done, point));
      done = point;
      await written(terminal, painter.paint());
      const fresh = await xtermAfter(repaint(engine, 0));
      expect([rowsOf(terminal), stylesOf(terminal)], `at byte ${point}`).toEqual([rowsOf(fresh), stylesOf(fresh)]);
    }
  });
});

test.each([
  ['a pending wrap', `${'x'.repeat(120)}`, 'y'],
  ['a wide character that wrapped early', `${'x'.repeat(119)}世界`, '!'],
  ['a coloured line that wraps at the bottom', `${'\n'.repeat(60)}\x1b[44m${'x'.repeat(125)}\x1b[0m\x1b[K`, ''],
  ['a region in origin mode', 'top\x1b[5;8r\x1b[?6h\x1b[2;2H', 'a\n\n\n\nb\x1b[Hc'],
  ['a saved cursor and pen', '\x1b[9;9H\x1b[44m\x1b7\x1b[0m\x1b[H', '\x1b8here'],
  ['the screen under the alternate one', 'under\x1b[?1049hover', '\x1b[?1049l!'],
  ['line drawing, insert mode and tab stops', 'abc\r\x1b(0\x1b[4h\x1b[3g\x1b[5G\x1bH\r', 'lqk\tx'],
  ['half a character', Buffer.from('é世').subarray(0, 3), Buffer.from('é世').subarray(3)],
  ['rows with only a background', '\x1b[41m\x1b[2J\x1b[0m', 'x'],
])('a repaint keeps %s', async (_, before, after) => {
  const engine = Engine.create(SIZE);
  engine.write(Buffer.from(before));
  const [attached, witness] = [await xtermAfter(repaint(engine), after), await xtermAfter(before, after)];
  expect([joinedText(attached), stylesOf(attached)]).toEqual([joinedText(witness), stylesOf(witness)]);
});

test('a repaint keeps the keyboard stack and links, and history holds 10,000 lines at any width', () => {
  for (const cols of [20, 120, 400]) {
    const engine = Engine.create({ cols, rows: 40 });
    engine.write(Buffer.from('\x1b[>1u\x1b[>5u'));
    for (let line = 0; line < 12_000; line += 100) {
      engine.write(Buffer.from('line\r\n'.repeat(100)));
      expect(engine.historyRows).toBeGreaterThanOrEqual(Math.min(10_000, line));
    }
    engine.write(Buffer.from('\x1b]8;;https://example.com\x07link\x1b]8;;\x07'));
    const picture = repaint(engine).toString();
    expect(picture).toContain('\x1b[>1u\x1b[>5u');
    expect(picture).toContain('\x1b]8;;https://example.com\x1b\\link');
  }
});
