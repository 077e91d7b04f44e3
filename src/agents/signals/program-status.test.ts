import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseStatus } from './program-status.ts';

const base64 = (text) => Buffer.from(text).toString('base64');

test('any printable message comes through, padded or not', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme', minLength: 1 }), fc.boolean(), (message, padded) => {
      const encoded = padded ? base64(message) : base64(message).replace(/=+$/, '');
      expect(parseStatus(`state=error:msg=${encoded}`)).toMatchObject({ state: 'error', message });
    }),
  );
});

test('malformed pairs and unknown keys are skipped, and the last of a repeated key counts', () => {
  expect(parseStatus('state=idle:junk:x=y:app=a b:state=blocked:kind=auth:id=a/b')).toEqual({
    state: 'blocked',
    kind: 'auth',
    id: 'a/b',
    app: null,
    message: null,
    title: null,
  });
});

test.each([
  'app=codex',
  'state=busy',
  'state=idle:id=a//b',
  'state=idle:id=1/2/3/4/5/6/7/8/9',
  `state=idle:id=${'x'.repeat(33)}`,
  'state=idle:msg=a',
  `state=idle:msg=${base64('\x1b[2J')}`,
  `state=idle:msg=${base64([0xff])}`,
  `state=idle:title=${base64('x'.repeat(193))}`,
])('%s is dropped', (body) => {
  expect(parseStatus(body)).toBeNull();
});
