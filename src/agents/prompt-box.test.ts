import fc from 'fast-check';
import { expect, test } from 'vitest';
import { claude } from './claude/adapter.ts';
import { codex } from './codex/adapter.ts';
import { gemini } from './gemini/adapter.ts';
import { holdsExactly, holdsPaste, readBox, timesShown } from './prompt-box.ts';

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
