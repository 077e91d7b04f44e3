import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blocksOf } from './blocks.ts';

const call = fc.constantFrom('a', 'b', 'c');
const message = fc.oneof(
  fc.record({ kind: fc.constantFrom('user', 'assistant'), text: fc.string() }),
  fc.record({ kind: fc.constant('call'), call, tool: fc.constant('Bash'), text: fc.string() }),
  fc.record({ kind: fc.constant('result'), call, text: fc.string(), failed: fc.boolean() }),
);
const entries = fc
  .array(fc.array(message, { maxLength: 3 }))
  .map((all) => all.map((messages, position) => ({ position, at: null, messages })));

test('every message is shown once, and a result only with its own call', () => {
  fc.assert(
    fc.property(entries, (entries) => {
      const blocks = blocksOf(entries);
      const shown = blocks.flatMap(({ message, result }) => [message, result]);
      const texts = (messages) => messages.flatMap((one) => (one ? `${one.kind} ${one.text}` : [])).sort();
      expect(texts(shown)).toEqual(texts(entries.flatMap(({ messages }) => messages)));
      expect(new Set(blocks.map(({ key }) => key)).size).toBe(blocks.length);
      for (const { message, result } of blocks)
        if (result) expect(message).toMatchObject({ kind: 'call', call: result.call });
    }),
  );
});
