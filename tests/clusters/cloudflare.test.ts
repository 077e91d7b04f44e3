import { execFileSync } from 'node:child_process';
import { copyFileSync, cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { git } from '../rig/git.ts';
import { testUnless } from '../rig/programs.ts';
import { createTaskInstance } from '../rig/tasks.ts';
import { sandboxSuite } from '../sandboxes/suite.ts';
import { claudePrograms } from './claude.ts';
import { CLOUDFLARE } from './programs.ts';
import { remoteSuite } from './remote-suite.ts';
import { shippedWorker, startWorker, TOOLS_NODE, workerNeeds } from './worker.ts';

const test = testUnless(workerNeeds);
let worker = null;

beforeAll(async () => {
  if (workerNeeds.length === 0) worker = await startWorker({ programs: claudePrograms() });
});
afterAll(() => worker?.stop());

const WAIT = 'echo waiting; sleep 1000';

const options = (secretFile = worker.secretFile) => ({
  config: `[tasks.cloudflare]\nurl = "${worker.url}"\nsecret_file = "${secretFile}"`,
});

/** The containers that run, without the proxy beside each. */
const containers = () =>
  worker
    .docker('ps', '--format={{.Names}}')
    .split('\n')
    .filter((name) => name && !name.endsWith('-proxy'));

const asksForInternet = (container) =>
  JSON.parse(worker.docker('logs', `${container}-proxy`).trim().split('\n').at(-1)).internet.enabled;

sandboxSuite(test, 'cloudflare', {
  options,
  leftovers: containers,
  limited: { memory: false, pids: false },
  cannot: {
    'a sandbox has no interface but loopback': 'Cloudflare closes the network outside the container',
    "a task's files are on this machine": 'they are in a container, or in its snapshot',
    'inspecting shows the files as they change': 'it has a copy',
    'inspecting cannot write': 'it can write its copy, which is thrown away',
  },
});
remoteSuite(test, 'cloudflare', { options, line: () => worker.line, available: workerNeeds.length === 0 });

test("inspecting has a throwaway copy with no internet, and a take-over has the real files and the project's network", async () => {
  const instance = createTaskInstance('cloudflare', { ...options(), settings: 'network = "open"' });
  const task = await instance.prints(await instance.task(`echo real > note; ${WAIT}`), 'waiting');
  const [own] = containers();
  const copy = await instance.json('task', 'open', task.id, '--inspect');
  expect(await instance.ask(copy, 'cat note; echo spoiled > note; cat note')).toBe('real\nspoiled');
  expect([own, containers().find((name) => name !== own)].map(asksForInternet)).toEqual([true, false]);
  await instance.ok('stop', copy.id, '--yes');
  expect(containers()).toEqual([own]);
  const shell = await instance.json('task', 'open', task.id, '--take-over');
  expect(await instance.ask(shell, 'cat note; ps | grep -c "[s]leep 1000"')).toBe('real\n0');
  expect(containers().map(asksForInternet)).toEqual([true]);
});

test('a container that dies fails its task with the cause, and a retry has the files of the last checkpoint', async () => {
  const instance = createTaskInstance('cloudflare', options());
  const script = `[ -e draft ] && exec cat draft; echo kept > draft; git commit -q --allow-empty -m Before; ${WAIT}`;
  const task = await instance.prints(await instance.task(script), 'waiting');
  const [own] = containers();
  expect(asksForInternet(own)).toBe(false);
  // A copy is made from a checkpoint.
  await instance.ok('stop', (await instance.json('task', 'open', task.id, '--inspect')).id, '--yes');
  worker.docker('kill', own);
  expect((await instance.reaches(task, 'failed')).error).toMatch(/Its container stopped.*last checkpoint/s);
  expect(git(instance.project, 'log', '-1', '--format=%s', task.branch)).toBe('Before\n');
  await instance.ok('task', 'retry', task.id);
  expect((await instance.reaches(task, 'review')).message).toBe('kept');
});

test('a wrong secret fails the task with the cause, and a retry with the right one works', async () => {
  const instance = createTaskInstance('cloudflare', options('secret'));
  writeFileSync(join(instance.data, 'secret'), 'wrong');
  const task = await instance.task('true');
  expect((await instance.reaches(task, 'failed')).error).toContain('refused the secret');
  copyFileSync(worker.secretFile, join(instance.data, 'secret'));
  await instance.ok('task', 'retry', task.id);
  await instance.reaches(task, 'review');
});

test('wrangler accepts the folder that is shipped', () => {
  const folder = mkdtempSync(join(tmpdir(), 'paddock-wrangler-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(shippedWorker(), folder, { recursive: true });
  const wrangler = join(CLOUDFLARE.folder, 'node_modules/wrangler/bin/wrangler.js');
  const env = { HOME: folder, PATH: '/usr/bin:/bin', WRANGLER_SEND_METRICS: 'false' };
  const words = [wrangler, 'deploy', '--dry-run', '--containers-rollout=none'];
  expect(execFileSync(TOOLS_NODE, words, { cwd: folder, env, encoding: 'utf8' })).toMatch(
    /env\.WORKSPACES \(Workspace\)/,
  );
});
