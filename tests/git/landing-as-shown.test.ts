// What lands is the commit that was shown, on the branch that was named.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createCrashes } from '../rig/crash.ts';
import { commit, contentOf, createRepository, git, numbered, write } from '../rig/git.ts';

const idOf = (folder, name) => git(folder, 'rev-parse', name).trim();
const subjectsOn = (folder, branch) => git(folder, 'log', '--first-parent', '--format=%s', branch).trim().split('\n');

async function start(options) {
  const instance = createRepository({ a: numbered(30) }, options);
  const { project, root } = instance;
  const remote = join(root, 'remote');
  git(root, 'clone', '-q', project, remote);
  git(project, 'remote', 'add', 'origin', remote);
  git(project, 'fetch', '-q');
  const client = await instance.client();
  const { checkouts, review } = client.api;
  const at = (checkout) => ({ checkout, env: instance.env });
  return {
    instance,
    project,
    remote,
    client,
    land: (checkout, more) => checkouts.land({ ...at(checkout), ...more }),
    ahead: async (path) => (await checkouts.list(at(path))).checkouts.find((one) => one.path === path).ahead,
    reviewed: async (path) => (await review.changes({ ...at(path), scope: 'base' })).files.map((file) => file.path),
  };
}

test('a base that is no local branch, or has gone, is refused, and never stood in for', async () => {
  const { instance, project, remote, land, ahead } = await start();
  git(remote, 'checkout', '-qb', 'release');
  commit(remote, { released: '' });
  git(project, 'fetch', '-q');
  git(project, 'tag', 'v1', 'origin/release');
  git(project, 'branch', 'doomed', 'v1');
  const refusals = { 'origin/release': 'No local branch follows', v1: 'is a tag or a commit', doomed: 'is gone' };
  const paths = [];
  for (const base of Object.keys(refusals)) paths.push(await instance.isolate(`on-${paths.length}`, '--base', base));
  git(project, 'branch', '-D', 'doomed');
  for (const [index, words] of Object.values(refusals).entries()) {
    commit(paths[index], { work: '' }, 'Work');
    await expect(land(paths[index])).rejects.toThrow(words);
  }
  git(project, 'branch', 'release', 'origin/release');
  expect([await land(paths[0]), await ahead(paths[0])]).toMatchObject([{ outcome: 'landed', into: 'release' }, 0]);
  git(paths[0], 'checkout', '-qb', 'renamed');
  await expect(land(paths[0])).rejects.toThrow('Its base, origin/release, was chosen for on-0');
  expect([subjectsOn(project, 'main'), subjectsOn(project, 'release')[0]]).toEqual([['Start'], 'Work']);
});

test('work is unmerged for as long as its base lacks it, and what has landed never conflicts with what follows', async () => {
  const { instance, project, land, ahead, reviewed } = await start();
  const topic = await instance.isolate('topic');
  commit(topic, { a: numbered(30, { 1: 'first' }), b: '' }, 'First');
  git(project, 'branch', 'staging');
  await land(topic, { into: 'staging', method: 'squash' });
  expect(await ahead(topic)).toBe(1);
  await land(topic, { method: 'squash' });
  expect([await ahead(topic), await reviewed(topic)]).toEqual([0, []]);
  git(project, 'reset', '-q', '--hard', 'HEAD^');
  expect([await ahead(topic), await instance.json('worktree', 'rm', 'topic', '--dry-run')]).toMatchObject([
    1,
    { unmerged: [{ subject: 'First' }] },
  ]);

  commit(project, { c: '' }, 'Meanwhile');
  await land(topic, { method: 'squash' });
  for (const method of ['squash', 'rebase', 'merge']) {
    commit(topic, { a: numbered(30, { 1: method }) }, method);
    expect([await ahead(topic), await reviewed(topic)]).toEqual([1, ['a']]);
    expect(await land(topic, { method })).toMatchObject({ outcome: 'landed' });
    expect([contentOf(project, 'a'), await ahead(topic)]).toEqual([numbered(30, { 1: method }), 0]);
  }
  expect(subjectsOn(project, 'main')).toEqual([
    'Merge topic into main',
    'rebase',
    'squash',
    'First',
    'Meanwhile',
    'Start',
  ]);
});

test("work that builds on the remote's commits is reviewed, and squashed, without them", async () => {
  const { instance, project, remote, land, ahead, reviewed } = await start();
  const topic = await instance.isolate('topic');
  commit(topic, { mine: '' }, 'Mine');
  commit(remote, { theirs: '' }, 'Theirs');
  git(topic, 'pull', '-q', '--rebase', 'origin', 'main');
  expect([await ahead(topic), await reviewed(topic)]).toEqual([1, ['mine']]);
  commit(project, { local: '' });
  await expect(land(topic, { method: 'squash' })).rejects.toThrow('Pull first');
  git(project, 'reset', '-q', '--hard', 'HEAD^');
  expect((await land(topic, { method: 'squash' })).notice).toContain('also gained the commits of origin/main');
  expect([subjectsOn(project, 'main'), idOf(project, 'main^')]).toEqual([
    ['Mine', 'Theirs', 'Start'],
    idOf(remote, 'main'),
  ]);
});

