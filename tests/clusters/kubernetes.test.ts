import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { createAgentTasks } from '../agents/tasks.ts';
import { agentTest } from '../rig/agents/index.ts';
import { browserNeeds } from '../rig/browser.ts';
import { git } from '../rig/git.ts';
import { testUnless } from '../rig/programs.ts';
import { createTaskInstance } from '../rig/tasks.ts';
import { sandboxSuite } from '../sandboxes/suite.ts';
import { cardIn, openBoard, summaryOn } from '../web/tasks/helpers.ts';
import { claudePrograms } from './claude.ts';
import { clusterNeeds, IMAGE, NAMESPACE, startCluster } from './cluster.ts';
import { remoteSuite } from './remote-suite.ts';

const test = testUnless(clusterNeeds);
let cluster = null;

beforeAll(async () => {
  if (clusterNeeds.length === 0) cluster = await startCluster({ programs: claudePrograms() });
});
afterAll(() => cluster?.stop());

const ACCEPTED = 'accept_unenforced_network = true';
const WAIT = 'echo waiting; sleep 1000';

const options = (more = ACCEPTED, image = IMAGE) => ({
  env: cluster.env,
  config: `[tasks.kubernetes]\nimage = "${image}"\ncpu_request = 0.05\n${more}`,
});
const start = (...args) => createTaskInstance('kubernetes', options(...args));

const list = async (kind, label = 'paddock.instance') =>
  (await cluster.call('GET', `${NAMESPACE}/${kind}?labelSelector=${label}`)).items.filter(
    ({ metadata }) => !metadata.deletionTimestamp,
  );
const podOf = async ({ id }) => (await list('pods', `paddock.task=${id},paddock.role=agent`))[0];
const leftovers = async () => (await list('pods')).map(({ metadata }) => metadata.name);

async function evict(task) {
  const { name } = (await podOf(task)).metadata;
  await cluster.call('POST', `${NAMESPACE}/pods/${name}/eviction`, {
    apiVersion: 'policy/v1',
    kind: 'Eviction',
    metadata: { name },
  });
}

function configure(instance, from, to) {
  const file = join(instance.data, 'config.toml');
  writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
  return instance.ok('server', 'restart');
}

sandboxSuite(test, 'kubernetes', {
  options,
  leftovers,
  limited: { memory: true, pids: false },
  cannot: {
    'a sandbox has no interface but loopback': 'a pod has an address, which a network policy closes',
    "a task's files are on this machine": 'they are in a volume',
  },
});
remoteSuite(test, 'kubernetes', { options, line: () => cluster.line, available: clusterNeeds.length === 0 });

