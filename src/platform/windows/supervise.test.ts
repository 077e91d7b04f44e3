import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { NO_BUILD_STARTED } from '../log.ts';
import { SAYS, supervise } from './supervise.ts';

async function superviseThese(scripts) {
  const builds = mkdtempSync(join(tmpdir(), 'paddock-'));
  onTestFinished(() => rmSync(builds, { recursive: true }));
  const log = join(builds, 'log');
  for (const [link, script] of Object.entries(scripts)) {
    const folder = process.platform === 'win32' ? `1-${link}` : link;
    if (folder !== link) writeFileSync(join(builds, link), folder);
    mkdirSync(join(builds, folder));
    const prelude = `const SAYS = ${JSON.stringify(SAYS)}, log = ${JSON.stringify(log)}; console.error('${link}');`;
    writeFileSync(join(builds, folder, 'main.js'), prelude + script);
  }
  return { code: await supervise({ builds, log }), log: readFileSync(log, 'utf8').trim().split('\n') };
}

test('a build that cannot start gives way to the good one, which is started again until it is stopped', async () => {
  const good = `const again = require('fs').readFileSync(log, 'utf8').split('next').length > 2;
    process.stdout.write(SAYS.serving + (again ? SAYS.retire : '')); process.exitCode = 1`;
  expect(await superviseThese({ next: '', good })).toEqual({ code: 0, log: ['next', 'good', 'next', 'good'] });
});

test('when no build can start, it says so and gives up', async () => {
  expect(await superviseThese({ next: '' })).toEqual({ code: 1, log: ['next', NO_BUILD_STARTED] });
});
