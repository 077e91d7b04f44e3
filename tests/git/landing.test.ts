import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit, contentOf, createRepository, git, numbered, stateOf, write } from '../rig/git.ts';
import { startStandIn } from '../rig/stand-in.ts';

async function diverged(files = {}) {
  const instance = createRepository({ a: numbered(30), notes: 'notes\n', '.gitignore': '.env\n', ...files });
  const topic = await instance.isolate('topic');
  commit(topic, { a: numbered(30, { 1: 'topic' }) }, 'First');
  commit(topic, { b: 'b\n' }, 'Second');
  commit(instance.project, { a: numbered(30, { 30: 'main' }) }, 'Meanwhile');
  const everything = () => [
    stateOf(instance.project),
    stateOf(topic),
    git(topic, 'for-each-ref'),
    git(topic, 'worktree', 'list'),
  ];
  return {
    instance,
    project: instance.project,
    topic,
    everything,
    merge: (...args) => instance.run('worktree', 'merge', 'topic', ...args),
  };
}

test.for([
  [[], ['Merge topic into main', 'Meanwhile', 'Start']],
  [['--squash'], ['Squash topic', 'Meanwhile', 'Start']],
  [['--rebase'], ['Second', 'First', 'Meanwhile', 'Start']],
])('lands with %j, around uncommitted work in both checkouts, and once', async ([flags, subjects]) => {
  const { instance, project, topic, merge } = await diverged();
  write(project, { notes: 'staged\n' });
  git(project, 'add', 'notes');
  write(project, { notes: 'unstaged\n', loose: 'loose' });
  write(topic, { draft: 'draft' });
  const [source, work] = [stateOf(topic), git(project, 'diff') + git(project, 'diff', '--cached')];

  expect(await merge(...flags)).toMatchObject({
    code: 0,
    stdout: 'Merged into main.\n',
    stderr: expect.stringContaining('One uncommitted change stays'),
  });
  expect(await merge(...flags)).toMatchObject({ code: 0, stdout: expect.stringContaining('already has') });
  expect(git(project, 'log', '--first-parent', '--format=%s').trim().split('\n')).toEqual(subjects);
  expect([contentOf(project, 'a'), contentOf(project, 'loose')]).toEqual([
    numbered(30, { 1: 'topic', 30: 'main' }),
    'loose',
  ]);
  expect([stateOf(topic), git(project, 'diff') + git(project, 'diff', '--cached')]).toEqual([source, work]);
  expect(await instance.json('worktree', 'rm', 'topic', '--dry-run')).toMatchObject({ unmerged: [] });
  expect(await instance.json('worktree', 'ls')).toMatchObject([{ ahead: 0 }]);
});

test('a conflict leaves both checkouts as they were, and can be handed to the agent', async () => {
  const { instance, project, everything, merge } = await diverged();
  commit(project, { b: 'other\n' });
  const before = everything();
  for (const flags of [[], ['--squash'], ['--rebase']])
    expect(await merge(...flags)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('conflicts with main in b.'),
    });
  expect(everything()).toEqual(before);

  const agent = await startStandIn(instance, { options: ['--worktree', 'topic'] });
  await agent.report('working');
  expect((await merge('--hand-over')).stderr).toContain('topic has been asked');
  await agent.report('done');
  await expect.poll(agent.heard).toContain('conflict with the branch "main" in these files:\n\n- "b"');
  await agent.report('working');
});

