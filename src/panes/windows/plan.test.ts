import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { NOTICE_SEQUENCE, prepareEnding, readEnding } from '../ending.ts';
import { carryOut, PLAN_VARIABLE, planned } from './plan.ts';

const find = (name) => ({ claude: 'C:\\claude.cmd', pwsh: 'C:\\pwsh.exe' })[name] ?? null;

test('after an agent its ending is told, its input is dropped, and only then does the shell start', async () => {
  const cwd = mkdtempSync(join(tmpdir(), 'paddock-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const endingFile = join(cwd, 'ending');
  prepareEnding(endingFile);
  const program = { command: ['claude'], fallback: ['pwsh'], cwd, env: { NODE_OPTIONS: '--mine' } };
  const env = planned({ program, enriched: { command: ['claude', '-x'], env: { A: '1' } }, endingFile }, find);
  expect(env.NODE_OPTIONS).toBeUndefined();

  const [steps, codes] = [[], [3, 0]];
  const code = await carryOut(JSON.parse(env[PLAN_VARIABLE]), {
    run: async (job) => steps.push(job) && codes.shift(),
    print: (text) => steps.push({ noticed: text.endsWith(NOTICE_SEQUENCE), ...readEnding(endingFile) }),
    clear: async () => steps.push('cleared'),
  });
  expect(steps).toEqual([
    {
      program: expect.stringMatching(/cmd\.exe$/),
      line: '/d /s /c ""C:\\claude.cmd" -x"',
      env: { NODE_OPTIONS: '--mine', A: '1' },
    },
    { noticed: true, ended: 'agent', code: 3, killedForMemory: false },
    'cleared',
    { program: 'C:\\pwsh.exe', line: '', env: { NODE_OPTIONS: '--mine' } },
  ]);
  expect([code, readEnding(endingFile)]).toMatchObject([0, { ended: 'exit', code: 0 }]);
});

test('a command that cannot be resolved is refused before anything starts', () => {
  expect(() => planned({ program: { command: ['nope'], env: {} } }, find)).toThrow('"nope" was not found');
});
