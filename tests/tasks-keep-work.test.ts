// However a task is merged or removed, all of its work lands or is kept, and nothing else lands.

import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { createCrashes } from './rig/crash.ts';
import { commit, contentOf, git, write } from './rig/git.ts';
import { testWith } from './rig/programs.ts';
import { createTaskInstance } from './rig/tasks.ts';

const test = testWith('bwrap');
const start = (options) => createTaskInstance('bwrap', { settings: 'network = "none"', ...options });
const COMMIT = (name) => `echo ${name} > ${name}; git add ${name}; git commit -qm ${name}`;
const inReview = async (instance, line, ...flags) => instance.reaches(await instance.task(line, ...flags), 'review');
const filesOn = ({ project }, branch) => git(project, 'ls-tree', '--name-only', branch).trim().split('\n');

test('a commit that a task gains in review, during its check or once done is saved and named', async () => {
  const instance = start();
  const task = await inReview(instance, COMMIT('one'));
  const merge = (...flags) => instance.run('task', 'merge', task.id, ...flags);
  commit(task.files, { two: '' }, 'In review');
  git(instance.project, 'checkout', '-q', task.branch);
  expect(await merge()).toMatchObject({ code: 1, stderr: expect.stringContaining('is checked out in') });
  expect(await instance.now(task)).toMatchObject({ status: 'failed', unsaved: true });
  expect((await instance.run('task', 'rm', task.id, '--yes')).stderr).toContain('It was not removed');
  git(instance.project, 'checkout', '-q', 'main');
  expect(await merge()).toMatchObject({ code: 1, stderr: expect.stringContaining('"In review"') });
  expect(await instance.now(task)).toMatchObject({ status: 'review', commits: 2, unsaved: false, error: null });

  const merging = merge('--check', 'echo checking; until [ -e ~/go ]; do sleep 0.05; done');
  await expect.poll(async () => (await instance.panes()).at(-1).sandbox.role).toBe('check');
  expect((await instance.now(task)).actions).toEqual([]);
  commit(task.files, { three: '' }, 'During the check');
  write(join(task.files, '../home'), { go: '' });
  expect([(await merging).stderr, filesOn(instance, 'main')]).toEqual([
    expect.stringContaining('"During the check"'),
    ['a.txt'],
  ]);
  await instance.ok(
    'task',
    'merge',
    task.id,
    '--squash',
    '--check',
    'git log -1 && git diff --stat origin/main | grep three',
  );
  expect(await instance.now(task)).toMatchObject({ status: 'done', commits: 3, merged: { into: 'main' } });

  commit(task.files, { four: '' }, 'Once done');
  expect((await instance.run('task', 'rm', task.id, '--yes')).stderr).toMatch(/not merged: \w+ "Once done"\./);
  expect(filesOn(instance, task.branch)).toContain('four');
});

test("in a bare repository, a task's renamed branches are followed, and commits on other branches are named", async () => {
  const instance = start();
  const [bare, main] = [join(instance.root, 'bare.git'), join(instance.root, 'main')];
  git(instance.root, 'clone', '-q', '--bare', instance.project, bare);
  git(bare, 'worktree', 'add', '-q', main, 'main');
  const line = `git checkout -qb side; ${COMMIT('aside')}; git checkout -q -; ${COMMIT('old')}`;
  const task = await instance.reaches(
    await instance.json('task', 'new', 'A task', '--', 'sh', '-c', line, { cwd: main }),
    'review',
  );
  git(task.files, 'branch', '-m', 'side', 'side/one');
  git(task.files, 'branch', '-m', 'better');
  git(task.files, 'reset', '-q', '--hard', 'HEAD^');
  commit(task.files, { new: '' }, 'New');
  expect((await instance.run('task', 'merge', task.id)).stderr).toContain('"New"');
  const named = /outside its branch, .*: \w+ "aside"\./;
  expect((await instance.run('task', 'merge', task.id)).stderr).toMatch(named);
  expect((await instance.run('task', 'rm', task.id, '--yes')).stderr).toMatch(named);
  expect([filesOn({ project: main }, 'main'), git(bare, 'for-each-ref', '--contains', task.head)]).toEqual([
    ['a.txt', 'new'],
    expect.stringContaining('/rewritten/'),
  ]);
});

