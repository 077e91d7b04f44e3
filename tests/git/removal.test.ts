import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createCrashes } from '../rig/crash.ts';
import { commit, contentOf, createRepository, git, initRepository, stateOf, write } from '../rig/git.ts';
import { isAlive } from '../rig/instance.ts';

function fill(folder) {
  commit(folder, { done: 'done\n' }, 'Unmerged work');
  write(folder, { a: 'staged\n' });
  git(folder, 'add', 'a');
  write(folder, { a: 'edited\n', 'new\nline': 'untracked', '.env': 'SECRET=1' });
  return stateOf(folder);
}

function start(files = {}, options = {}) {
  const instance = createRepository({ a: 'a\n', '.gitignore': '.env\nnode_modules\ntarget/\n', ...files }, options);
  const entryFile = async () => join(instance.data, 'trash', (await instance.json('trash', 'ls'))[0].id, 'entry.json');
  const amend = async (fields, file) =>
    write('/', { [file]: JSON.stringify({ ...JSON.parse(contentOf(file)), ...fields }) });
  return { instance, project: instance.project, entryFile, amend };
}

test('an edit, an untracked file, an ignored .env and an unmerged commit are listed first, and restored', async () => {
  const { instance, project } = start({
    'paddock.toml': '[worktrees]\nrebuildable = ["target", "src"]\n',
    'src/code': 'c',
  });
  await instance.ok('trust', '--yes');
  const pane = await instance.script('sleep 100', '--worktree', 'topic');
  const topic = pane.cwd;
  write(topic, { 'src/fresh': 'not rebuildable, as the folder has tracked files' });
  const before = fill(topic);
  write(topic, { 'node_modules/x/index.js': 'x', 'deep/node_modules/y': 'y', 'target/out': Buffer.alloc(5e6) });

  const asked = await instance.run('worktree', 'rm', 'topic');
  expect(asked.code).toBe(1);
  for (const word of [
    '  a\n',
    'new line',
    'src/fresh',
    '.env',
    'Unmerged work',
    'deep/node_modules/',
    'target/',
    pane.name,
  ])
    expect(asked.stdout).toContain(word);
  expect([existsSync(topic), isAlive(pane.pid)]).toEqual([true, true]);

  await instance.ok('worktree', 'rm', 'topic', '--yes', '--delete-branch');
  expect([existsSync(topic), isAlive(pane.pid), git(project, 'branch'), await instance.json('worktree', 'ls')]).toEqual(
    [false, false, '* main\n', []],
  );
  const [entry] = await instance.json('trash', 'ls');
  expect(entry).toMatchObject({ branch: 'topic', leftOut: ['deep/node_modules/', 'node_modules/', 'target/'] });
  expect(entry.bytes > 0 && entry.bytes < 1e6).toBe(true);
  git(project, 'reflog', 'expire', '--expire=now', '--all');
  git(project, 'gc', '-q', '--prune=now');

  expect(await instance.json('worktree', 'restore', 'topic')).toMatchObject({
    path: topic,
    notice: expect.stringContaining('target/'),
  });
  expect([stateOf(topic), contentOf(topic, '.env'), await instance.json('trash', 'ls')]).toEqual([
    before,
    'SECRET=1',
    [],
  ]);
  git(project, 'fsck', '--strict');
});

test('comes back beside a newer checkout of its branch, on a branch of its own', async () => {
  const { instance } = start();
  const first = await instance.isolate('topic');
  const before = fill(first);
  await instance.ok('worktree', 'rm', 'topic', '--yes');
  const second = await instance.isolate('topic');
  commit(second, { newer: 'newer' });
  write(first, { squatter: 'mine' });
  const { path, branch } = await instance.json('worktree', 'restore', 'topic');
  expect([branch, stateOf(path)]).toEqual(['topic-restored', before.replace('head topic', 'head topic-restored')]);
  expect([git(second, 'status', '--short'), readdirSync(first)]).toEqual(['', ['squatter']]);
});

test('comes back when a newer branch is in the way of its name', async () => {
  const { instance } = start();
  await instance.isolate('fix/login');
  await instance.ok('worktree', 'rm', 'fix/login', '--delete-branch', '--yes');
  git(instance.project, 'branch', 'fix');
  const { path } = await instance.json('worktree', 'restore', 'fix/login');
  expect(git(path, 'status', '--short', '--branch')).toBe('## fix-login-restored\n');
});

