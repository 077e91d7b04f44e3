// Tasks, whatever their sandbox. tests/sandboxes has what depends on that.

import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { commit, contentOf, git, stateOf } from './rig/git.ts';
import { testWith } from './rig/programs.ts';
import { reboot } from './rig/reboot.ts';
import { createTaskInstance } from './rig/tasks.ts';
import { openTerminal } from './rig/terminal.ts';

const test = testWith('bwrap');
const start = (options) => createTaskInstance('bwrap', { settings: 'network = "none"', ...options });
const COMMIT = (name) => `echo ${name} > ${name}; git add ${name}; git commit -qm ${name}`;

test('a task goes to review with its commits and its loose changes, back with comments, and is merged', async () => {
  const instance = start();
  const { project } = instance;
  const before = stateOf(project);
  const script = `if [ -z "$PADDOCK_REPLY" ]; then ${COMMIT('one')}; echo loose > loose; echo "$PADDOCK_PROMPT"; else git add .; git commit -q --amend -m "$PADDOCK_REPLY"; fi`;
  const task = await instance.reaches(await instance.task(script, '--prompt', 'Do $(it)'), 'review');
  expect(task).toMatchObject({ commits: 1, message: 'Do $(it)', error: null, uncommitted: { files: ['loose'] } });
  expect([stateOf(project), await instance.json('review', 'changes', '--task', task.id)]).toMatchObject([
    before,
    [{ path: 'one', added: 1 }],
  ]);

  await instance.ok('review', 'comment', '--task', task.id, 'one:1', 'Commit the rest');
  await instance.ok('review', 'send', '--task', task.id);
  expect(await instance.reaches(task, 'review')).toMatchObject({ commits: 1, uncommitted: null });
  expect(git(project, 'log', '-1', '--format=%B', task.branch)).toContain('1. one:1\n> one\nCommit the rest');
  await instance.ok('task', 'merge', task.id);
  expect([await instance.json('task', 'ls'), contentOf(project, 'loose'), await instance.json('ls')]).toMatchObject([
    [{ status: 'done' }],
    'loose\n',
    [],
  ]);
  await instance.ok('task', 'rm', task.id, '--yes');
  expect([existsSync(task.files), git(project, 'branch', '--list', task.branch).trim()]).toEqual([false, task.branch]);
});

test('no change is said to be none, and a failure says why, keeps its commits and can be retried', async () => {
  const instance = start();
  await instance.reaches(await instance.task('true'), 'review');
  expect(await instance.ok('task', 'ls')).toContain('no change');
  const task = await instance.reaches(
    await instance.task(`[ -e one ] || { ${COMMIT('one')}; echo it broke; exit 3; }`),
    'failed',
  );
  expect(task).toMatchObject({ commits: 1, error: 'The command exited with code 3.\nit broke' });
  await instance.ok('task', 'retry', task.id);
  expect(await instance.reaches(task, 'review')).toMatchObject({ commits: 1, error: null });
});

test('a kind that is unavailable fails the task with the fix, and only `host` runs on the host, saying so', async () => {
  const instance = start({ env: { DOCKER_HOST: 'unix:///nowhere/docker.sock' } });
  const trespass = `touch ${instance.root}/ran`;
  writeFileSync(
    join(instance.bin, 'bwrap'),
    '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1\n',
    { mode: 0o755 },
  );
  expect((await instance.reaches(await instance.task(trespass), 'failed')).error).toMatch(
    /Permission denied\nIt needs unprivileged user namespaces/,
  );
  expect((await instance.reaches(await instance.task(trespass, '--sandbox', 'docker'), 'failed')).error).toMatch(
    /No container engine .* Start Docker/,
  );
  expect(existsSync(join(instance.root, 'ran'))).toBe(false);

  const { stdout, stderr } = await instance.run(
    'task',
    'new',
    'Open',
    '--sandbox',
    'host',
    '--json',
    '--',
    'sh',
    '-c',
    `${trespass}; ${COMMIT('one')}`,
  );
  expect(await instance.reaches(JSON.parse(stdout), 'review')).toMatchObject({ commits: 1 });
  expect(existsSync(join(instance.root, 'ran'))).toBe(true);
  for (const said of [stderr, await instance.ok('task', 'ls'), await instance.ok('task', 'show', 'open')])
    expect(said).toMatch(/no isolation/i);
});

test('tasks start in order up to the limit, and each once, however often the server is killed', async () => {
  const instance = start({ settings: 'network = "none"\nlimit = 2' });
  const client = await instance.client();
  let most = 0;
  client.subscribe(() => {
    most = Math.max(
      most,
      Object.values(client.getSnapshot().state.tasks).filter(({ status }) => status === 'running').length,
    );
  });
  const tasks = [];
  for (let count = 0; count < 6; count++)
    tasks.push(await instance.task('git commit -q --allow-empty -m Ran; sleep 0.5'));
  for (const pause of [0, 30, 60, 100, 200, 300]) await sleep(pause).then(() => instance.kill());
  for (const task of tasks) expect(await instance.reaches(task, 'review')).toMatchObject({ commits: 1 });
  expect([most, (await instance.json('ls')).length]).toEqual([2, 6]);
});