test('an edit, a deletion, an untracked or ignored file, a lock or a rebase in the way is never overwritten', async () => {
  const { project, topic, everything, merge } = await diverged();
  git(project, 'config', 'merge.autoStash', 'true');
  write(topic, { '.env': 'theirs' });
  git(topic, 'add', '-f', '.env');
  git(topic, 'commit', '-qm', 'Track it');
  const refused = async (words) => {
    const before = everything();
    expect(await merge()).toMatchObject({ code: 1, stderr: expect.stringMatching(words) });
    expect(everything()).toEqual(before);
  };
  write(project, { a: numbered(30, { 15: 'mine', 30: 'main' }) });
  await refused(/overwrite uncommitted work.*: a\./);
  rmSync(join(project, 'a'));
  write(project, { b: 'mine' });
  await refused(/: a, b\./);
  git(project, 'checkout', 'a');
  rmSync(join(project, 'b'));
  write(project, { '.env': 'mine' });
  await refused(/\.env/);
  expect(contentOf(project, '.env')).toBe('mine');
  rmSync(join(project, '.env'));
  write(project, { '.git/index.lock': '' });
  await refused(/Another git holds/);
  rmSync(join(project, '.git/index.lock'));
  expect(() => git(project, 'rebase', '--exec', 'false', 'HEAD~1')).toThrow();
  await refused(/A rebase of main is in progress/);
});

test('lands on a branch that is not checked out, from a detached HEAD or a branch that starts with a dash', async () => {
  const { instance, project, topic } = await diverged();
  git(project, 'checkout', '-q', '--detach');
  const before = stateOf(project);
  git(topic, 'update-ref', 'refs/heads/-x', 'HEAD~1');
  git(topic, 'symbolic-ref', 'HEAD', 'refs/heads/-x');
  await instance.ok('worktree', 'merge', '--', '-x');
  expect(git(project, 'log', '-1', '--format=%s', 'main')).toBe('Merge -x into main\n');
  git(topic, 'checkout', '-q', '--detach', 'topic');
  await instance.ok('worktree', 'merge', topic, '--into', 'main');
  expect([git(project, 'show', 'main:b'), stateOf(project)]).toEqual(['b\n', before]);
});

test("the project's check runs on the merged result, once trusted, and a failure changes nothing", async () => {
  const settings =
    '[worktrees]\ncopy = [".env"]\nsetup = "touch ready"\ncheck = "ls ready .env && grep topic a && grep main a"\n';
  const { instance, project, everything, merge } = await diverged({ 'paddock.toml': settings });
  const before = everything();
  expect(await merge('--yes')).toMatchObject({ code: 1, stderr: expect.stringContaining('not trusted') });
  await instance.ok('trust', '--yes');
  expect(await merge()).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/\.env.*No such file[\s\S]*check failed with exit code 2/),
  });
  expect(everything()).toEqual(before);
  write(project, { '.env': '' });
  expect(await merge('--check', `git -C ${project} commit --allow-empty -m Sneaked`)).toMatchObject({
    stderr: expect.stringContaining('main has moved'),
  });
  expect(await merge()).toMatchObject({ code: 0 });
  expect([existsSync(join(project, 'b')), existsSync(join(project, 'ready'))]).toEqual([true, false]);
});

test('a merge goes on when the server is killed during its check, or during the last step', async () => {
  const { instance, project, merge } = await diverged();
  const { root, state } = instance;
  const merging = merge('--check', `echo once >> ${root}/checking; until [ -e ${root}/go ]; do sleep 0.05; done`);
  await expect.poll(() => existsSync(join(root, 'checking'))).toBe(true);
  await instance.kill();

  const { pid } = await instance.status();
  const hook = `#!/bin/sh\n[ "$1" = prepared ] && grep -q refs/heads/main && kill -9 ${pid}; sleep 0.1; echo to nobody; exit 0\n`;
  writeFileSync(join(project, '.git/hooks/reference-transaction'), hook, { mode: 0o755 });
  write(root, { go: '' });
  expect([(await merging).code, contentOf(root, 'checking')]).toEqual([0, 'once\n']);
  expect(git(project, 'log', '--merges', '--format=%s')).toBe('Merge topic into main\n');
  await expect.poll(() => readdirSync(join(state, 'scratch')).filter((name) => name.includes('landing'))).toEqual([]);
  await expect.poll(() => readdirSync(join(state, 'tmp'))).toEqual([]);
  expect([git(project, 'status', '--short'), (await merge()).stdout]).toEqual([
    '',
    expect.stringContaining('already has'),
  ]);
});
