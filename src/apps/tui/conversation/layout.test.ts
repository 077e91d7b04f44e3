import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinedText } from '../../../protocol/lines.ts';
import { lineWidth } from '../chrome/line.ts';
import { Layout } from './layout.ts';
import { wrapped } from './rows.ts';

const PIECES = [
  'word',
  ' ',
  '\n',
  '\n\n',
  '한글',
  'e\u0301',
  '😀',
  '**',
  '`',
  '```\n',
  '# ',
  '\t',
  '\r',
  '&amp;',
  '<b>',
];
const CONTROLS = ['\x1b[2J', '\x1b]0;x\x07', '\x9b', '\u202e'];
const BLOCKS = ['\n- a', '\n\n> b', '\n\n| a | 표 |\n|-|-|\n|', '|', '[a](b)'];
const textFrom = (units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 40, size: 'max' });
const text = textFrom([...PIECES, ...CONTROLS, ...BLOCKS]);
const message = fc.record({
  kind: fc.constantFrom('user', 'assistant', 'thinking', 'notice', 'error', 'call', 'result'),
  text,
  tool: text,
  diff: text,
  call: fc.constantFrom('a', 'b'),
  failed: fc.boolean(),
});
const entriesOf = (messages) => messages.map((one, position) => ({ position, at: null, messages: [one] }));

function rowsFor(messages, cols) {
  const layout = new Layout(() => {});
  layout.toggleAll();
  layout.update(entriesOf(messages), cols);
  return layout.rows;
}

test('every row fits, and holds no control character', () => {
  fc.assert(
    fc.property(fc.array(message), fc.integer({ min: 38, max: 110 }), (messages, cols) => {
      for (const row of rowsFor(messages, cols)) {
        expect(lineWidth([...row.margin, ...row.spans])).toBeLessThanOrEqual(cols);
        expect(row.text).not.toMatch(/[\p{Cc}\u202e]/u);
      }
    }),
  );
});

test('wrapped rows join back into their text', () => {
  fc.assert(
    fc.property(textFrom(['word', ' ', '한글', '😀', 'e\u0301']), fc.integer({ min: 1, max: 30 }), (line, cols) => {
      expect(joinedText(wrapped([[line], [line, 'code']], cols))).toBe((line + line).trimEnd());
    }),
  );
});

test('a line keeps its text when earlier entries arrive', () => {
  const entries = entriesOf(Array.from({ length: 9 }, (_, n) => ({ kind: 'user', text: `one ${n}\n\ntwo ${n}` })));
  const layout = new Layout(() => {});
  layout.update(entries.slice(5), 40);
  const before = layout.rows;
  const moved = layout.update(entries, 40);
  expect(before.map((_, line) => layout.rows[moved(line)])).toEqual(before);
});

test.each([
  ['- [x] done\n- [ ] open', ['• [x] done', '• [ ] open']],
  ['- [x] done\n\n- [ ] open', ['• [x] done', '', '• [ ] open']],
  ['9. a\n10. b\n    - c', [' 9. a', '10. b', '    • c']],
  ['a < b && `<c>` \\* https://example.com', ['a < b && <c> * https://example.com']],
])('%j is laid out', (markdown, expected) => {
  const rows = rowsFor([{ kind: 'assistant', text: markdown }], 60);
  const shown = rows.map(({ margin, text }) => (margin.map(([mark]) => mark).join('') + text).slice(2));
  expect(shown).toEqual(expected);
});