test('a commit that came after the diff, or during the check, is named, and nothing lands', async () => {
  const { instance, project, land } = await start();
  const topic = await instance.isolate('topic');
  commit(topic, { seen: '' });
  const shown = idOf(topic, 'HEAD');
  await instance.ok('review', 'diff', '-c', 'topic', '--scope', 'base');
  commit(topic, { unseen: '' }, 'Unseen');
  for (const flags of [[], ['--commit', shown.slice(0, 7).toUpperCase()]])
    expect(await instance.run('worktree', 'merge', 'topic', ...flags)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/has gained \w+ "Unseen"/),
    });
  await expect(land(topic, { check: `git -C ${topic} commit --allow-empty -m Late` })).rejects.toThrow('"Late"');
  expect(subjectsOn(project, 'main')).toEqual(['Start']);
  await land(topic, { commit: idOf(topic, 'HEAD') });
  expect(idOf(project, 'main')).toBe(idOf(topic, 'HEAD'));
});

test('a diff stands for its commit and its base until they have landed', async () => {
  const { instance, project, land } = await start();
  const topic = join(instance.root, 'topic');
  git(project, 'worktree', 'add', '-q', topic);
  commit(topic, { seen: '' });
  await instance.ok('review', 'diff', '-c', 'topic', '--scope', 'base');
  git(project, 'checkout', '-qb', 'release');
  await expect(land(topic)).rejects.toThrow('reviewed against main, and its base is now release');
  git(project, 'checkout', '-q', 'main');
  expect(await land(topic, { check: 'false' })).toMatchObject({ outcome: 'check-failed' });
  commit(topic, { unseen: '' }, 'Unseen');
  await expect(land(topic)).rejects.toThrow('"Unseen"');
  expect(await land(topic)).toMatchObject({ outcome: 'landed', into: 'main' });
});

test('a rebase lands a commit whose copy was reverted, and never drops what a merge commit changed', async () => {
  const { instance, project, land } = await start();
  const topic = await instance.isolate('topic');
  commit(topic, { b: 'b' });
  commit(project, { c: '' });
  await land(topic, { method: 'rebase' });
  git(project, 'revert', '--no-edit', 'HEAD');
  expect([await land(topic, { method: 'rebase' }), contentOf(project, 'b')]).toMatchObject([
    { outcome: 'landed' },
    'b',
  ]);

  git(topic, 'merge', '-q', '--no-commit', 'main');
  commit(topic, { fix: '' }, 'Merge, with a fix');
  await expect(land(topic, { method: 'rebase' })).rejects.toThrow('would not give the same fix.');
});

test('Ctrl-C cancels a landing, a closed terminal does not, and after a crash it is told how one ended', async () => {
  const crashes = createCrashes();
  const { instance, project, client, land } = await start({ env: crashes.env });
  const { root, cli, env } = instance;
  const topic = await instance.isolate('topic');
  commit(topic, { b: '' }, 'First');
  const told = () => Object.values(client.getSnapshot().state.problems).map(({ message }) => message);
  async function signalDuringCheck(signal) {
    const check = `touch ${root}/${signal}; until [ -e ${root}/go ]; do sleep 0.05; done`;
    const child = spawn(cli[0], [cli[1], 'worktree', 'merge', 'topic', '--check', check], { cwd: project, env });
    await expect.poll(() => existsSync(join(root, signal))).toBe(true);
    child.kill(signal);
    return (await once(child, 'exit'))[0];
  }
  expect([await signalDuringCheck('SIGINT'), subjectsOn(project, 'main')]).toEqual([1, ['Start']]);
  await signalDuringCheck('SIGHUP');
  await instance.ok('ls');
  write(root, { go: '' });
  await expect.poll(told).toEqual([`topic was merged into main as ${idOf(topic, 'HEAD').slice(0, 7)}.`]);

  for (const point of ['merge: worked out', 'merge: branch moved']) {
    commit(topic, { c: point }, point);
    await expect.poll(() => client.getSnapshot().status).toBe('online');
    expect(await crashes.during(instance, point, () => land(topic).catch(() => {}))).toBe(point);
    await expect.poll(told).toEqual([`topic was merged into main as ${idOf(topic, 'HEAD').slice(0, 7)}.`]);
    expect(subjectsOn(project, 'main')[0]).toBe(point);
  }
});
