// Partial clones, submodules and LFS, for tasks in a sandbox and on the host.

import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { commit, contentOf, createRepository, git, initRepository, write } from '../rig/git.ts';
import { testWith } from '../rig/programs.ts';
import { createTaskInstance } from '../rig/tasks.ts';

const test = testWith('bwrap');

/** `vendor/part`, with another inside it. Their remotes are gone. */
function addSubmodules({ root, project }) {
  const [library, inner] = [join(root, 'library'), join(root, 'inner')];
  for (const folder of [library, inner]) mkdirSync(folder);
  initRepository(inner, { deep: 'deep\n' });
  initRepository(library, { code: 'one\n' });
  for (const [parent, child] of [
    [library, inner],
    [project, library],
  ]) {
    git(parent, 'submodule', 'add', '-q', child, 'vendor/part');
    git(parent, 'commit', '-qm', 'Add a part');
  }
  git(project, 'submodule', 'update', '-q', '--init', '--recursive');
  for (const folder of [library, inner]) rmSync(folder, { recursive: true });
}

const EDIT_BOTH = `(cd vendor/part; cat vendor/part/deep >> code
  (cd vendor/part; echo deeper > deep; git commit -qam Innermost); git commit -qam Inside); git commit -qam Outside`;

function submoduleFiles(project) {
  git(project, 'submodule', 'update', '-q', '--no-fetch', '--recursive');
  return ['code', 'vendor/part/deep'].map((path) => contentOf(project, 'vendor/part', path));
}

describe.each(['bwrap', 'host'])('in %s', (sandbox) => {
  const start = () => createTaskInstance(sandbox, { settings: 'network = "none"' });
  const inReview = async (instance, line) => instance.reaches(await instance.task(`set -e; ${line}`), 'review');

  test('a task works in a partial clone, and follows its base', async () => {
    const instance = start();
    const { root, project } = instance;
    const remote = join(root, 'remote');
    for (const text of ['two', 'three']) commit(project, { 'a.txt': `${text}\n`, 'folder/b.txt': `${text}\n` });
    git(root, 'clone', '-q', project, remote);
    git(remote, 'config', 'uploadpack.allowFilter', 'true');
    rmSync(project, { recursive: true });
    git(root, 'clone', '-q', `--filter=${sandbox === 'host' ? 'blob:none' : 'tree:0'}`, `file://${remote}`, project);
    const missing = () => git(project, 'rev-list', '--objects', '--missing=print', 'origin/main').match(/^\?/gm).length;
    const before = missing();

    const task = await inReview(
      instance,
      'git log --oneline | grep Start; cat folder/b.txt >> a.txt; git commit -qam Edit',
    );
    commit(project, { 'folder/b.txt': 'four\n' });
    const base = sandbox === 'host' ? 'main' : 'origin/main';
    const shell = await instance.json('task', 'open', task.id, '--take-over');
    expect(await instance.ask(shell, `git merge -q --no-edit ${base}; cat folder/b.txt`)).toBe('four');
    await instance.ok('task', 'close', task.id);
    await instance.ok('task', 'merge', task.id, '--check', 'grep four folder/b.txt');
    expect([contentOf(project, 'a.txt'), missing()]).toEqual(['three\nthree\n', before]);
  });

  test("a task has the user's submodules, and a commit that it makes in one outlives it", async () => {
    const instance = start();
    const { project } = instance;
    addSubmodules(instance);
    mkdirSync(join(project, 'stray'));
    initRepository(join(project, 'stray'));
    git(project, 'add', 'stray');
    git(project, 'commit', '-qm', 'Add a repository by mistake');

    const task = await inReview(instance, EDIT_BOTH);
    expect(task).toMatchObject({ commits: 1, uncommitted: null });
    await instance.ok('task', 'merge', task.id, '--check', 'grep deeper vendor/part/vendor/part/deep', '--rm');
    await instance.ok('trash', 'empty', '--yes');
    git(project, 'rm', '-q', '--cached', 'stray');
    expect(submoduleFiles(project)).toEqual(['one\ndeep\n', 'deeper\n']);
  });

  testWith('bwrap', 'git-lfs')('a task can read files in LFS, and they stay there', async () => {
    const instance = start();
    const { project, env } = instance;
    write(project, { 'art [1]/.gitattributes': '/raw/*.psd filter=lfs\r\n', 'art [1]/raw/a.psd': 'art\n' });
    const track = 'git lfs install; git lfs track "*.bin"; echo large > "a [1] é.bin"; git add .; git commit -m Large';
    execFileSync('sh', ['-ec', track], { cwd: project, env, stdio: 'pipe' });
    const edit = 'cat *.bin art*/raw/* > a.txt; touch *.bin; (cd art*/raw; git mv a.psd b.psd); git commit -qam Edit';
    const task = await inReview(instance, edit);
    await instance.ok('task', 'merge', task.id, '--check', 'grep large *.bin');
    expect([contentOf(project, 'a.txt'), git(project, 'diff', '--name-status', 'main^', 'main')]).toEqual([
      'large\nart\n',
      'M\ta.txt\nR100\tart [1]/raw/a.psd\tart [1]/raw/b.psd\n',
    ]);
  });
});

test('a sandbox can follow a submodule that its base has moved', async () => {
  const instance = createTaskInstance('bwrap', { settings: 'network = "none"' });
  const { project } = instance;
  addSubmodules(instance);
  const task = await instance.reaches(await instance.task('true'), 'review');
  commit(join(project, 'vendor/part'), { code: 'two\n' });
  git(project, 'commit', '-qam', 'Move the part');
  const shell = await instance.json('task', 'open', task.id, '--take-over');
  const follow = 'git merge -q origin/main; git submodule -q update 2>/dev/null; git status -s; cat vendor/part/code';
  expect(await instance.ask(shell, follow)).toBe('two');
});

test("a removed checkout's branch keeps the commits that it names in submodules", async () => {
  const instance = createRepository();
  const { project, env } = instance;
  addSubmodules(instance);
  execFileSync('sh', ['-ec', EDIT_BOTH], { cwd: await instance.isolate('unmerged'), env });
  await instance.ok('worktree', 'rm', 'unmerged', '--yes');
  await instance.ok('trash', 'empty', '--yes');
  git(project, 'checkout', '-q', 'unmerged');
  expect(submoduleFiles(project)).toEqual(['one\ndeep\n', 'deeper\n']);
});
