import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toolText } from '../../../agents/signals/payload.ts';
import { argumentsIn, forRow } from './arguments.ts';

test("every argument of a tool is given, with its text's own line ends", () => {
  const name = fc.string().filter((name) => name !== 'command');
  fc.assert(
    fc.property(fc.dictionary(name, fc.string({ unit: 'binary' }), { minKeys: 1 }), (input) => {
      expect(argumentsIn(toolText(input))).toEqual(Object.entries(input));
    }),
  );
  expect(argumentsIn(toolText({ content: 'a\nb', all: true }))).toEqual([
    ['content', 'a\nb'],
    ['all', 'true'],
  ]);
});

test('a command stays whole, even if it looks like arguments', () => {
  for (const command of ['ls', '{\n  ls\n}', '{\n  "a": "$(make)",\n  "a": ""\n}'])
    expect(argumentsIn(toolText({ command }))).toBeNull();
});

test('a row starts with the first value, and shows a command as it is', () => {
  expect(forRow(JSON.stringify({ file_path: 'a.ts', content: 'x' }, null, 2))).toBe('a.ts · x');
  expect(forRow('echo {}')).toBe('echo {}');
});
