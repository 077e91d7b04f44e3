// However isolated work was started, it is one kind of task, with one set of names.

import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit, contentOf, createRepository, git, initRepository, write } from './rig/git.ts';
import { claudeLog } from './rig/logs.ts';
import { testWith } from './rig/programs.ts';
import { reboot } from './rig/reboot.ts';
import { startStandIn } from './rig/stand-in.ts';

const commits = (file) => ['--', 'sh', '-c', `echo ${file} >${file}; git add .; git commit -qm ${file}`];

/** The stand-in keeps its files where it runs. */
const createProject = (options) => createRepository({ 'a.txt': 'a\n', '.gitignore': '*.say\n*.heard\n' }, options);

testWith('bwrap')('work from every way in shares one list, review, merge and removal', async () => {
  const instance = createProject();
  const { project, home, json, ok } = instance;
  await json('new', '--worktree', 'attended', ...commits('one'));
  await json(
    'task',
    'new',
    'On the host',
    '--sandbox',
    'host',
    '--',
    'sh',
    '-c',
    'echo "$HOME" >two; git add .; git commit -qm two',
  );
  await json('task', 'new', 'In a sandbox', '--sandbox', 'bwrap', '--branch', 'boxed', ...commits('three'));
  await json('group', 'start', '--', 'sleep', '600');
  await json('group', 'start-worker', '--worktree', 'worker', ...commits('four'));
  const names = ['attended', 'On the host', 'boxed', 'worker'];
  await ok('task', 'wait', ...names, '--timeout', '60');
  const tasks = await json('task', 'ls');
  expect(tasks.map(({ status, commits, attended, checkout }) => [status, commits, attended, checkout])).toEqual([
    ['review', 1, true, 'worktree'],
    ['review', 1, false, 'worktree'],
    ['review', 1, false, 'clone'],
    ['review', 1, true, 'worktree'],
  ]);
  expect(contentOf(tasks[1].files, 'two')).toBe(`${home}\n`);
  const listed = await ok('worktree', 'ls');
  for (const { branch } of tasks) expect(listed).toContain(branch);
  expect(listed).not.toContain(tasks[2].files);

  for (const [index, file] of ['one', 'two', 'three', 'four'].entries()) {
    const name = names[index];
    expect(await ok('review', 'diff', '-c', name)).toBe(await ok('review', 'diff', '--task', name));
    await ok('review', 'comment', `${file}:1`, 'A remark', '-c', name);
    expect(await json('review', 'comments', '--task', name)).toMatchObject([{ path: file }]);
  }
  expect((await instance.run('review', 'stage', '-c', 'boxed')).stderr).toContain('with a clone in a bwrap sandbox');

  await ok('worktree', 'merge', 'On the host', 'boxed');
  await ok('task', 'merge', 'attended');
  await ok('worktree', 'merge', 'worker', '--squash');
  expect(git(project, 'ls-files')).toBe('.gitignore\na.txt\nfour\none\nthree\ntwo\n');
  expect((await json('task', 'ls')).map(({ status }) => status)).toEqual(Array(4).fill('done'));

  for (const { files } of tasks) write(files, { loose: 'loose\n' });
  await ok('worktree', 'rm', 'On the host', '--yes');
  await ok('task', 'rm', '--done', '--yes');
  expect([await json('task', 'ls'), await json('worktree', 'ls')]).toEqual([[], []]);
  await ok('task', 'restore', 'project/attended');
  await ok('worktree', 'restore', 'on the host', tasks[2].id, 'worker');
  const restored = await json('task', 'ls');
  expect(restored.map(({ id }) => id).sort()).toEqual(tasks.map(({ id }) => id).sort());
  for (const { files } of restored) expect(contentOf(files, 'loose')).toBe('loose\n');
});

