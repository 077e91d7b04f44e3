import { expect, test } from 'vitest';
import { readFindings } from './agent-review.ts';

test('findings are read however an agent dresses them, and whatever names no changed file is a remark', () => {
  const reply = [
    'Two things:',
    '```',
    '- `src/a b.ts:12`: Off by one: see below',
    '2. **b/c.ts:3-5**: Leaks',
    'gone.ts:1: No',
    '```',
  ];
  expect(readFindings(reply.join('\r\n'), new Set(['src/a b.ts', 'c.ts']))).toEqual({
    findings: [
      { path: 'src/a b.ts', line: 12, text: 'Off by one: see below' },
      { path: 'c.ts', line: 3, text: 'Leaks' },
    ],
    remarks: ['Two things:', 'gone.ts:1: No'],
  });
  expect(readFindings('No findings.\n', new Set())).toEqual({ findings: [], remarks: [] });
});
