import { join } from 'node:path';
import { expect, test } from 'vitest';
import { initRepository } from '../rig/git.ts';
import { reportPlan } from '../rig/plan.ts';
import { testWith } from '../rig/programs.ts';
import { createProject, openTui, openWithMain, PREFIX, standIn, startWorker, WIDE } from './rig.ts';

function ask(pane, command) {
  pane.say('Bash command\r\n');
  pane.report('blocked', { kind: 'permission', message: `approve Bash: ${command}` });
}

/** The inbox, open on a worker's request that keys can answer. */
async function openOnRequest() {
  const { instance, tui, main } = await openWithMain();
  const worker = await startWorker(instance, 'helper');
  ask(worker, 'make clean');
  await expect.poll(instance.inbox).toMatchObject([{ answers: ['allow', 'deny'] }]);
  await tui.shows('1 needs you');
  tui.command('i');
  await tui.shows('n deny');
  return { instance, tui, main, worker };
}

test('a denial that is pressed twice is sent once, and does not answer the next request', async () => {
  const { instance, tui, main, worker } = await openOnRequest();
  tui.type('nn');
  await expect.poll(worker.heard).toBe('\x1b');
  expect(tui.text()).not.toContain('Error');
  worker.report('working');
  await tui.shows('Nobody needs you');
  ask(worker, 'make install');
  await tui.shows('↓ next');
  tui.type('ny\x1b[200~y\x1b[201~');
  await tui.shows('Not pasted');
  expect([worker.heard(), main.heard()]).toEqual(['\x1b', '']);

  worker.report('working');
  await tui.shows('Nobody needs you');
  const decision = reportPlan(instance, worker, '# Cart\n\n- Remove the **cart**');
  worker.report('blocked', { kind: 'permission', message: 'approve plan' });
  await tui.shows('1 needs you');
  tui.type('j');
  await tui.shows('• Remove the cart');
  await tui.shows('y approve  n keep planning');
  tui.type('rkeep it\r');
  expect(await decision).toEqual({ behavior: 'deny', message: 'keep it' });
  worker.report('working');
});

test("the user's own answer moves on to the next item", async () => {
  const { instance, tui, worker } = await openOnRequest();
  const second = await startWorker(instance, 'second');
  ask(second, 'make install');
  await tui.shows('Inbox, 1 of 2');
  tui.type('n');
  await expect.poll(worker.heard).toBe('\x1b');
  worker.report('working');
  await expect.poll(tui.text).toMatch(/since.*\n approve Bash: make install/);
  expect(tui.text()).not.toContain('no longer open');
  await tui.pressUntil('n', second.heard);
  expect([worker.heard(), second.heard()]).toEqual(['\x1b', '\x1b']);
  second.report('working');
});

test('a request is not allowed while the terminal has no room to show it', async () => {
  const { instance, tui, main, worker } = await openOnRequest();
  tui.resize({ cols: 30, rows: 8 });
  await tui.shows('Too small');
  tui.type(`y${PREFIX}c`);
  await expect.poll(() => instance.pane(main)).toMatchObject({ control: expect.anything() });

  await (await instance.client('a browser '.repeat(10))).api.panes.takeControl({ pane: main.id, take: true });
  tui.resize({ cols: 40, rows: 12 });
  await tui.shows('was taken');
  tui.command('i');
  await tui.shows('Esc close');
  tui.type('y');
  await tui.shows('No room to show it');
  tui.resize(WIDE);
  await tui.shows('y allow  n deny');
  await tui.shows('since');
  tui.type('n');
  await expect.poll(worker.heard).toBe('\x1b');
});

test('a snoozed request leaves the list, says so, and is not answered', async () => {
  const { instance, tui, worker } = await openOnRequest();
  tui.type('s');
  await expect.poll(tui.text).toMatch(/helper is snoozed until \d\d:\d\d/);
  await tui.shows('1 snoozed');
  tui.type('yq');
  await tui.lacks('is snoozed');
  const [{ snoozedUntil }] = await (await instance.client()).api.inbox.list({});
  expect(Date.parse(snoozedUntil) - Date.now()).toBeGreaterThan(10 * 60_000);
  expect(worker.heard()).toBe('');
});

