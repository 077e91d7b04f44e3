import fc from 'fast-check';
import { expect, test } from 'vitest';
import { environmentBlock, invocationOf, resolveProgram } from './command-line.ts';

/**
 * Splits arguments by Microsoft's rules. For two quotes inside quotes, CommandLineToArgvW then leaves the quotes, and
 * the C runtime does not.
 */
function split(line, parser) {
  const words = [];
  let [word, inside] = [null, false];
  for (let at = 0; at < line.length; at++) {
    if (!inside && ' \t'.includes(line[at])) {
      if (word !== null) words.push(word);
      word = null;
      continue;
    }
    word ??= '';
    let slashes = 0;
    for (; line[at + slashes] === '\\'; ) slashes++;
    if (line[at + slashes] !== '"') {
      word += line[at];
      continue;
    }
    at += slashes;
    word += '\\'.repeat(slashes >> 1);
    if (slashes % 2) word += '"';
    else if (inside && line[at + 1] === '"') {
      word += line[++at];
      inside = parser === 'runtime';
    } else inside = !inside;
  }
  return word === null ? words : [...words, word];
}

/** One reading by cmd.exe, inside a block. It throws at whatever that would act on. */
function readByCmd(line) {
  let [text, inside] = ['', false];
  for (let at = 0; at < line.length; at++) {
    if (line[at] === '"') inside = !inside;
    if ((inside ? /[%\r\n]/ : /[%\r\n&|<>()]/).test(line[at]))
      throw new Error(`cmd.exe acts on ${line[at]} in ${line}`);
    text += !inside && line[at] === '^' ? (line[++at] ?? '') : line[at];
  }
  return text;
}

const wordsOf = (characters) => fc.array(fc.string({ unit: fc.constantFrom(...characters), maxLength: 8 }));
const AWKWARD = 'aé😀 \t""\\\\&|<>^(),;=!\'';
const PARSERS = ['shell', 'runtime'];

test("the tests' parser agrees with Microsoft's examples", () => {
  expect(split('"a b c" d e', 'runtime')).toEqual(['a b c', 'd', 'e']);
  expect(split('a\\\\\\b d"e f"g h', 'runtime')).toEqual(['a\\\\\\b', 'de fg', 'h']);
  expect(split('a\\\\\\"b c d', 'runtime')).toEqual(['a\\"b', 'c', 'd']);
  expect(split('a\\\\\\\\"b c" d e', 'runtime')).toEqual(['a\\\\b c', 'd', 'e']);
  expect(split('a"b"" c d', 'runtime')).toEqual(['ab" c d']);
});

test('an .exe starts directly, and gets any arguments as they were', () => {
  fc.assert(
    fc.property(wordsOf(`${AWKWARD}%\r\n`), (args) => {
      const { program, line } = invocationOf(['C:\\a b\\x.exe', ...args], {});
      expect(program).toBe('C:\\a b\\x.exe');
      for (const parser of PARSERS) expect(split(line, parser)).toEqual(args);
    }),
    { numRuns: 1000 },
  );
});

test('a shim passes its arguments on as they were, however often cmd.exe reads them', () => {
  const shim = 'C:\\Program Files (x86)\\a&b\\x.CMD';
  fc.assert(
    fc.property(wordsOf(AWKWARD), fc.integer({ min: 1, max: 3 }), (args, shims) => {
      const { program, line } = invocationOf([shim, ...args], { SYSTEMROOT: 'D:\\Win' });
      expect(program).toBe('D:\\Win\\System32\\cmd.exe');
      // With /s, only the first and the last quote are taken off.
      let [, name, rest] = /^"(.*?)" ?(.*)$/.exec(readByCmd(/^\/d \/s \/c "(.*)"$/.exec(line)[1]));
      for (let shim = 0; shim < shims; shim++) rest = readByCmd(rest);
      expect(name).toBe(shim);
      for (const parser of PARSERS) expect(split(rest, parser)).toEqual(args);
    }),
    { numRuns: 1000 },
  );
});

test.each(['100%', 'a\nb', 'a\rb'])('%j is refused for a shim', (word) => {
  expect(() => invocationOf(['C:\\claude.cmd', word], {})).toThrow(/claude\.cmd .* a % or a line break/);
});

test('a line that is too long is refused with its limit', () => {
  expect(() => invocationOf(['C:\\x.cmd', 'a'.repeat(9000)], {})).toThrow('8191');
  expect(() => invocationOf(['C:\\x.exe', 'a'.repeat(33_000)], {})).toThrow('32766');
});

test('a program is found by PATH and then PATHEXT, and in the directory only when that is named', () => {
  const files = ['C:\\npm\\claude', 'C:\\npm\\claude.ps1', 'C:\\npm\\claude.cmd', 'C:\\a b\\claude.exe'];
  files.push('C:\\a b\\pi.cmd', 'C:\\a b\\pi.exe', 'C:\\repo\\git.exe');
  const env = { Path: 'C:\\npm;;"C:\\a b"', PathExt: '.PS1;.EXE;.CMD' };
  const find = (name) => resolveProgram(name, env, 'C:\\repo', (path) => files.includes(path));
  expect(['claude', 'claude.exe', 'pi', 'git', './git', ''].map(find)).toEqual([
    'C:\\npm\\claude.cmd',
    'C:\\a b\\claude.exe',
    'C:\\a b\\pi.exe',
    null,
    'C:\\repo\\git.exe',
    null,
  ]);
});

test('of two spellings of a variable, the later is passed on', () => {
  expect(environmentBlock({ Path: 'old', b: '', PATH: 'new', A: '=' })).toBe('A==\0b=\0PATH=new\0\0');
});
