import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { instancePaths } from '../../platform/paths.ts';
import { grok } from '../grok/adapter.ts';
import { readLog } from '../signals/log-tail.ts';
import { ownLog } from './own-log.ts';
import { headOf, jsonIn, namesIn } from './peek.ts';

test("nothing in a task's home makes a read wait, or leads it outside", () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'paddock-')));
  vi.stubEnv('PADDOCK_HOME', root);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(root, { recursive: true });
  });
  const [home, outside] = [join(instancePaths().tasks, 'a', 'home'), join(root, 'outside')];
  for (const folder of [home, outside]) {
    mkdirSync(join(folder, 'sessions'), { recursive: true });
    writeFileSync(join(folder, 'sessions', 'log.jsonl'), '{}\n');
  }
  symlinkSync(outside, join(home, '.grok'));
  symlinkSync(join(outside, 'sessions', 'log.jsonl'), join(home, 'link'));
  symlinkSync(outside, join(root, 'users-link'));
  execFileSync('mkfifo', [join(home, 'pipe')]);

  const reads = (path) => [jsonIn(path), headOf(path), readLog({ path, offset: 0 }).records];
  for (const folder of [home, join(root, 'users-link')])
    expect(reads(join(folder, 'sessions', 'log.jsonl'))).toEqual([{}, '{}\n', [{}]]);
  for (const name of ['pipe', 'link', '.grok/sessions/log.jsonl'])
    expect(reads(join(home, name))).toEqual([undefined, '', []]);
  expect(['sessions', 'pipe', '.grok'].map((name) => namesIn(join(home, name)))).toEqual([['log.jsonl'], [], []]);
  expect(ownLog(grok, { cwd: home, env: { HOME: home } }, join(home, '.grok/sessions/log.jsonl'))).toBeNull();
});
