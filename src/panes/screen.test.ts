import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { readTo } from '../platform/syscalls.ts';
import { Engine } from '../terminal/engine.ts';
import { plainText } from '../terminal/format.ts';
import { Journal } from './journal.ts';
import { Screen } from './screen.ts';

const SIZE = { cols: 40, rows: 10 };

/** A screen whose server can die: `crash` forgets all but the files. */
function mortalScreen() {
  const folder = mkdtempSync(join(tmpdir(), 'paddock-screen-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const heard = [];
  const ignore = () => {};
  const listener = {
    output: ignore,
    title: ignore,
    reported: ignore,
    someoneTypes: ignore,
    clipboard: ignore,
    bell: () => heard.push('bell'),
  };
  Object.assign(listener, { status: (body) => heard.push(body), reply: (bytes) => heard.push(`${bytes}`) });
  const life = {
    folder,
    heard,
    crash() {
      life.screen?.close();
      life.journal = new Journal(folder, SIZE, ignore);
      life.screen = new Screen(life.journal, 'dark', listener);
      life.screen.recover();
    },
  };
  life.crash();
  return life;
}

const OUTPUTS = [
  'word ',
  '\r\n',
  '\x1b[3',
  '1m',
  '世界',
  '\x07',
  '\x1b[5n',
  '\x1b]7501;sta',
  '\x1b[?1049h',
  '\x1b[?1049l',
];
const output = fc.oneof(
  fc.constantFrom(...OUTPUTS),
  fc.nat(999).map((line) => `${line}\r\n`.repeat(5) + '\x1b[m'.repeat(1300)),
);
const step = fc.oneof(
  { arbitrary: fc.record({ output, repeat: fc.constantFrom(1, 1, 1, 40) }), weight: 4 },
  { arbitrary: fc.record({ dieAfterReading: output }), weight: 1 },
  {
    arbitrary: fc.constantFrom({ crash: true }, { park: true }, { size: { cols: 25, rows: 6 } }, { size: SIZE }),
    weight: 2,
  },
);

test('crashes, parking and resizes change neither the screen nor what is answered', () => {
  fc.assert(
    fc.property(fc.array(step, { maxLength: 25, size: 'max' }), (steps) => {
      const [life, immortal] = [mortalScreen(), mortalScreen()];
      for (const { output, repeat = 0, dieAfterReading, crash, park, size } of steps) {
        for (let round = 0; round < repeat; round++) for (const { screen } of [life, immortal]) screen.inject(output);
        if (size) for (const { screen } of [life, immortal]) screen.resize(size);
        if (dieAfterReading) {
          life.journal.outputBuffer.add(Buffer.from(dieAfterReading));
          immortal.screen.inject(dieAfterReading);
        }
        if (crash || dieAfterReading) life.crash();
        if (park) life.screen.rest({ park });
      }
      const outcome = ({ screen: { engine }, heard }) => [
        plainText(engine, { history: true }),
        engine.cursor,
        engine.size,
        heard,
      ];
      expect(outcome(life)).toEqual(outcome(immortal));
    }),
    { numRuns: 40 },
  );
});

test('a file that a power cut left short costs only what it held', () => {
  const life = mortalScreen();
  life.screen.inject('before');
  life.screen.resize({ cols: 30, rows: 5 });
  life.screen.inject('after');
  truncateSync(join(life.folder, 'screen'), 300);
  life.crash();
  expect(life.screen.engine).toBeInstanceOf(Engine);
  expect(plainText(life.screen.engine, { history: true })).toBe('after');
});

test('a pane that was wide gives the memory back once it is narrow, and keeps its lines and its half-received sequence', () => {
  const { screen } = mortalScreen();
  screen.resize({ cols: 200, rows: 10 });
  const lines = Array.from({ length: 5000 }, (_, line) => `line ${line}`);
  screen.inject(`${lines.join('\r\n')}\r\n\x1b[3`);
  const wide = screen.engine.wasm.bytes.length;
  screen.resize(SIZE);
  screen.inject('1mlast');
  expect(screen.engine.wasm.bytes.length).toBeLessThan(wide / 2);
  expect(plainText(screen.engine, { history: true }).split('\n')).toEqual([...lines, 'last']);
});

test('a run of reads goes on only after a status, and as far as the caller allows', () => {
  const { screen, folder, heard } = mortalScreen();
  const piece = (text) => text.padEnd(4000);
  const status = piece('\x1b]7501;state=working\x07');
  writeFileSync(join(folder, 'output'), piece('plain') + status.repeat(6));
  const fd = openSync(join(folder, 'output'), 'r');
  onTestFinished(() => closeSync(fd));
  const source = { read: (address) => readTo(fd, address, 4000) };
  const counts = [65_536, 1, 8000, 65_536].map((most) => screen.pull(source, most));
  expect([counts, heard.length]).toEqual([[4000, 4000, 8000, 12_000], 6]);
});

test('damage to the oldest history of a snapshot is found as it is opened, and the text is read instead', () => {
  const life = mortalScreen();
  const lines = Array.from({ length: 5000 }, (_, line) => `line ${line}`);
  life.screen.inject(lines.join('\r\n'));
  life.screen.saveAfresh();
  const unpacked = life.screen.engine.wasm.bytes.length;
  life.crash();
  expect(life.screen.engine.wasm.bytes.length).toBeLessThan(unpacked);

  const path = join(life.folder, 'screen');
  const file = readFileSync(path);
  file[file.indexOf('line 7')] ^= 1;
  writeFileSync(path, file);
  life.crash();
  expect(plainText(life.screen.engine, { history: true }).split('\n')).toEqual(lines);
});
