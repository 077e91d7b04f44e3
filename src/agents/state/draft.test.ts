import { expect, test } from 'vitest';
import { InputDecoder } from '../../protocol/input-decoder.ts';
import { NO_DRAFT, typeIntoDraft } from './draft.ts';

test.each([
  ['text', 'half', true],
  ['text that was backspaced away', '한글\x7f\x7f', false],
  ['text that was cleared', 'half\x15', false],
  ['arrows, Escape and focus reports', '\x1b[D\x1b[27u\x1b[I', false],
  ['a recalled prompt', '\x1b[A\x7f', true],
  ['a paste', '\x1b[200~x\x1b[201~', true],
  ['a command that leaves the box empty', '/clear\r', false],
  ['a command that may open a menu', '/model\r', true],
  ['Ctrl-U, which clears only one line', 'one\ntwo\x15', true],
  ['Ctrl-U, which clears only up to the cursor', 'keep\x1b[H\x15', true],
  ['Ctrl-C', 'one\ntwo\x03', false],
  ['opening an editor', '\x07', true],
  ['Enter that no turn has followed', 'a line\\\r', true],
  ['Shift+Enter', '\x1b[13;2u', true],
])('after %s', (_, typed, expected) => {
  const inputs = new InputDecoder().decode(Buffer.from(typed), { flush: true });
  expect(inputs.reduce((draft, input) => typeIntoDraft(draft, input, false), NO_DRAFT).length > 0).toBe(expected);
});