test("an attended task follows its agent's turns, and its agent is neither stopped nor sent anything unasked", async () => {
  const instance = createProject({ config: '[tasks]\nlimit = 1\n' });
  const { json, ok } = instance;
  const agent = await startStandIn(instance, { options: ['--worktree', 'fix/login', '--prompt', 'Fix it'] });
  const now = () => json('task', 'show', 'fix/login');
  const becomes = (status) => json('task', 'wait', 'fix/login', '--status', status, '--timeout', '20');
  await agent.report('idle');
  expect(await now()).toMatchObject({ status: 'running', pane: agent.id, agent: 'claude', prompt: 'Fix it' });
  await agent.report('working');
  // It takes no place in the queue.
  await ok(
    'task',
    'wait',
    (await json('task', 'new', 'Queued', '--sandbox', 'host', '--', 'true')).id,
    '--timeout',
    '20',
  );

  await agent.report('blocked', { kind: 'permission', message: 'rm -r build' });
  expect(await ok('inbox')).toMatch(/fix\/login.*project/s);
  expect((await instance.run('prompt', agent.name, 'Go on')).stderr).toContain('Not sent to "fix/login": ');
  expect(await json('inbox')).toContainEqual(
    expect.objectContaining({ where: { workspace: 'project', branch: 'fix/login' } }),
  );
  expect(await ok('task', 'ls')).toMatch(/running +claude: blocked \(permission\)/);
  expect((await instance.run('task', 'rm', 'fix/login', '--yes')).stderr).toContain('`paddock task cancel` stops it');
  commit(agent.cwd, { 'b.txt': 'b\n' });
  await agent.report('done');
  expect(await becomes('review')).toMatchObject({ commits: 1, unsaved: false });

  commit(instance.project, { 'b.txt': 'other\n' });
  const fix = `paddock task fix ${agent.task.id}`;
  expect((await instance.run('task', 'merge', 'fix/login')).stderr).toContain(fix);
  expect(await ok('inbox')).toContain(`${fix}  (it conflicts with main)`);
  git(instance.project, 'reset', '-q', '--hard', 'HEAD~');
  await ok('task', 'merge', 'fix/login');
  await instance.kill();
  expect([(await now()).status, (await instance.pane(agent)).exitCode, agent.heard()]).toEqual(['done', null, '']);
  const replied = instance.run('task', 'reply', 'fix/login', 'One more thing');
  await expect.poll(agent.heard).toContain('One more thing');
  await agent.report('working');
  expect([(await replied).stdout, (await becomes('running')).pane]).toEqual(['Sent back to work.\n', agent.id]);
  await ok('stop', 'fix/login', '--yes');
  expect(await becomes('review,done')).toMatchObject({ error: null });
  await expect.poll(async () => (await now()).pane).toBeNull();
  expect((await instance.run('read', 'fix/login')).stderr).toContain('has no pane');
});

