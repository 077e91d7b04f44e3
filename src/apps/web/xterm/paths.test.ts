import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pathsIn } from './paths.ts';

test.each([
  ['at run (/srv/app/main.js:12:5)', ['/srv/app/main.js', 12]],
  ['./bin/deploy:3: not found', ['./bin/deploy', 3]],
  ['see ~/文档/说明.md:7.', ['~/文档/说明.md', 7]],
  ['http://example.com:8080/a.js:1 at 12:30 on 127.0.0.1:80, 1/2:3, a.ts:0', []],
])('%s', (text, expected) => {
  expect(pathsIn(text).flatMap(({ path, line }) => [path, line])).toEqual(expected);
});

test('a path is found whole between any delimiters', () => {
  const path = fc.stringMatching(/^([a-z_-]{1,8}\/){0,3}[a-z]{1,8}\.[a-z]{1,4}$/);
  const delimiter = fc.constantFrom('', ' ', '(', '"', '`', ', ');
  fc.assert(
    fc.property(delimiter, path, fc.integer({ min: 1, max: 99_999 }), delimiter, (before, path, line, after) => {
      const end = `${before}${path}:${line}`.length;
      expect(pathsIn(`${before}${path}:${line}${after}`)).toEqual([{ path, line, start: before.length, end }]);
    }),
  );
});
