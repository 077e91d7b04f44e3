// What needs no cluster. The rest is in tests/clusters.

import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { expect, onTestFinished, test } from 'vitest';
import worker from '../../src/sandboxes/cloudflare/worker/main.ts';
import { write } from '../rig/git.ts';
import { createTaskInstance } from '../rig/tasks.ts';

async function listen(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { server, address: `127.0.0.1:${server.address().port}` };
}

async function retried(instance, task) {
  await instance.ok('task', 'retry', task.id);
  return (await instance.reaches(task, 'failed')).error;
}

test('with no cluster a task fails with the cause, leaves nothing behind, and can be retried', async () => {
  const instance = createTaskInstance('kubernetes');
  const task = await instance.task('true');
  expect((await instance.reaches(task, 'failed')).error).toContain(`no kubeconfig at ${instance.home}/.kube/config`);
  const { server, address } = await listen();
  server.close();
  const kubeconfig = {
    'current-context': 'gone',
    contexts: [{ name: 'gone', context: { cluster: 'gone' } }],
    clusters: [{ name: 'gone', cluster: { server: `https://${address}` } }],
  };
  write(instance.home, { '.kube/config': JSON.stringify(kubeconfig) });
  expect(await retried(instance, task)).toContain(`No cluster answers at https://${address} (connect ECONNREFUSED`);
  expect(readdirSync(join(instance.state, 'boxes'))).toEqual([]);
  await instance.ok('task', 'rm', task.id, '--yes');
});

test("with a wrong secret a task fails with the cause, and a retry with the right one gets past the Worker's check", async () => {
  const PADDOCK_SECRET = 'right'.repeat(8);
  const WORKSPACES = { getByName: () => ({ fetch: () => new Response('No containers here.', { status: 500 }) }) };
  const { address } = await listen(
    getRequestListener((request) => worker.fetch(request, { PADDOCK_SECRET, WORKSPACES })),
  );
  const instance = createTaskInstance('cloudflare', { config: `[tasks.cloudflare]\nurl = "http://${address}"` });
  write(instance.data, { 'cloudflare-secret': 'wrong' });
  const task = await instance.task('true');
  expect((await instance.reaches(task, 'failed')).error).toContain(
    `refused the secret. Make ${instance.data}/cloudflare-secret`,
  );
  write(instance.data, { 'cloudflare-secret': `${PADDOCK_SECRET}\n` });
  expect(await retried(instance, task)).toContain('answered 500: No containers here.');
});
