import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pathsIn } from './paths.ts';

test.each([
  ['at run (/srv/app/main.js:12:5)', ['/srv/app/main.js', 12]],
  ['./bin/deploy:3: not found', ['./bin/deploy', 3]],
  ['see ~/文档/说明.md:7.', ['~/文档/说明.md', 7]],
  ['app/[id]/page.tsx:7', ['app/[id]/page.tsx', 7]],
  ['⏺ Update(app/(shop)/[[...slug]]/a.tsx:9)', ['app/(shop)/[[...slug]]/a.tsx', 9]],
  ['(shop)/$id.tsx:2 and [a](src/a.ts:3)', ['(shop)/$id.tsx', 2, 'src/a.ts', 3]],
  ['make: *** [Makefile:4: all] Error 1', ['Makefile', 4]],
  ['src/a.ts(13,5): error TS2322', ['src/a.ts', 13]],
  ['  File "/srv/my app/run.py", line 12, in <module>', ['/srv/my app/run.py', 12]],
  ['    at run (file:///srv/my%20app/a.mjs:3:9)', ['/srv/my app/a.mjs', 3]],
  ['    at Object.<anonymous> (/srv/my app/(x)/a.js:3:9)', ['/srv/my app/(x)/a.js', 3]],
  ['    at async /srv/a.js:3:9', ['/srv/a.js', 3]],
  ['./run.sh: line 4: oops, see src/a.ts#L8', ['./run.sh', 4, 'src/a.ts', 8]],
  ['at load (node:internal/modules/cjs/loader:12:3) File "<stdin>", line 1 error:4 max(1,2)', []],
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
