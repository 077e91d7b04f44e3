import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bracketedPaste } from './paste.ts';

test('a paste has one end marker, at its end, and text without one is unchanged', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom('\x1b', '[', '20', '1~', '\x1b[201~', '\x1b[20', 'é', '\n')), (parts) => {
      const text = parts.join('');
      const paste = bracketedPaste(Buffer.from(text)).toString();
      expect(paste.indexOf('\x1b[201~')).toBe(paste.length - 6);
      if (!text.includes('\x1b[201~')) expect(paste).toBe(`\x1b[200~${text}\x1b[201~`);
    }),
  );
});
