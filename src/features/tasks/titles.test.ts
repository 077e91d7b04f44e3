import fc from 'fast-check';
import { expect, test } from 'vitest';
import { titleFrom } from './titles.ts';

test.for([
  ['Fix the login. It loops when the cookie is old.', 'Fix the login'],
  ['\ufeff\r\n# Upgrade to v2.1, e.g. the router\r\n\r\nMore', 'Upgrade to v2.1, e.g. the router'],
  [`${'word '.repeat(30)}end`, `${'word '.repeat(11)}word…`],
  ['---\n', ''],
])('%j is titled %j', ([prompt, title]) => expect(titleFrom(prompt)).toBe(title));

test('any title is one short line of plain text', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', size: 'large' }), (prompt) => /^\P{Cc}{0,61}$/u.test(titleFrom(prompt))),
  );
});
