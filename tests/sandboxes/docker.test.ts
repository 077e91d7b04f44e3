import { afterAll, beforeAll, expect } from 'vitest';
import { dockerNeeds, startDocker } from '../rig/docker.ts';
import { testUnless } from '../rig/programs.ts';
import { createTaskInstance } from '../rig/tasks.ts';
import { sandboxSuite } from './suite.ts';

const test = testUnless(dockerNeeds);
let daemon = null;

beforeAll(async () => {
  if (dockerNeeds.length > 0) return;
  daemon = await startDocker();
  daemon.makeImage('paddock-sandbox');
});
afterAll(() => daemon?.stop());

const containers = () =>
  daemon.docker('ps', '-a', '--filter=label=paddock.instance', '--format={{.Names}}').split('\n').filter(Boolean);
sandboxSuite(test, 'docker', { options: () => ({ env: daemon.env }), leftovers: containers });

test('a missing image fails the task with the command that builds it', async () => {
  const instance = createTaskInstance('docker', { env: daemon.env, settings: 'image = "absent:1"' });
  const { error } = await instance.reaches(await instance.task('true'), 'failed');
  expect(error).toMatch(/no image absent:1\. Build it with `docker build -t absent:1 - < \S+Dockerfile`/);
});
