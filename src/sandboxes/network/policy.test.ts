import fc from 'fast-check';
import { expect, test } from 'vitest';
import { destinationOf, forwardedPorts, mayAsk, mayReach } from './policy.ts';

const policy = {
  open: false,
  allow: ['Example.com', '*.cdn.test', 'api.test:8443', 'npm', 'localhost:3000', 'localhost:7707'],
  never: [7707],
};
const PUBLIC = '192.0.2.1';
const OWN = ['198.51.100.7', '2001:db8::7', 'fe80::7'];

test.for([
  ['https://example.com', true],
  ['http://EXAMPLE.com.:80/x', true],
  ['https://a.b.cdn.test', true],
  ['https://api.test:8443', true],
  ['https://registry.npmjs.org', true],
  ['https://example.com:22', false],
  ['https://sub.example.com', false],
  ['https://example.com.other.test', false],
  ['https://example.com@other.test', false],
  ['https://notcdn.test', false],
  ['https://api.test', false],
  ['https://npm', false],
])('%s is allowed: %s', ([address, allowed]) => {
  expect([mayAsk(policy, destinationOf(address)), mayReach(policy, destinationOf(address), PUBLIC, OWN)]).toEqual([
    allowed,
    allowed,
  ]);
});

test('this machine is reached only by an entry that names it, whatever a name leads to and however open the policy', () => {
  const local = fc.oneof(
    fc.constantFrom('::1', '::', '::ffff:127.0.0.1', 'fe80::1', '0.0.0.0'),
    fc.tuple(fc.constantFrom('127.0', '127.9', '169.254'), fc.nat(255), fc.nat(255)).map((parts) => parts.join('.')),
  );
  const host = fc.constantFrom('example.com', 'x.cdn.test', 'localhost', '127.0.0.1', '127.0.0.2', '[::1]');
  fc.assert(
    fc.property(local, host, fc.constantFrom(80, 443, 3000, 7707), fc.boolean(), (address, host, port, open) => {
      const named = port === 3000 && ['localhost', '127.0.0.1', '[::1]'].includes(host);
      expect(mayReach({ ...policy, open }, { host, port }, address, OWN)).toBe(named);
    }),
  );
  expect([
    mayReach({ ...policy, open: true }, { host: 'any.test', port: 22 }, PUBLIC, OWN),
    forwardedPorts(policy),
  ]).toEqual([true, [3000, 7707]]);
});

test.for(['198.51.100.7', '::ffff:198.51.100.7', '::ffff:c633:6407', '2001:db8::7', '2001:DB8:0:0:0:0:0:7'])(
  'an open policy reaches %s, of an interface of this machine, only by an entry',
  (address) => {
    const open = { open: true, allow: ['mine.test:8080', 'mine.test:7707'], never: [7707] };
    const reaches = (host, port, own = OWN) => mayReach(open, { host, port }, address, own);
    expect([reaches('any.test', 8080), reaches('mine.test', 22), reaches('mine.test', 7707)]).not.toContain(true);
    expect(reaches('mine.test', 8080)).toBe(true);
    expect(reaches('any.test', 8080, ['198.51.100.8', '2001:db8::8'])).toBe(true);
  },
);
