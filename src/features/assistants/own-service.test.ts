import { spawn } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { processes } from '../../platform/processes.ts';
import { OwnService } from './own-service.ts';

test('a process that only has the recorded pid is left alone', async () => {
  const other = spawn('sleep', ['60'], { detached: true, stdio: 'ignore' });
  onTestFinished(() => void other.kill());
  const info = processes.one(other.pid);
  const stop = (record) => new OwnService({ get: () => record, putOrRetry() {} }, '').stop();

  await stop({ ...info, started: 'earlier' });
  await stop({ ...info, startedAt: info.startedAt - 3_600_000 });
  expect(processes.one(other.pid)).toBeDefined();
  await stop(info);
  expect(processes.one(other.pid)).toBeUndefined();
});
