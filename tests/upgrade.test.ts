// A real server of an earlier release is replaced by this one, while its panes and its tasks run.

import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { commit, contentOf, createRepository, git, write } from './rig/git.ts';
import { isAlive } from './rig/instance.ts';
import { testUnless } from './rig/programs.ts';
import { buildRelease, hasRelease } from './rig/release.ts';

const test = testUnless(hasRelease('0.1.0') ? [] : ["the repository's history"]);

test('a restart from a running 0.1.0 keeps every pane, task, checkout and uncommitted file', async () => {
  const instance = createRepository({ 'a.txt': 'a\n' }, { config: '[tasks]\nlimit = 1\n' });
  const { project, env, root } = instance;
  const script = join(buildRelease('0.1.0'), 'dist', 'paddock.js');
  const old = async (...args) =>
    (await promisify(execFile)(process.execPath, [script, ...args], { cwd: project, env })).stdout;
  const oldJson = async (command, ...args) => JSON.parse(await old(...command.split(' '), '--json', ...args));
  const queue = (title, line) => oldJson('task new', title, '--sandbox', 'host', '--', 'sh', '-c', line);

  await oldJson('group start', '--name', 'boss', '--', 'sleep', '600');
  await oldJson('group start-worker', '--memory-mb', '300', '--', 'sleep', '600');
  const inWorktree = await oldJson('new', '--worktree', 'kept', '--', 'cat');
  commit(inWorktree.cwd, { 'kept.txt': 'kept\n' });
  write(inWorktree.cwd, { 'a.txt': 'edited\n' });
  await old('review', 'comment', 'kept.txt:1', 'a comment', '--checkout', 'kept');
  await old('mute', inWorktree.id);
  await oldJson('new', '--worktree', 'trashed', '--', 'true');
  await old('worktree', 'rm', 'trashed', '--yes');
  const finished = await queue('Finished', 'echo f >f.txt; git add .; git commit -qm F; echo loose >loose.txt');
  await old('task', 'wait', finished.id);
  const gate = join(root, 'gate');
  const running = await queue(
    'Running',
    `echo begun; until [ -e ${gate} ]; do sleep 0.1; done; echo r >r.txt; git add .; git commit -qm R`,
  );
  const queued = await queue('Queued', 'echo q >q.txt; git add .; git commit -qm Q');
  const { pane } = await oldJson('task wait', running.id, '--status', 'running');
  await expect.poll(() => old('read', pane).catch(String)).toContain('begun');
  const before = await oldJson('ls');

  await instance.ok('server', 'restart');
  const after = await instance.json('ls');
  const lasting = ({ id, name, pid, exitCode, workspace, muted }) => ({ id, name, pid, exitCode, workspace, muted });
  expect(after.map(lasting)).toEqual(before.map(lasting));
  expect(after.filter(({ exitCode }) => exitCode === null).map(({ pid }) => isAlive(pid))).toEqual([
    true,
    true,
    true,
    true,
  ]);
  expect((await instance.json('group', 'inspect')).members.map(({ reservedMb }) => reservedMb)).toEqual([4096, 300]);
  expect(await instance.json('task', 'ls')).toMatchObject([
    { title: 'Finished', status: 'review', checkout: 'clone', uncommitted: { files: ['loose.txt'] } },
    { title: 'Running', status: 'running' },
    { title: 'Queued', status: 'queued' },
    { title: 'kept', attended: true, files: inWorktree.cwd, commits: 1, uncommitted: { files: ['a.txt'] } },
  ]);
  expect((await instance.pane(inWorktree)).task).toMatchObject({ branch: 'kept' });
  expect(await instance.json('review', 'comments', '--task', 'kept')).toMatchObject([{ text: 'a comment' }]);
  await instance.ok('send', inWorktree.id, 'still here', '--enter');
  await instance.waitForText(inWorktree, 'still here\nstill here');

  write(root, { gate: '' });
  await instance.ok('task', 'wait', running.id, queued.id, '--timeout', '60');
  await instance.ok('task', 'merge', 'Finished', 'Running', 'Queued', 'kept');
  expect(git(project, 'ls-files').split('\n')).toEqual(['a.txt', 'f.txt', 'kept.txt', 'q.txt', 'r.txt', '']);
  await instance.ok('task', 'rm', 'Finished', 'kept', '--yes');
  expect([existsSync(finished.files), existsSync(inWorktree.cwd)]).toEqual([false, false]);
  await instance.ok('task', 'restore', 'Finished', 'kept');
  expect([contentOf(finished.files, 'loose.txt'), contentOf(inWorktree.cwd, 'a.txt')]).toEqual(['loose\n', 'edited\n']);
  await instance.ok('worktree', 'restore', 'trashed');
  expect(await instance.json('task', 'show', 'trashed')).toMatchObject({ attended: true, checkout: 'worktree' });
});
