import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cut, cuts } from '../../../tests/rig/pieces.ts';
import { InputDecoder } from '../../protocol/input-decoder.ts';
import { Keyboard } from './keyboard.ts';
import { encodeMouse, readReport } from './reports.ts';

/** What the terminal sends, and what should come of it. */
const CASES = [
  ['d', 'd'],
  ['한', '한'],
  ['\x02', '\x02'],
  ['\x1b[13;2u', '\x1b[13;2u'],
  ['\x07\x07', '\x07'],
  ['\x07d', '<command d>'],
  ['\x1b\x07r', '\x1b<command r>'],
  ['\x07\x1b[Oz', '<focus><command z>'],
  ['\x1b[103;5u\x1b[103;5:3u\x1b[119u', '<command w>'],
  ['\x1b[1087::103;5u\x1b[1090::110u', '<command n>'],
  ['\x1b[105::103;5u', '\x1b[105::103;5u'],
  ['\x1b[200~a\x07d\x1b[201~', '<paste a\x07d>'],
  ['\x1b[<0;3;4M', '<mouse>'],
];

test('keys, commands and pastes keep their order, however the input is cut', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...CASES)), cuts, (cases, places) => {
      const heard = [];
      const keyboard = new Keyboard({
        prefix: () => 'C-g',
        claims: ({ bytes }) => readReport(bytes) !== null,
        claimed: ({ bytes }) => heard.push(`<${readReport(bytes).type}>`),
        typed: (bytes) => heard.push(`${bytes}`),
        pasted: (bytes) => heard.push(`<paste ${bytes}>`),
        command: (key) => heard.push(`<command ${key}>`),
      });
      const decoder = new InputDecoder();
      for (const piece of cut(Buffer.from(cases.map(([sent]) => sent).join('')), places))
        keyboard.take(decoder.decode(piece));
      expect(heard.join('')).toBe(cases.map(([, result]) => result).join(''));
    }),
  );
});

test('input that comes during a wait keeps its order', async () => {
  const heard = [];
  const keyboard = new Keyboard({
    prefix: () => 'C-g',
    typed: (bytes) => heard.push(`${bytes}`),
    pasted: (bytes) => heard.push(`<paste ${bytes}>`),
    command: (key) =>
      keyboard.wait(Promise.resolve().then(() => (key === 'f' ? Promise.reject() : heard.push(`<${key}>`)))),
    waitFailed: () => heard.push('<failed>'),
  });
  const [decoder, memory] = [new InputDecoder(), Buffer.alloc(1)];
  for (const byte of Buffer.from('a\x07sb\x1b[200~c\x1b[201~\x07fd')) keyboard.take(decoder.decode(memory.fill(byte)));
  await expect.poll(() => heard.join('')).toBe('a<s>b<paste c><failed>d');
});

test.each([
  ['\x1b[<0;3;4M', [1000], '\x1b[M #$'],
  ['\x1b[<0;3;4m', [1000], '\x1b[M##$'],
  ['\x1b[<0;3;4m', [1000, 1015], '\x1b[35;3;4M'],
  ['\x1b[<0;3;4m', [9], undefined],
  ['\x1b[<32;3;4M', [1000, 1006], undefined],
  ['\x1b[<32;3;4M', [1002, 1006], '\x1b[<32;3;4M'],
  ['\x1b[<35;3;4M', [1002, 1006], undefined],
  ['\x1b[<0;300;4M', [1000], undefined],
  ['\x1b[<0;300;4M', [1000, 1005], '\x1b[M Ō$'],
])('the mouse report %j reaches a program with modes %j as %j', (sent, enabled, expected) => {
  expect(encodeMouse(readReport(Buffer.from(sent)), { enabled, kittyFlags: 0 })?.toString()).toBe(expected);
});