test('tasks share one watch, their pods have limits and no token, and a claim goes with its task', async () => {
  const instance = start();
  const script = `ls /var/run/secrets 2>&1; ${WAIT}`;
  const tasks = await Promise.all([1, 2].map(async () => instance.prints(await instance.task(script), 'waiting')));
  const metrics = await text(await cluster.open('GET', '/metrics'));
  expect(metrics).toMatch(/^apiserver_longrunning_requests\{.*"pods",scope="namespace".*verb="WATCH".* 1$/m);
  expect(await instance.read({ id: tasks[0].pane })).toContain('No such file');
  expect((await podOf(tasks[0])).spec.containers[0].resources).toEqual({
    requests: { cpu: '50m', memory: '4Gi' },
    limits: { cpu: '2', memory: '4Gi' },
  });
  await instance.ok('task', 'rm', tasks[0].id, '--force', '--yes');
  const claims = () =>
    Promise.all(tasks.map(async ({ id }) => (await list('persistentvolumeclaims', `paddock.task=${id}`)).length));
  expect([await claims(), await podOf(tasks[0])]).toEqual([[1, 1], undefined]);
  await instance.ok('trash', 'empty', '--yes');
  await expect.poll(claims).toEqual([0, 1]);
});

test('a network that is not closed refuses a task, and names the setting that accepts it', async () => {
  const instance = start('');
  const task = await instance.task('echo "proxy: $HTTP_PROXY."');
  expect((await instance.reaches(task, 'failed')).error).toContain('tasks.kubernetes.accept_unenforced_network = true');
  await configure(instance, '[tasks]', '[tasks]\nnetwork = "open"');
  await instance.ok('task', 'retry', task.id);
  expect(await instance.reaches(task, 'review')).toMatchObject({ message: 'proxy: .', enforced: { network: false } });
  expect((await instance.run('task', 'open', task.id, '--inspect')).stderr).toContain('accept_unenforced_network');
});

test('where closed pods are cut off, as a network plugin would, the probe finds that out', async () => {
  await cluster.onNode(
    `nft 'add table bridge plugin; add chain bridge plugin closed { type filter hook forward priority 0; }'`,
  );
  const events = await cluster.open(
    'GET',
    `${NAMESPACE}/pods?watch=1&resourceVersion=0&labelSelector=paddock.network=closed`,
  );
  onTestFinished(async () => {
    events.destroy();
    await cluster.onNode('nft delete table bridge plugin');
  });
  events.on('data', (event) => {
    for (const [, address] of `${event}`.matchAll(/"podIP":"([\d.]+)"/g))
      void cluster.onNode(`nft add rule bridge plugin closed ip saddr ${address} drop`);
  });
  const instance = start('');
  expect((await instance.reaches(await instance.task('true'), 'review')).enforced).toMatchObject({ network: true });
});

test('a pending pod shows why, and its task can be cancelled', async () => {
  const instance = createTaskInstance('kubernetes', { ...options(), settings: 'memory_mb = 1000000' });
  const task = await instance.task('true');
  await expect
    .poll(() => instance.ok('task', 'show', task.id), { timeout: 60_000 })
    .toMatch(/Waiting +Its pod is pending.*Insufficient memory/);
  await instance.ok('task', 'cancel', task.id);
  expect([await instance.now(task), await leftovers()]).toMatchObject([
    { error: 'It was cancelled.', waiting: null },
    [],
  ]);
});

test('a wrong token and an image that cannot be pulled each fail the task with the cause, and it can be retried', async () => {
  const instance = start(ACCEPTED, 'localhost:1/absent:1');
  const task = await instance.json('task', 'new', 'A task', '--', 'true', { env: cluster.wrongToken });
  expect((await instance.reaches(task, 'failed')).error).toContain('401: Unauthorized');
  await instance.ok('task', 'retry', task.id);
  expect((await instance.reaches(task, 'failed')).error).toMatch(
    /^Image pull failed for localhost:1\/absent:1\. ErrImagePull/,
  );
  await configure(instance, 'localhost:1/absent:1', IMAGE);
  await instance.ok('task', 'retry', task.id);
  await instance.reaches(task, 'review');
});

test('an eviction fails the task with the cause, its commits are saved, and a retry finds its files', async () => {
  const instance = start();
  const script = `[ -e draft ] && exec cat draft; echo kept > draft; git commit -q --allow-empty -m Before; ${WAIT}`;
  const task = await instance.prints(await instance.task(script), 'waiting');
  await evict(task);
  expect((await instance.reaches(task, 'failed')).error).toMatch(/^Its pod was evicted\. EvictionByEvictionAPI/);
  expect(git(instance.project, 'log', '-1', '--format=%s', task.branch)).toBe('Before\n');
  await instance.ok('task', 'retry', task.id);
  expect((await instance.reaches(task, 'review')).message).toBe('kept');
});

test("a pod with this instance's label that no sandbox accounts for is removed", async () => {
  const instance = start();
  const task = await instance.prints(await instance.task(WAIT), 'waiting');
  const { metadata, spec } = await podOf(task);
  const name = metadata.name.replace(task.pane, '0123456789');
  await cluster.call('POST', `${NAMESPACE}/pods`, { metadata: { name, labels: metadata.labels }, spec });
  await instance.ok('server', 'restart');
  await instance.reaches(await instance.task('true'), 'review');
  await expect.poll(leftovers).toEqual([metadata.name]);
});

(clusterNeeds.length > 0 ? test : agentTest('claude'))("an agent's key comes from the named Secret", async () => {
  const { instance, queue, inReview, becomes, skipApprovals } = await createAgentTasks(
    'kubernetes',
    options(`${ACCEPTED}\nsecret = "keys"`),
  );
  await skipApprovals();
  const task = await queue('claude', `@@run tr '\\0' '\\n' < /proc/$PPID/environ | grep OAUTH_TOKEN= > key`);
  await becomes(task, { status: 'failed', error: expect.stringContaining('secret "keys" not found') });
  const stringData = { CLAUDE_CODE_OAUTH_TOKEN: 'sk-from-the-secret' };
  await cluster.call('POST', `${NAMESPACE}/secrets`, { metadata: { name: 'keys' }, stringData });
  await instance.ok('task', 'retry', task.id);
  const { uncommitted } = await inReview(task, 'the tool call is over');
  expect(JSON.stringify(await podOf(task))).not.toMatch(/sk-(made-up|from-the-secret)/);
  expect(git(instance.project, 'show', `${uncommitted.ref}:key`)).toBe('CLAUDE_CODE_OAUTH_TOKEN=sk-from-the-secret\n');
});

testUnless([...clusterNeeds, ...browserNeeds])('the board shows why each task waits or has failed', async () => {
  const instance = createTaskInstance('kubernetes', { ...options(), settings: 'limit = 4\nmemory_mb = 128' });
  const { api } = await instance.client();
  const queue = (title, line) => instance.json('task', 'new', title, '--', 'sh', '-c', line);
  const [greedy, evicted] = [
    await queue('Greedy', 'dd if=/dev/zero of=/dev/null bs=300M count=1'),
    await queue('Drained', WAIT),
  ];
  await instance.prints(evicted, 'waiting');
  await evict(evicted);
  for (const task of [greedy, evicted]) await instance.reaches(task, 'failed');
  await api.settings.set({ key: ['tasks', 'kubernetes', 'image'], value: 'localhost:1/absent:1' });
  await instance.reaches(await queue('Imageless', 'true'), 'failed');
  await api.settings.set({ key: ['tasks', 'kubernetes', 'node_selector', 'pool'], value: 'none' });
  await queue('Placeless', 'true');

  const page = await openBoard(instance);
  const causes = [
    ['Needs you', 'Greedy', 'Out of memory: it reached its limit of 128 MB'],
    ['Needs you', 'Drained', 'Its pod was evicted'],
    ['Needs you', 'Imageless', 'Image pull failed'],
    ['Working', 'Placeless', "didn't match Pod's node affinity/selector"],
  ];
  for (const [status, title, cause] of causes)
    await expect.poll(() => cardIn(page, status, title).textContent()).toContain(cause);
  await cardIn(page, 'Working', 'Placeless').click();
  await expect.poll(() => summaryOn(page).textContent()).toMatch(/Waiting.*Unschedulable/);
});
