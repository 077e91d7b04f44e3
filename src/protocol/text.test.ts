import { expect, test } from 'vitest';
import { withTilde } from './text.ts';

test.for([
  ['/home/a.b', '~'],
  ['/home/a.b/shop is behind (/home/a.b/x). See /home/a.b.', '~/shop is behind (~/x). See ~.'],
  ['git failed:\n/home/a.b/config.toml:2: no', 'git failed:\n~/config.toml:2: no'],
])('%j is shown as %j', ([text, shown]) => {
  expect(withTilde(text, '/home/a.b')).toBe(shown);
  expect(withTilde(text, '/home/a.b/')).toBe(shown);
  expect(withTilde(text, '/')).toBe(text);
});

test.for([
  '/home/a.bc',
  '/home/a.b.old/x',
  '/home/a.b 2/x',
  '/home/aXb',
  '/mnt/home/a.b',
  "Run `cd '/home/a.b/my shop'`.",
])('%j stays as it is', (text) => expect(withTilde(text, '/home/a.b')).toBe(text));