test('a rebase in progress and work in a submodule come back too', async () => {
  const { instance, project } = start();
  const library = join(instance.root, 'library');
  mkdirSync(library);
  initRepository(library, { lib: '1\n' });
  git(project, 'submodule', 'add', '-q', library, 'sub');
  git(project, 'commit', '-qm', 'Add it');
  const topic = await instance.isolate('topic');
  git(topic, 'submodule', 'update', '--init', '-q');
  commit(topic, { a: 'topic\n' });
  commit(project, { a: 'main\n' });
  expect(() => git(topic, 'rebase', 'main')).toThrow();
  commit(join(topic, 'sub'), { lib: '2\n' }, 'Only in the submodule');
  const before = stateOf(topic);

  expect((await instance.run('worktree', 'merge', 'topic')).stderr).toContain('A rebase is in progress');
  expect(await instance.json('worktree', 'rm', 'topic', '--yes')).toMatchObject({
    operation: 'rebase',
    uncommitted: ['a', 'sub'],
  });
  git(project, 'gc', '-q', '--prune=now');
  const env = { HOME: instance.root };
  expect(await instance.ok('worktree', 'restore', 'topic', { env })).toMatch(/^~\/data\/worktrees\//);
  expect([stateOf(topic), git(join(topic, 'sub'), 'log', '-1', '--format=%s')]).toEqual([
    before,
    'Only in the submodule\n',
  ]);
  git(topic, 'rebase', '--abort');
  expect(contentOf(topic, 'a')).toBe('topic\n');
});

test('the main checkout, a locked one and one whose index is held stay; a deleted one is forgotten', async () => {
  const { instance, project } = start();
  const topic = await instance.isolate('topic');
  const refusal = async (name) => (await instance.run('worktree', 'rm', name, '--yes')).stderr;
  expect([await refusal('main'), await refusal('topci')]).toEqual([
    expect.stringContaining('main checkout cannot'),
    expect.stringContaining('topic'),
  ]);
  git(project, 'worktree', 'lock', topic);
  expect(await refusal('topic')).toContain('is locked');
  git(project, 'worktree', 'unlock', topic);
  write(project, { '.git/worktrees/topic/index.lock': '' });
  expect(await refusal('topic')).toContain('Another git holds');
  rmSync(join(project, '.git/worktrees/topic/index.lock'));
  rmSync(topic, { recursive: true });
  expect(await instance.json('worktree', 'ls')).toMatchObject([{ error: 'Its folder is gone.' }]);
  expect([await refusal('topic'), await instance.json('worktree', 'ls')]).toEqual(['', []]);
});

test('a checkout on another file system goes to the trash and comes back', async ({ skip }) => {
  skip(!existsSync('/dev/shm'), 'needs /dev/shm');
  const { instance, project } = start();
  const far = mkdtempSync('/dev/shm/paddock-test-');
  onTestFinished(() => rmSync(far, { recursive: true }));
  git(project, 'worktree', 'add', '-q', '-b', 'far', join(far, 'checkout'));
  const before = fill(join(far, 'checkout'));
  await instance.ok('worktree', 'rm', 'far', '--yes');
  expect(readdirSync(far)).toEqual([]);
  await instance.ok('worktree', 'restore', 'far');
  expect([stateOf(join(far, 'checkout')), readdirSync(far)]).toEqual([before, ['checkout']]);
});

test('a server that is killed at any step of a removal or a restore finishes it', async () => {
  const crashes = createCrashes();
  const { instance } = start({}, { env: crashes.env });
  const topic = await instance.isolate('topic');
  const before = fill(topic);
  // The end of its command has steps of its own.
  await instance.ok('task', 'wait', 'topic');
  for (const step of [1, 2, 3]) {
    const crashIn = (...args) =>
      crashes.during(instance, step, () => instance.run('worktree', ...args, 'topic', '--yes'));
    expect(await crashIn('rm')).toContain('remove checkout');
    expect([await instance.json('worktree', 'ls'), existsSync(topic)]).toEqual([[], false]);
    expect(await crashIn('restore')).toContain('restore checkout');
    expect([await instance.json('trash', 'ls'), stateOf(topic)]).toEqual([[], before]);
  }
});

test('the trash outlasts a clock that has jumped by a year, and is emptied on request', async () => {
  const { instance, project, entryFile, amend } = start();
  await instance.isolate('topic');
  await instance.ok('worktree', 'rm', 'topic', '--yes');
  await amend({ at: new Date(Date.now() - 365 * 86_400_000).toISOString() }, await entryFile());
  await instance.ok('server', 'restart');
  const [kept] = await instance.json('trash', 'ls');
  expect(Math.round((Date.parse(kept.expiresAt) - Date.now()) / 86_400_000)).toBe(13);
  expect(await instance.run('trash', 'empty')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/1 item, [\d.]+ KB, for good/),
  });
  await instance.ok('trash', 'empty', '--yes');
  expect([readdirSync(join(instance.data, 'trash')), git(project, 'for-each-ref', 'refs/paddock')]).toEqual([[], '']);
});
