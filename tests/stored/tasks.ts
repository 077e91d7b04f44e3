// What is stored since 0.2.0: tasks at each stage of their life, in a project of their own, and a spare checkout.

import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { contentOf, git, initRepository } from '../rig/git.ts';

const SETTINGS = '[worktrees]\nsetup = "touch installed"\ncheck = "test ! -e bad"\nspares = 1\n';

function shopOf(instance) {
  const cwd = join(instance.root, 'shop');
  return {
    cwd,
    ok: (...args) => instance.ok(...args, { cwd }),
    json: (...args) => instance.json(...args, { cwd }),
    spare: () => /^worktree (.*)\nHEAD \w+\ndetached$/m.exec(git(cwd, 'worktree', 'list', '--porcelain'))?.[1],
  };
}

export async function storeTasks(instance) {
  const { cwd, ok, spare } = shopOf(instance);
  mkdirSync(cwd);
  initRepository(cwd, { 'paddock.toml': SETTINGS, '.gitignore': 'installed\n' });
  await ok('trust', '--yes');
  const queue = (name, ...flags) => {
    const work = `echo ${name} > ${name}; git add .; git commit -qm ${name}`;
    return ok('task', 'new', name, '--sandbox', 'host', '--attempts', '0', ...flags, '--', 'sh', '-c', work);
  };
  for (const name of ['merged', 'trashed', 'passed', 'bad']) {
    await queue(name);
    await ok('task', 'wait', name, '--status', 'review,failed');
  }
  await queue('waiting', '--after', 'passed');
  await ok('task', 'merge', 'merged', '--yes');
  await ok('task', 'rm', 'trashed', '--yes');
  const isReady = async (path) =>
    path &&
    git(path, 'rev-parse', 'HEAD') === git(cwd, 'rev-parse', 'main') &&
    existsSync(join(path, 'installed')) &&
    !(await instance.panes()).some((pane) => pane.cwd === path);
  await expect.poll(() => isReady(spare())).toBe(true);
}

/** After all that was in the trash has been restored. */
export async function openTasks(instance) {
  const { cwd, ok, json, spare } = shopOf(instance);
  const tasks = Object.fromEntries((await json('task', 'ls')).map((task) => [task.title, task]));
  expect(tasks).toMatchObject({
    merged: { status: 'done', merged: { into: 'main', commit: git(cwd, 'rev-parse', 'main').trim() } },
    trashed: { status: 'review' },
    passed: { status: 'review', check: { state: 'passed' }, diff: { files: 1, added: 1, removed: 0 } },
    bad: { status: 'failed', check: { state: 'failed' } },
    waiting: { status: 'queued', after: [tasks.passed.id] },
  });
  expect(contentOf(tasks.trashed.files, 'trashed')).toBe('trashed\n');
  expect(await instance.inbox()).toContainEqual(
    expect.objectContaining({ task: expect.objectContaining({ id: tasks.bad.id }) }),
  );
  expect(spare()).toBeDefined();
  expect((await json('worktree', 'ls')).map(({ path }) => path)).not.toContain(spare());

  // The project is still trusted, and the queue goes on.
  await ok('task', 'merge', 'passed', '--yes');
  expect(await json('task', 'wait', 'waiting')).toMatchObject({ status: 'review', check: { state: 'passed' } });
}