test('a name that could mean two agents sends nothing, and a shell in a checkout belongs to its task', async () => {
  const instance = createProject();
  const { json, ok, root } = instance;
  const shop = join(root, 'shop');
  mkdirSync(shop);
  initRepository(shop, { 'a.txt': 'a\n' });
  const here = await startStandIn(instance, { options: ['--worktree', 'fix'] });
  const shell = await json('new', '--cwd', here.cwd);
  expect(shell).toMatchObject({ label: shell.name, task: { branch: 'fix' }, workspace: here.workspace });
  expect((await (await instance.client()).api.workspaces.open({ path: here.cwd })).id).toBe(here.workspace);
  expect(await instance.pane(here)).toMatchObject({ label: 'fix' });
  await ok('send', 'FIX', 'first');

  const there = await startStandIn(instance, { options: ['--cwd', shop, '--worktree', 'fix'] });
  for (const command of [
    ['send', 'fix', 'lost'],
    ['task', 'show', 'fix'],
  ])
    expect((await instance.run(...command)).stderr).toMatch(/project\/fix.*shop\/fix/);
  await ok('send', 'shop/fix', 'second');
  const second = await startStandIn(instance, { options: ['--worktree', 'fix'] });
  expect((await instance.run('send', 'project/fix', 'lost')).stderr).toMatch(
    new RegExp(`${here.name}.*${second.name}`),
  );
  await ok('stop', here.id, '--yes');
  await ok('send', 'project/fix', 'third');
  await expect
    .poll(() => [here, there, second].map(({ heard }) => heard().replace(/\x1b\[20.~/g, '')))
    .toEqual(['first', 'second', 'third']);
  await expect.poll(async () => (await json('task', 'show', 'project/fix')).pane).toBe(second.id);
});

test("the user's own worktree becomes a task with its first agent, which follows what they do there with git", async () => {
  const instance = createProject();
  const { project, root, json } = instance;
  const own = join(root, 'own');
  git(project, 'worktree', 'add', '-q', '-b', 'mine', own);
  commit(own, { 'b.txt': 'b\n' });
  expect([await json('task', 'ls'), await json('worktree', 'ls')]).toMatchObject([[], [{ branch: 'mine' }]]);
  const agent = await startStandIn(instance, { options: ['--cwd', own] });
  expect(await json('task', 'ls')).toMatchObject([{ title: 'mine', files: own, project, commits: 1, base: 'main' }]);
  expect((await (await instance.client()).api.workspaces.list({})).map(({ path }) => path)).toEqual([project]);

  git(own, 'switch', '-q', '-c', 'renamed');
  expect(await json('task', 'ls')).toMatchObject([{ title: 'renamed', branch: 'renamed' }]);
  expect(await instance.pane(agent)).toMatchObject({ label: 'renamed' });
  git(project, 'merge', '-q', '--ff-only', 'renamed');
  expect(await json('task', 'ls')).toMatchObject([{ status: 'done' }]);

  await instance.ok('stop', agent.id, '--yes');
  rmSync(own, { recursive: true });
  expect(await json('task', 'ls')).toMatchObject([
    { status: 'failed', error: expect.stringContaining('folder is gone') },
  ]);
  git(project, 'worktree', 'prune');
  expect(await json('task', 'ls')).toEqual([]);
});

test('a queued host task can be taken over, removed before it has a worktree, and run after its restore', async () => {
  const instance = createProject({ config: '[tasks]\nlimit = 1\nsandbox = "host"\n' });
  const { json, ok } = instance;
  const first = await json('task', 'new', 'First', '--', 'sh', '-c', '[ -e mine ] || sleep 600');
  const second = await json('task', 'new', 'Second', ...commits('second'));
  await ok('task', 'rm', 'Second', '--yes');
  expect(existsSync(second.files)).toBe(false);

  const shell = await json('task', 'open', 'First', '--take-over');
  expect(shell).toMatchObject({ cwd: first.files, task: { id: first.id } });
  commit(first.files, { mine: 'mine\n' });
  expect(await ok('task', 'close', 'First')).toContain('Saved 1 commit');
  expect(await json('task', 'wait', 'First')).toMatchObject({ status: 'review', commits: 1 });

  await ok('task', 'restore', 'Second');
  await ok('task', 'retry', 'Second');
  expect(await json('task', 'wait', 'Second')).toMatchObject({ status: 'review', commits: 1, files: second.files });
});

test("a pane outside any task goes by its conversation's title, and a private one keeps its prompt off the disk", async () => {
  const instance = createProject();
  const agent = await startStandIn(instance);
  const log = claudeLog(join(instance.home, '.claude'), instance.project).user('Why?').title('Explain the build');
  agent.hook('UserPromptSubmit', { session_id: log.id, transcript_path: log.path });
  await agent.report('working');
  await expect.poll(async () => (await instance.pane(agent)).label).toBe('Explain the build');
  await instance.kill();
  expect(await instance.ok('ls')).toContain('Explain the build');
  expect(await instance.ok('explain', 'explain the build')).toMatch(/^Explain the build: working/);
  expect((await instance.run('sleep', agent.name)).stderr).toContain('"Explain the build" cannot sleep');
  const task = await instance.json('task', 'new', 'Slow', '--sandbox', 'host', '--', 'sleep', '600');
  await expect.poll(async () => (await instance.panes()).map(({ label }) => label)).toContain('Slow');
  await reboot(instance);
  expect(await instance.run('restore', '--dry-run')).toMatchObject({
    stdout: expect.stringMatching(/^Explain the build +claude/m),
    stderr: expect.stringContaining(`Cut short: "Slow". To carry on: \`paddock task retry ${task.id}\`.`),
  });
  expect((await instance.run('prompt', agent.id, 'Go on')).stderr).toContain('`paddock restore` brings it back');
  await instance.ok('rename', agent.id, 'fox');
  expect((await instance.pane(agent)).label).toBe('fox');

  const hidden = await startStandIn(instance, {
    options: ['--private', '--worktree', 'quiet', '--prompt', 'Top secret'],
  });
  await hidden.report('working');
  await hidden.report('done', { message: 'Top secret too' });
  expect(await instance.json('task', 'wait', 'quiet')).toMatchObject({ prompt: '', message: null });
});

test('a name that two tasks share is refused, whichever of them runs, in the trash too', async () => {
  const instance = createProject({ config: '[tasks]\nsandbox = "host"\n' });
  const { json, ok, root } = instance;
  const shop = join(root, 'shop');
  mkdirSync(shop);
  initRepository(shop, { 'a.txt': 'a\n' });
  const refused = async (...command) => expect((await instance.run(...command)).stderr).toMatch(/several/i);
  const ended = async (branch, cwd = instance.project) =>
    json('task', 'wait', (await json('task', 'new', branch, '--branch', branch, '--', 'true', { cwd })).id);
  const [lower, upper] = [await ended('api'), await ended('API')];
  const agent = await startStandIn(instance, { options: ['--cwd', shop, '--worktree', 'api'] });
  await refused('send', 'api', 'lost');
  expect([await json('task', 'show', 'project/api'), await json('task', 'show', 'project/API')]).toEqual([
    lower,
    upper,
  ]);
  const lookalike = await ended('project/api', shop);
  await refused('task', 'rm', 'project/api', '--yes');

  const deploy = await startStandIn(instance, { options: ['--worktree', 'deploy'] });
  await json('new', '--name', 'Deploy', '--cwd', shop);
  await refused('send', 'deploy', 'lost');
  expect([agent.heard(), deploy.heard()]).toEqual(['', '']);

  await ok('task', 'rm', lower.id, upper.id, agent.task.id, '--yes', '--force');
  await refused('task', 'restore', 'api');
  await ok('task', 'restore', 'project/api');
  expect((await json('task', 'ls', '--all')).map(({ id }) => id)).toEqual([lookalike.id, deploy.task.id, lower.id]);
});

test('whatever is done to a worktree with git, only the commit that was shown is merged, into the base that was named', async () => {
  const instance = createProject({ config: '[tasks]\nsandbox = "host"\n' });
  const { json, ok, project, root } = instance;
  const queue = async (name, ...flags) =>
    json('task', 'wait', (await json('task', 'new', name, '--branch', name, ...flags, ...commits(name))).id);
  const refused = async ({ id }, words) => expect((await instance.run('task', 'merge', id)).stderr).toContain(words);
  for (const branch of ['feature', 'release']) git(project, 'branch', branch);

  const orphan = await queue('orphan', '--base', 'feature');
  git(project, 'branch', '-m', 'feature', 'renamed');
  await ok('task', 'ls');
  git(project, 'worktree', 'remove', orphan.files);
  await refused(orphan, 'There is no branch "feature"');

  const reviewed = await queue('reviewed');
  await ok('review', 'diff', '--task', reviewed.id, '--stat');
  commit(reviewed.files, { unseen: '' }, 'Unseen');
  await ok('review', 'diff', '--task', reviewed.id, 'reviewed');
  await ok('task', 'ls');
  git(project, 'worktree', 'remove', reviewed.files);
  await refused(reviewed, '"Unseen"');

  const switched = await queue('switched', '--base', 'release');
  git(switched.files, 'switch', '-q', '--detach', 'main');
  expect(await json('task', 'show', switched.id)).toMatchObject({ commits: 1 });
  await refused(switched, 'lacks commits of switched');
  git(switched.files, 'switch', '-q', '-c', 'other');
  await ok('task', 'rm', switched.id, '--yes');
  await ok('task', 'restore', switched.id);
  await refused(switched, 'was chosen for switched');
  expect(git(project, 'log', '--format=%s', 'main', 'release')).toBe('Start\n');

  const moved = await queue('moved', '--base', 'release');
  git(project, 'worktree', 'move', moved.files, join(root, 'elsewhere'));
  expect(await json('task', 'show', moved.id)).toMatchObject({ files: join(root, 'elsewhere'), base: 'release' });
  rmSync(join(root, 'elsewhere'), { recursive: true });
  await ok('task', 'retry', moved.id);
  expect((await json('task', 'wait', moved.id)).error).toContain('nothing to commit');
  expect(await json('task', 'merge', moved.id)).toMatchObject({ outcome: 'landed', into: 'release' });
});

test('cancelling an attended task stops all its agents, and closing a take-over starts none that was at rest', async () => {
  const instance = createProject();
  const agents = [];
  for (const _ of [1, 2]) agents.push(await startStandIn(instance, { options: ['--worktree', 'two'] }));
  for (const agent of agents) await agent.report('working');
  await instance.ok('task', 'wait', 'two', '--status', 'running');
  await instance.ok('task', 'cancel', 'two');
  expect(await instance.panes()).toEqual([]);
  await instance.ok('task', 'open', 'two', '--take-over');
  expect([await instance.json('task', 'close', 'two'), await instance.panes()]).toMatchObject([
    { status: 'review' },
    [],
  ]);
});
