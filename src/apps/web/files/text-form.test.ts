import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forEditing, forStoring } from './text-form.ts';

test('any text is stored again exactly as it was', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom('\ufeff', '\r\n', '\n', '\r', 'é')), (parts) => {
      const { text, form } = forEditing(parts.join(''));
      expect(forStoring(text, form)).toBe(parts.join(''));
    }),
  );
});

test("a new line gets the file's own line end", () => {
  const { text, form } = forEditing('\ufeffone\r\n');
  expect(forStoring(`${text}two\n`, form)).toBe('\ufeffone\r\ntwo\r\n');
});
