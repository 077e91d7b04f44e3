import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

function check(files) {
  const root = mkdtempSync(join(tmpdir(), 'paddock-layers-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, source] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), source);
  }
  const script = join(import.meta.dirname, 'check-layers.ts');
  const { status, stderr } = spawnSync(process.execPath, ['--import', 'tsx', script, root], { encoding: 'utf8' });
  return { status, faults: stderr.split('\n').filter(Boolean) };
}

test('imports that point down pass, and so do the exceptions', () => {
  expect(
    check({
      'apps/web/App.tsx': `import '../../client/a.ts'; import '../../../package.json'; export const app = <p />;`,
      'features/hosts/a.ts': `import '../../client/a.ts'; import '../tasks/a.ts';`,
      'features/tasks/a.ts': `import '../../platform/processes.ts'; // Not /proc.`,
      'platform/a.ts': `export const path = '/proc/self';`,
      'protocol/a.test.ts': `import '../server/a.ts';`,
    }),
  ).toEqual({ status: 0, faults: [] });
});

test('every form of import counts, as do an unknown folder, /proc and a cycle', () => {
  expect(
    check({
      'apps/a.ts': `import type { A } from '../server/a.ts';`,
      'client/a.ts': `await import('../panes/a.ts');`,
      'features/inbox/a.ts': `import '../review/a.ts';`,
      'features/review/a.ts': `import '../tasks/a.ts'; import '../../client/a.ts';`,
      'features/tasks/a.ts': `import '../inbox/a.ts';`,
      'git/a.ts': `export * from '../panes/a.ts';`,
      'misc/a.ts': '',
      'panes/a.ts': `export { a } from '../agents/a.ts'; const path = \`/proc/\${1}\`;`,
      'protocol/a.ts': `type A = import('../platform/a.ts').A;`,
    }),
  ).toEqual({
    status: 1,
    faults: [
      'src/apps/a.ts imports server/a.ts, but apps/ may not import server/.',
      'src/client/a.ts imports panes/a.ts, but client/ may not import panes/.',
      'src/features/review/a.ts imports client/a.ts, but features/ may not import client/.',
      'src/git/a.ts imports panes/a.ts, but git/ may not import panes/.',
      'src/misc is not in the table of layers.',
      'src/panes/a.ts imports agents/a.ts, but panes/ may not import agents/.',
      'src/panes/a.ts names /proc, which belongs in platform/.',
      'src/protocol/a.ts imports platform/a.ts, but protocol/ may not import platform/.',
      'Features form a cycle: tasks -> inbox -> review -> tasks',
      '  src/features/tasks/a.ts imports features/inbox/a.ts',
      '  src/features/inbox/a.ts imports features/review/a.ts',
      '  src/features/review/a.ts imports features/tasks/a.ts',
    ],
  });
});
