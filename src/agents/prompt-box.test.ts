import fc from 'fast-check';
import { expect, test } from 'vitest';
import { claude } from './claude/adapter.ts';
import { codex } from './codex/adapter.ts';
import { gemini } from './gemini/adapter.ts';
import { holdsExactly, holdsPaste, readBox, timesShown, withoutLeftovers } from './prompt-box.ts';

const RULE = '─'.repeat(30);

/** What each draws before its first row, before each further row, and after the last. */
const BOXES = [
  [claude.promptBox, `${RULE}\n❯ `, '\n  ', `\n${RULE}\n  ? for shortcuts`],
  [codex.promptBox, '› ', '\n  ', '\n\n  gpt-5 default'],
  [gemini.promptBox, `${'▄'.repeat(30)}\n > `, '\n   ', `\n${'▀'.repeat(30)}\n workspace`],
];

const words = fc.array(fc.stringMatching(/^[a-z世é:]{1,8}$/u), { minLength: 1, maxLength: 20 });
const prompts = words.map((list) => list.join(' '));
const wrapped = (text, width, joint) => text.match(new RegExp(`.{1,${width}}`, 'gu')).join(joint);

function shown([box, first, further, last], text, width) {
  const before = `An earlier reply\n\n${first}${wrapped(text, width, further)}`;
  return readBox(box, { before, after: last, visible: true, faint: false });
}

const drawings = [fc.constantFrom(...BOXES), fc.integer({ min: 5, max: 60 })];

test('a prompt is found in its box however that wraps it', () => {
  fc.assert(
    fc.property(prompts, ...drawings, (text, drawing, width) => holdsExactly(shown(drawing, text, width), text)),
  );
});

test('a prompt that is joined to anything else is not', () => {
  fc.assert(
    fc.property(prompts, prompts, fc.boolean(), ...drawings, (text, draft, isFirst, drawing, width) => {
      const content = shown(drawing, isFirst ? `${draft} ${text}` : `${text} ${draft}`, width);
      return !holdsPaste(drawing[0], content, text);
    }),
  );
});

test('lines and arrows in a box are text like any other', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[─━┼█↑]{1,30}$/u), prompts, ...drawings, (lines, text, drawing, width) => {
      const content = shown(drawing, lines, width);
      expect(content.text).toBe(lines);
      expect(holdsPaste(drawing[0], content, lines)).toBe(true);
      expect(holdsPaste(drawing[0], content, text)).toBe(false);
      expect(holdsExactly(shown(drawing, `${lines} ${text}`, width), text)).toBe(false);
    }),
  );
});

test.for([
  [claude, 'ship 👩‍💻 it 🇩🇪 now 👍🏽done', 'ship 👩‍ it 🇩 now 👍done', true],
  [claude, 'ship 👩‍💻 it', 'ship it', false],
  [claude, '/work/shot.png', '[Image #2]', true],
  [claude, 'what is this\n/work/my shot.png', '[Image #1]what is this', true],
  [claude, 'what is this\n/work/shot.png', '[Image #1]', false],
  [claude, 'hello', '[Image #1]hello', false],
  [gemini, '/work/notes.txt', '@/work/notes.txt', true],
  [gemini, '/work/shot.png', '[Image shot.png]', true],
  [codex, 'a\nb\nc\nd\ne', 'c ↑ d e', true],
  [codex, 'a\nb\nc\nd\ne', 'e', false],
])('a paste is known as its agent draws it: %$', ([{ promptBox }, prompt, drawn, expected]) => {
  const drawing = BOXES.find(([box]) => box === promptBox);
  expect(holdsPaste(promptBox, shown(drawing, drawn, 60), prompt)).toBe(expected);
});

test("Claude Code's box is read when its top is off the screen", () => {
  const around = { before: '  the end of\n  a long prompt', after: `\n${RULE}`, visible: true, faint: false };
  expect(readBox(claude.promptBox, around)).toEqual({ text: 'theendofalongprompt', rest: '' });
});

test("the sparkles in Codex's box are no text", () => {
  const around = { before: '⠁   ⠈\n›⠂y', after: '   ⠈\n⠐   ⠄\n  gpt-5 default', visible: true, faint: false };
  expect(readBox(codex.promptBox, around)).toEqual({ text: 'y', rest: '' });
});

test('only what lay under the box before a paste is taken for a leftover', () => {
  const screen = '› Ask anything\n     a warning\n  the footer';
  const holds = (after) => {
    const content = readBox(codex.promptBox, { before: '› hello', after, visible: true, faint: false });
    return holdsPaste(codex.promptBox, withoutLeftovers(content, screen), 'hello');
  };
  expect(holds('\n     a warning\n  the footer')).toBe(true);
  expect(holds('\n  a draft\n')).toBe(false);
  expect(holds(' a warning\n')).toBe(false);
});

test('a menu that has the cursor is no box, though the prompt is on the screen', () => {
  fc.assert(
    fc.property(prompts, fc.constantFrom(...BOXES), (text, [box, first, , last]) => {
      const before = `${first}${text}${last}\n\nImplement this plan?\n1. Yes`;
      expect(readBox(box, { before, after: '\n2. No', visible: true, faint: false })).toBeNull();
    }),
  );
});

test('on a screen that is not known, only a whole prompt counts', () => {
  expect(timesShown('Nothing here\n> half-No', 'No')).toBe(1);
  expect(timesShown('Nothing here\n> halfNo', 'No')).toBe(0);
  expect(timesShown('│ keep the │\n│ cart │\n> [Pasted text #1]', 'keep the cart')).toBe(2);
});