test('a removed task comes back whole, with repositories inside it, and without what can be built again', async () => {
  const instance = start({ files: { '.gitignore': 'node_modules\n.env\n' } });
  const { project } = instance;
  git(project, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},sub`);
  git(project, 'commit', '-qm', 'A submodule');
  const kept = ['inner/file', 'sub/file', '.env', '../home/notes'];
  const script = `git init -q inner; mkdir node_modules; for file in ${kept.join(' ')} node_modules/x; do echo work >> $file; done`;
  const task = await inReview(instance, script.replace('../home', '~'));
  expect(task.uncommitted.files.sort()).toEqual(['inner', 'sub']);
  const entry = await instance.json('task', 'rm', task.id, '--yes');
  expect([entry, existsSync(task.files), await instance.json('task', 'ls')]).toMatchObject([
    { kind: 'task', leftOut: ['node_modules/'], notice: expect.stringContaining('inner') },
    false,
    [],
  ]);
  const inTrash = { cwd: join(instance.data, 'trash', entry.id, 'task/files') };
  expect((await instance.run('review', 'changes', inTrash)).stderr).toContain("among a task's files");

  await instance.ok('task', 'restore', task.title);
  expect([kept.map((file) => contentOf(task.files, file)), existsSync(join(task.files, 'node_modules'))]).toEqual([
    kept.map(() => 'work\n'),
    false,
  ]);
  await instance.ok('task', 'retry', task.id);
  await instance.reaches(task, 'review');
  expect([contentOf(task.files, 'inner/file'), await instance.json('trash', 'ls')]).toEqual(['work\nwork\n', []]);
});

testWith('bwrap', 'git-lfs')("the user's LFS and line ends change no file that a task did not", async () => {
  const instance = start({ files: { 'a.txt': 'a\n', 'b.txt': 'b\n' } });
  const { project, env } = instance;
  const asUser = (line) => execFileSync('sh', ['-ec', line], { cwd: project, env, stdio: 'pipe' });
  asUser('git lfs install; git lfs track "*.bin"; echo large > large.bin; git add .; git commit -m Large');
  asUser('git config --global core.autocrlf true');
  for (const sandbox of ['bwrap', 'host']) {
    const task = await inReview(
      instance,
      `touch *; echo ${sandbox} >> a.txt; git commit -qam Edit`,
      '--sandbox',
      sandbox,
    );
    await instance.ok('task', 'merge', task.id);
    expect([git(project, 'diff', '--numstat', 'main^', 'main'), task.uncommitted]).toEqual(['1\t0\ta.txt\n', null]);
  }
});

test('a task is done while git has it merged, whoever merged it and wherever the server died', async () => {
  const crashes = createCrashes();
  const instance = start({ env: crashes.env });
  const { project } = instance;
  const task = await inReview(instance, `${COMMIT('one')}; ${COMMIT('two')}`);
  commit(project, { other: '' });
  const undo = async () => {
    git(project, 'reset', '-q', '--hard', 'HEAD^');
    expect(await instance.json('task', 'ls')).toMatchObject([{ status: 'review', commits: 2, merged: null }]);
  };
  git(project, 'merge', '-q', '--squash', task.branch);
  git(project, 'commit', '-qm', 'By the forge');
  expect(await instance.now(task)).toMatchObject({ status: 'done', merged: { into: 'main' } });
  await undo();
  for (const point of ['merge: branch moved', 'task: merged']) {
    expect(await crashes.during(instance, point, () => instance.run('task', 'merge', task.id, '--squash'))).toBe(point);
    expect(await instance.now(task)).toMatchObject({ status: 'done', actions: ['remove'] });
    await undo();
  }

  git(project, 'tag', 'v1');
  const onTag = await inReview(instance, COMMIT('three'), '--base', 'v1');
  expect((await instance.run('task', 'merge', onTag.id)).stderr).toContain('v1 is a tag');
  git(project, 'branch', 'staging');
  await instance.ok('task', 'merge', onTag.id, '--into', 'staging');
  expect([await instance.now(onTag), filesOn(instance, 'main')]).toMatchObject([
    { status: 'done', merged: { into: 'staging' } },
    ['a.txt', 'other'],
  ]);
});
