// Partial clones, submodules and LFS, for tasks in a sandbox and on the host.

import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { commit, contentOf, git, initRepository } from '../rig/git.ts';
import { testWith } from '../rig/programs.ts';
import { createTaskInstance } from '../rig/tasks.ts';

const test = testWith('bwrap');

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
    git(root, 'clone', '-q', '--filter=blob:none', `file://${remote}`, project);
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
    const { root, project } = instance;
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

    const edit = 'cat vendor/part/deep >> code; git commit -qam Inside';
    const task = await inReview(instance, `(cd vendor/part; ${edit}); git commit -qam Outside`);
    expect(task).toMatchObject({ commits: 1, uncommitted: null });
    await instance.ok('task', 'merge', task.id, '--check', 'grep deep vendor/part/code', '--rm');
    await instance.ok('trash', 'empty', '--yes');
    git(project, 'submodule', 'update', '-q', '--no-fetch');
    expect(contentOf(project, 'vendor/part/code')).toBe('one\ndeep\n');
  });

  testWith('bwrap', 'git-lfs')('a task can read files in LFS, and they stay there', async () => {
    const instance = start();
    const { project, env } = instance;
    const track = 'git lfs install; git lfs track "*.bin"; echo large > "a [1] é.bin"; git add .; git commit -m Large';
    execFileSync('sh', ['-ec', track], { cwd: project, env, stdio: 'pipe' });
    const task = await inReview(instance, 'cat *.bin > a.txt; touch *.bin; git commit -qam Edit');
    await instance.ok('task', 'merge', task.id, '--check', 'grep large *.bin');
    expect([contentOf(project, 'a.txt'), git(project, 'diff', '--name-only', 'main^', 'main')]).toEqual([
      'large\n',
      'a.txt\n',
    ]);
  });
});
