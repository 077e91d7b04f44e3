import { execFileSync } from 'node:child_process';
import { afterAll, beforeAll, expect } from 'vitest';
import { dockerNeeds, startDocker } from '../rig/docker.ts';
import { testUnless } from '../rig/programs.ts';
import { createTaskInstance, startSite } from '../rig/tasks.ts';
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

test('on an engine that shares no sockets, the proxy is reached through a bridge', async () => {
  const site = await startSite('site');
  const env = { ...daemon.env, PADDOCK_DOCKER_VM: '1' };
  const instance = createTaskInstance('docker', { env, settings: `allow = ["localhost:${site.port}"]` });
  const script = `ls /.paddock-bridge; for way in -s -p; do curl -s --noproxy '' $way localhost:${site.port}; done; sleep 1000`;
  const { pane } = await instance.prints(await instance.task(script), 'site 2');
  expect(await instance.read({ id: pane })).toMatch(/proxy\s+site 1\s+site 2/);
});

test("the engine is that of Docker's chosen context", async () => {
  const instance = createTaskInstance('docker');
  const docker = (...args) => execFileSync('docker', args, { env: instance.env, stdio: 'pipe' });
  docker('context', 'create', 'colima', '--docker', `host=${daemon.env.DOCKER_HOST}`);
  docker('context', 'create', 'far', '--docker', 'host=tcp://127.0.0.1:1');
  docker('context', 'use', 'far');
  expect((await instance.reaches(await instance.task('true'), 'failed')).error).toContain('context "far" is tcp://');
  docker('context', 'use', 'colima');
  await instance.reaches(await instance.task('true'), 'review');
});
