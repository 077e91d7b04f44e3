import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Engine } from './engine.ts';
import { FrozenHistory } from './frozen-history.ts';

const line = fc.array(fc.constantFrom('a', 'b c', '漢', 'n.edle'), { maxLength: 12 }).map((pieces) => pieces.join(''));

function historyOf(output, size) {
  const engine = Engine.create(size);
  engine.write(Buffer.from(output));
  return new FrozenHistory(engine);
}

test('a history gives back its lines whole, and finds every match, wherever the rows wrap', () => {
  fc.assert(
    fc.property(fc.array(line, { maxLength: 20 }), fc.integer({ min: 4, max: 30 }), (lines, cols) => {
      const history = historyOf(lines.join('\r\n'), { cols, rows: 5 });
      const text = lines.join('\n');
      expect(history.text(0, history.lines.length)).toBe(text.trimEnd());
      const count = text.split('n.edle').length - 1;
      expect(history.search('n.edle', { index: 0 })?.count ?? 0).toBe(count);
      for (let index = 0; index < count; index++) {
        const match = history.search('n.edle', { index });
        expect(history.text(match.line, match.line + 2).slice(match.before.length)).toMatch(/^n\.edle/);
      }
    }),
    { numRuns: 60 },
  );
});

test('an alternate screen follows the history beneath it', () => {
  const history = historyOf('one\r\ntwo\r\nthree\r\nfour\x1b[?1049h\x1b[Hfull screen', { cols: 20, rows: 3 });
  expect(history.text(0, 9)).toBe('one\ntwo\nthree\nfour\nfull screen');
  expect(history.search('o', { notAfterLine: 2 })).toMatchObject({ line: 1, before: 'tw', index: 1, count: 3 });
});
