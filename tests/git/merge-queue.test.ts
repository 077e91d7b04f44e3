import { expect, test } from 'vitest';
import { COMMIT, createCheckedProject } from '../rig/checked.ts';
import { createCrashes } from '../rig/crash.ts';
import { commit, contentOf, git, write } from '../rig/git.ts';
import { testWith } from '../rig/programs.ts';

/** It notes the commit that it ran on. It fails where `bad` meets `new`, which the base gains. */
const CHECK = 'check = "git rev-parse HEAD >> ROOT/checks; if [ -e bad -a -e new ]; then echo They clash; exit 1; fi"';

async function inReview(instance, lines, more) {
  const tasks = [];
  for (const [title, line] of Object.entries(lines)) tasks.push(await instance.queue(title, line, more));
  for (const task of tasks) await instance.becomes(task, { status: 'review' });
  write(instance.root, { checks: '' });
  return tasks;
}

const eachCommitting = (names) => Object.fromEntries(names.map((name) => [name, COMMIT(name)]));

test('ten tasks share their checks, the one that fails goes back, and the rest are merged in order and cleaned up', async () => {
  const instance = await createCheckedProject(CHECK);
  const { project, json, linesOf } = instance;
  const mend = `if [ -z "$PADDOCK_REPLY" ]; then ${COMMIT('bad')}; ${COMMIT('kept')}; else git rebase -q main; git rm -q bad; echo "$PADDOCK_REPLY" > told; git add .; git commit -qm mended; fi`;
  const tasks = await inReview(instance, {
    ...eachCommitting([...'abc']),
    bad: mend,
    ...eachCommitting([...'defghi']),
  });
  commit(project, { new: '' });
  const client = await instance.client();
  const labels = new Set();
  client.subscribe(() => Object.values(client.getSnapshot().state.panes).map(({ label }) => labels.add(label)));
  const { code, stdout } = await instance.run('task', 'merge', '--ready', '--rm', '--squash', '--json');
  expect([...labels]).toContainEqual(expect.stringMatching(/^Merge check: a, b, c and \d+ more$/));
  expect([
    code,
    JSON.parse(stdout).map(({ outcome, removed, handedOverTo }) => [outcome, removed ?? handedOverTo]),
  ]).toEqual([1, tasks.map(({ title }) => (title === 'bad' ? ['check-failed', 'Its command'] : ['landed', true]))]);
  expect(git(project, 'log', '--reverse', '--format=%s', '-9').replaceAll('\n', '')).toBe('abcdefghi');
  const mended = await instance.becomes(tasks[3], { status: 'review', check: { state: 'passed', attempts: 1 } });
  const ofMerges = linesOf('checks').filter((id) => id !== mended.head);
  expect([ofMerges.length <= 8, ofMerges.at(-1)]).toEqual([true, git(project, 'rev-parse', 'main').trim()]);
  expect(contentOf(mended.files, 'told')).toContain('> They clash');
  const changed = async (...flags) =>
    (await json('review', 'changes', '--task', 'bad', ...flags)).map(({ path }) => path);
  expect([await changed(), await changed('--scope', 'base')]).toEqual([
    ['bad', 'told'],
    ['kept', 'told'],
  ]);
  expect([instance.filesOnMain().includes('kept'), instance.news()]).toEqual([false, ['bad ready']]);

  await instance.ok('task', 'merge', '--ready', '--rm');
  expect([
    git(project, 'branch'),
    git(project, 'worktree', 'list').trim().split('\n').length,
    await instance.panes(),
  ]).toEqual(['* main\n', 1, []]);
  await instance.ok('task', 'restore', 'a');
  expect(git(project, 'log', '-1', '--format=%s', tasks[0].branch)).toBe('a\n');
});