test('a kill of the server at any moment of opening or closing a take-over loses no commit', async () => {
  const instance = start();
  const task = await instance.prints(
    await instance.task('git commit -q --allow-empty -m Own; echo waiting; sleep 1000'),
    'waiting',
  );
  const { api } = await instance.client();
  async function killDuring(call, delay) {
    await expect.poll(() => api.server.status({}).then(Boolean, () => false)).toBe(true);
    const { pid } = await api.server.status({});
    const calling = call().catch(() => {});
    await sleep(delay);
    process.kill(pid, 'SIGKILL');
    await calling;
    await expect.poll(async () => (await api.server.status({}).catch(() => ({ pid }))).pid).not.toBe(pid);
  }
  for (const delay of [0, 15, 40, 80, 150]) {
    await killDuring(() => api.tasks.open({ task: task.id, mode: 'take-over' }), delay);
    await instance.run('task', 'open', task.id, '--take-over');
    const { takenOverIn: id } = await instance.now(task);
    await instance.ask({ id }, COMMIT(`by-hand-${delay}`));
    await killDuring(() => api.panes.stop({ pane: id }), delay);
    await instance.run('task', 'close', task.id);
    await instance.prints(task, 'waiting');
    expect(git(instance.project, 'log', '--format=%s', task.branch)).toContain(`by-hand-${delay}\n`);
    expect((await instance.json('ls')).map(({ sandbox }) => sandbox.role)).toEqual(['agent']);
  }
});

test('a task stays held while it cannot be saved, and through a reboot', async () => {
  const instance = start();
  const { project } = instance;
  const task = await instance.reaches(await instance.task('true'), 'review');
  const shell = await instance.json('task', 'open', task.id, '--take-over');
  await instance.ask(shell, COMMIT('mine'));
  await reboot(instance);
  expect([await instance.now(task), await instance.json('restore', '--dry-run')]).toMatchObject([
    { status: 'held' },
    [],
  ]);
  git(project, 'checkout', '-q', task.branch);
  expect(await instance.run('stop', shell.id, '--yes')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/is checked out in[\s\S]*stays held/),
  });
  commit(project, { theirs: '' });
  git(project, 'checkout', '-q', 'main');
  expect((await instance.run('task', 'close', task.id)).stderr).toContain('has commits that the task lacks');

  await instance.ask(
    await instance.json('task', 'open', task.id, '--take-over'),
    `git merge -q --no-edit origin/${task.branch}`,
  );
  expect(await instance.json('task', 'close', task.id)).toMatchObject({ status: 'review', error: null });
  expect(git(project, 'ls-tree', '--name-only', task.branch)).toBe('a.txt\nmine\ntheirs\n');
});

test('a conflict is handed back with the base as it now is', async () => {
  const instance = start();
  const { project } = instance;
  const script =
    'if [ -z "$PADDOCK_REPLY" ]; then echo task > a.txt; git commit -qam Task; else git rebase -q -X theirs origin/main; git commit -q --allow-empty -m More; fi';
  const task = await instance.reaches(await instance.task(script), 'review');
  commit(project, { 'a.txt': 'main\n' });
  expect(await instance.run('task', 'merge', task.id, '--hand-over')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('conflicts with main in a.txt'),
  });
  await instance.reaches(task, 'review');
  await instance.ok('task', 'merge', task.id, '--squash');
  expect(contentOf(project, 'a.txt')).toBe('task\n');
  expect(git(project, 'log', '-1', '--format=%B').trim()).toBe(`${task.title}\n\n* Task\n* More`);
});

test('in a terminal, leaving the shell of a take-over says what closing does, and asks', async () => {
  const instance = start();
  const task = await instance.reaches(await instance.task('true'), 'review');
  const terminal = openTerminal(instance, ['task', 'open', task.id, '--take-over']);
  await expect.poll(terminal.text).toMatch(/[#$]/);
  terminal.type(`${COMMIT('mine')}; exit\r`);
  await expect.poll(terminal.text).toMatch(/still held\. Closing saves[\s\S]*Close now/);
  terminal.type('y\r');
  expect([await terminal.exited, await instance.now(task)]).toMatchObject([0, { status: 'review', commits: 1 }]);
});

test('a link leads to the web workspace, and opens no terminal by itself', async () => {
  const instance = start();
  const task = await instance.reaches(await instance.task('true'), 'review');
  expect(
    (await instance.json('open', `paddock://terminal/project/${task.id}?mode=take-over`, '--no-open')).url,
  ).toMatch(new RegExp(`&terminal=${task.id}$`));
  expect([await instance.now(task), (await instance.json('ls')).length]).toEqual([task, 1]);
  expect((await instance.run('open', `paddock://terminal/other/${task.id}`)).stderr).toContain('has no task');
  expect((await instance.run('open', 'https://example.com')).code).toBe(2);
});

test("a command's failure reaches the inbox, and its stashes outlast its removal", async () => {
  const instance = start();
  const stash = (name) => `echo ${name} >${name}; git add .; git stash -q`;
  const task = await instance.reaches(await instance.task(`${stash('one')}; ${stash('two')}; exit 3`), 'failed');
  await instance.kill();
  expect(await instance.json('inbox')).toMatchObject([
    { kind: 'failed', pane: task.pane, text: expect.stringContaining('code 3') },
  ]);
  expect(await instance.ok('inbox')).toContain(`→ paddock task retry ${task.id}`);
  await instance.ok('task', 'rm', task.id, '--yes');
  const refs = git(instance.project, 'for-each-ref', '--format=%(refname)', `refs/paddock/tasks/${task.id}/stash`);
  const files = refs
    .trim()
    .split('\n')
    .map((ref) => git(instance.project, 'diff', '--name-only', `${ref}^`, ref));
  expect([files.sort(), await instance.json('inbox')]).toEqual([['one\n', 'two\n'], []]);
});