test('a reply outlives the item that it was begun for', async () => {
  const { instance, tui, worker } = await openOnRequest();
  tui.type('rnot yet');
  await tui.shows('Deny, because: not yet');
  ask(worker, 'make install');
  await tui.shows('Not sent: not yet');
  tui.type(', sorry\r');
  await tui.shows('Not sent: that is no longer open');
  worker.report('working');
  worker.report('done', { message: 'All green' });
  await expect.poll(tui.text).toMatch(/done +All green/);
  tui.type('jr');
  await tui.shows('Prompt: not yet, sorry');
  expect(worker.heard()).toBe('');

  await (await instance.client()).api.panes.seen({ pane: worker.id });
  await tui.lacks('All green');
  tui.type('\r');
  await expect.poll(worker.heard).toContain('not yet, sorry');
});

test.for([
  ['OSC 777 in foot', { env: { TERM: 'foot' } }, '\x07\x1b]777;notify;Paddock;helper failed · project: 실패\x1b\\'],
  ['the bell alone', { config: '[notifications]\ndesktop = false' }, '\x07'],
])('a new item is announced once, by %s', async ([, options, announcement]) => {
  const { instance, tui } = await openWithMain(options);
  const worker = await startWorker(instance, 'helper');
  worker.report('working');
  worker.report('error', { message: '실패' });
  await tui.shows('1 needs you');
  await instance.kill();
  await startWorker(instance, 'later');
  await tui.shows('2 later');
  expect(tui.output().match(/\x07(\x1b\].*?\x1b\\)?/g)).toEqual([announcement]);
});

testWith('tmux')('a notification passes through a tmux that allows it', async () => {
  const instance = createProject();
  const tmux = ['tmux', '-u', '-S', join(instance.root, 'tmux'), '-f', '/dev/null'];
  const session = ['new', 'paddock --agent claude --yes', ';', 'set', 'destroy-unattached'];
  const tui = openTui(instance, [...session, ';', 'set', '-gq', 'allow-passthrough', 'on'], { command: tmux });
  await tui.shows('ready');
  const main = standIn(instance, (await instance.json('ls'))[0]);
  ask(main, 'ls');
  await expect.poll(tui.output).toContain(`\x1b]9;Paddock: ${main.name} needs permission · project: approve Bash: ls`);
  tui.command('d');
  await tui.exited;
});

test('a task that fails to start is in the inbox until it is seen, and again when a retry fails', async () => {
  const { instance, tui } = await openWithMain({ config: '[tasks]\nsandbox = "cloudflare"\n' });
  initRepository(instance.project);
  const { id } = await instance.json('task', 'new', 'A task', '--', 'true');
  await tui.shows('1 needs you');
  await instance.kill();
  const [item] = await instance.json('inbox');
  expect(item).toMatchObject({ kind: 'failed', pane: null, task: { id, title: 'A task' } });
  expect(await instance.ok('inbox')).toMatch(
    new RegExp(`A task  failed.*Deploy the Worker.*paddock task retry ${id}`, 's'),
  );
  await instance.ok('snooze', item.id);
  await tui.shows('snoozed');
  await instance.ok('snooze', item.id, '--for', '1s');

  await tui.shows('1 needs you');
  tui.command('a');
  await tui.shows('r retry');
  expect(tui.text()).toMatch(/A task +failed +Deploy the Worker/);
  tui.type('r');
  await expect.poll(instance.inbox).toMatchObject([{ id: expect.not.stringMatching(item.id) }]);
  // The screen may still show the moment between the two failures, in which nobody needed the user.
  await tui.pressUntil('jx', async () => (await instance.inbox()).length === 0);
  await tui.shows('Nobody needs you');
  expect([await instance.json('inbox'), await instance.json('task', 'ls')]).toMatchObject([[], [{ status: 'failed' }]]);
});