test('a base that fails by itself is blamed on no task, and a conflict with one that fails is none', async () => {
  const instance = await createCheckedProject(CHECK);
  const { project } = instance;
  const tasks = await inReview(
    instance,
    { one: `${COMMIT('bad', 'same')}; ${COMMIT('both', 'one')}`, two: COMMIT('both', 'two'), three: COMMIT('three') },
    { attempts: 0 },
  );
  commit(project, { new: '', bad: 'same\n' });
  expect((await instance.run('task', 'merge', '--ready')).stderr).toMatch(/one: main fails the check by itself/);
  expect(await instance.now(tasks[0])).toMatchObject({ status: 'review', check: { state: 'passed' } });
  expect(JSON.parse((await instance.run('task', 'merge', 'three', '--json')).stdout)).toMatchObject({
    baseFails: true,
  });
  expect(await instance.now(tasks[2])).toMatchObject({ status: 'review', check: { state: 'passed' } });
  git(project, 'reset', '-q', '--hard', 'HEAD^');
  commit(project, { new: '' });
  await instance.run('task', 'merge', 'one', 'two', 'three');
  expect([instance.filesOnMain(), contentOf(project, 'both')]).toEqual([['both', 'new', 'three'], 'two\n']);
});

test('the queue goes on through a crash at any step, and a task can be taken out of it', async () => {
  const crashes = createCrashes();
  const instance = await createCheckedProject(CHECK, { env: crashes.env });
  const { project, root, linesOf, becomes } = instance;
  const points = [
    'task: merging',
    'merge: recorded',
    'merge: checking',
    'merge: worked out',
    'merge: branch moved',
    'merge: ended',
    'remove checkout: files moved',
  ];
  const names = points.map((_, index) => `t${index}`);
  const [stays, leaves] = await inReview(instance, eachCommitting(['stays', 'leaves', ...names]));
  for (const [index, point] of points.entries())
    expect(
      await crashes.during(instance, point, () => instance.ok('task', 'merge', names[index], '--squash', '--rm')),
    ).toBe(point);
  expect([git(project, 'log', '--reverse', '--format=%s').trim().split('\n'), linesOf('checks').length]).toEqual([
    ['Start', ...names],
    points.length,
  ]);

  await instance.ok('task', 'merge', '--ready', '--no-wait', '--check', `until [ -e ${root}/go ]; do sleep 0.05; done`);
  await expect.poll(() => instance.merging().filter(({ pane }) => pane)).toHaveLength(2);
  await instance.ok('task', 'cancel', 'leaves');
  write(root, { go: '' });
  await becomes(stays, { status: 'done' });
  await becomes(leaves, { status: 'review', merging: false });
  expect(instance.filesOnMain()).toEqual(['stays', ...names]);
});

testWith('bwrap')(
  'a batch with work from a sandbox is checked in one, and what that left uncommitted is offered',
  async () => {
    const instance = await createCheckedProject('check = "[ ! -e boxed ] || hostname | grep paddock-"', {
      settings: 'network = "none"',
    });
    await inReview(instance, eachCommitting(['host']));
    const [boxed] = await inReview(
      instance,
      { boxed: `${COMMIT('boxed')}; echo loose > loose` },
      { sandbox: 'bwrap', attempts: 0 },
    );
    await instance.ok('task', 'merge', '--ready', '--rm', '--yes');
    expect([instance.filesOnMain(), git(instance.project, 'branch')]).toEqual([['boxed', 'host', 'loose'], '* main\n']);
    await instance.ok('task', 'restore', 'boxed');
    expect(git(instance.project, 'log', '-1', '--format=%s %ae', boxed.branch)).toBe('boxed test@example.com\n');
  },
);

testWith('bwrap')(
  "work from the host is not blamed for what a sandbox lacks, and a clone's conflict is never committed",
  async () => {
    const instance = await createCheckedProject('copy = [".env"]\ncheck = "[ ! -e host ] || [ -e .env ]"', {
      settings: 'network = "none"',
    });
    write(instance.project, { '.env': '' });
    const halfMerges = `if [ -z "$PADDOCK_REPLY" ]; then ${COMMIT('boxed', 'other')}; else git merge origin/main || :; fi`;
    const [, stuck] = await inReview(instance, { boxed: COMMIT('boxed'), stuck: halfMerges }, { sandbox: 'bwrap' });
    await inReview(instance, eachCommitting(['host']));
    await instance.run('task', 'merge', '--ready');
    await instance.becomes(stuck, { status: 'failed', conflict: { files: ['boxed'] } });
    expect((await instance.run('task', 'merge', 'stuck', '--yes')).stderr).toContain(
      'A merge or a rebase is in progress',
    );
    expect([instance.filesOnMain(), contentOf(instance.project, 'boxed')]).toEqual([['boxed', 'host'], 'boxed\n']);
  },
);
