// The trash never drops the only copy of anything. removal.test.ts has what is particular to checkouts.

import { execFileSync } from 'node:child_process';
import { appendFileSync, chmodSync, existsSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createCrashes } from '../rig/crash.ts';
import { commit, contentOf, createRepository, git, initRepository, numbered, stateOf, write } from '../rig/git.ts';
import { NOBODY, OTHER_USER } from '../rig/other-user.ts';
import { testUnless } from '../rig/programs.ts';

async function start(files, options) {
  const instance = createRepository(files, options);
  const client = await instance.client();
  const { review, trash } = client.api;
  const place = { checkout: instance.project, env: instance.env };
  return {
    instance,
    client,
    project: instance.project,
    entries: () => trash.list({}),
    restore: ({ id }) => trash.restore({ id, env: instance.env }),
    async discard(paths, hunk) {
      const request = { ...place, paths, scope: 'unstaged' };
      const hunks = hunk === undefined ? undefined : { version: (await review.diff(request)).version, indexes: [hunk] };
      return review.discard({ ...request, hunks });
    },
  };
}

test.for([
  ['far from it', 5, (file) => `${file}appended\n`],
  ['two lines from it', 5, (file) => file.replace('\n7\n', '\nseven\n')],
  ['at the end of the file, where it is too', 41, (file) => `${file}appended\n`],
])('undoing a hunk leaves a later edit %s', async ([, line, edit]) => {
  const { project, entries, discard, restore } = await start({ a: numbered(40) });
  const before = numbered(Math.max(40, line), { [line]: 'hunk', 20: 'other' });
  write(project, { a: before });
  const entry = await discard(['a'], line < 20 ? 0 : 1);
  write(project, { a: edit(contentOf(project, 'a')) });
  expect([(await restore(entry)).notice, contentOf(project, 'a'), await entries()]).toEqual([null, edit(before), []]);
});

test('restoring entries in any order keeps every line in the file or in the trash', async () => {
  const { project, entries, discard, restore } = await start({ a: numbered(40) });
  const both = numbered(40, { 5: 'A', 30: 'B' });
  for (const order of ['slice', 'toReversed']) {
    write(project, { a: both });
    for (const entry of [await discard(['a'], 0), await discard(['a'], 0)][order]()) await restore(entry);
    expect([contentOf(project, 'a'), await entries()]).toEqual([both, []]);
  }

  const entry = await discard(['a'], 0);
  const rival = numbered(40, { 5: 'rival' });
  write(project, { a: rival });
  await restore(entry);
  for (const expected of [both, rival, both]) {
    expect(contentOf(project, 'a')).toBe(expected);
    const [displaced, ...others] = await entries();
    expect(others).toEqual([]);
    await restore(displaced);
  }
});

test("what a filter keeps out of git, such as a notebook's outputs, outlasts a discard and its undoing", async () => {
  const { project, entries, discard, restore } = await start({ a: 'code\n', '.gitattributes': 'a filter=strip\n' });
  git(project, 'config', 'filter.strip.clean', 'sed /output/d');
  for (const hunk of [undefined, 0]) {
    write(project, { a: 'edit\nfirst output\n' });
    const entry = await discard(['a'], hunk);
    write(project, { a: 'code\nsecond output\n' });
    await restore(entry);
    expect(contentOf(project, 'a')).toBe('edit\nfirst output\n');
    await restore((await entries())[0]);
    expect(contentOf(project, 'a')).toBe('code\nsecond output\n');
  }
});

test('only a folder that git ignores is rebuildable', async () => {
  const settings = '[worktrees]\nrebuildable = ["target"]\n';
  const instance = createRepository({ 'paddock.toml': settings, '.gitignore': '/target\n*.log\n' });
  await instance.ok('trust', '--yes');
  const topic = await instance.isolate('topic');
  const kept = ['src/target/x86.rs', 'logs/target/only.log', 'node_modules/patched.js'];
  write(topic, Object.fromEntries([...kept, 'target/out'].map((file) => [file, file])));
  expect(await instance.json('worktree', 'rm', 'topic', '--yes')).toMatchObject({ rebuildable: ['target/'] });
  await instance.ok('worktree', 'restore', 'topic');
  expect([kept.map((file) => contentOf(topic, file)), existsSync(join(topic, 'target'))]).toEqual([kept, false]);
});

testUnless(OTHER_USER)(
  'for a plain user, what root owns is named and left, a read-only folder is deleted, and nothing stops at either',
  async () => {
    const instance = createRepository({ '.gitignore': 'node_modules\ncache\n' }, { uid: NOBODY });
    const { root, state, data } = instance;
    const topic = await instance.isolate('topic');
    const READ_ONLY = 'mkdir -p cache/deep; touch cache/deep/file; chmod -R a-w cache';
    const asUser = { cwd: topic, uid: NOBODY, gid: NOBODY, env: instance.env };
    execFileSync('sh', ['-c', `${READ_ONLY}; echo work > work; git add work; git commit -qm Work`], asUser);
    write(topic, { 'node_modules/by-root/index.js': '' });
    const works = async (...args) => {
      const { code, stderr } = await instance.run(...args);
      expect([code, stderr]).toEqual([0, expect.stringMatching(/could not be deleted.*by-root/)]);
    };

    await works('worktree', 'rm', 'topic', '--yes');
    await instance.ok('worktree', 'restore', 'topic');
    expect(contentOf(topic, 'work')).toBe('work\n');
    const check = `${READ_ONLY}; pwd > ${root}/at.new; mv ${root}/at.new ${root}/at; until [ -e node_modules/by-root/x ]; do sleep 0.05; done`;
    const merging = works('worktree', 'merge', 'topic', '--check', check);
    await expect.poll(() => existsSync(join(root, 'at'))).toBe(true);
    write(contentOf(root, 'at').trim(), { 'node_modules/by-root/x': '' });
    await merging;
    expect([contentOf(instance.project, 'work'), readdirSync(contentOf(root, 'at').trim())]).toEqual([
      'work\n',
      ['node_modules'],
    ]);

    await works('worktree', 'rm', 'topic', '--yes');
    await instance.isolate('other');
    await instance.ok('worktree', 'rm', 'other', '--yes');
    await works('trash', 'empty', '--yes');
    const [leftover, ...others] = readdirSync(join(data, 'trash'));
    expect([readdirSync(join(data, 'trash', leftover, 'files')), others]).toEqual([['node_modules'], []]);
    await instance.ok('server', 'restart');
    await expect.poll(async () => (await instance.status()).problems).toMatchObject([{ id: 'trash' }]);
    await works('uninstall', '--yes');
    expect(readdirSync(state)).toEqual(['scratch']);
  },
);

testUnless(existsSync('/dev/shm') ? [] : ['/dev/shm'])(
  'between file systems, a discard and its undo finish after a crash at any step',
  async () => {
    const crashes = createCrashes();
    const { instance, client } = await start({}, { env: crashes.env });
    const far = mkdtempSync('/dev/shm/paddock-test-');
    onTestFinished(() => rmSync(far, { recursive: true }));
    initRepository(far, { a: 'a\n', b: 'b\n' });
    const clean = stateOf(far);
    write(far, { a: 'staged\n', b: 'edited\n' });
    git(far, 'add', 'a');
    appendFileSync(join(far, 'a'), 'more\n');
    chmodSync(join(far, 'b'), 0o755);
    const dirty = stateOf(far);
    const { review, trash } = client.api;
    const crashAt = async (point, call) => {
      const reached = await crashes.during(instance, point, () => call().catch(() => {}));
      await expect.poll(() => trash.list({}).catch(() => null)).not.toBeNull();
      return reached;
    };
    const reached = [];
    for (let point = 1; point === 1 || reached.slice(-2).some(Boolean); point++) {
      reached.push(await crashAt(point, () => review.discard({ checkout: far, paths: [], scope: 'uncommitted' })));
      const [{ id }] = await trash.list({});
      expect(stateOf(far), `${reached.at(-1)}`).toBe(clean);
      reached.push(await crashAt(2 * point - 1, () => trash.restore({ id })));
      expect([stateOf(far), await trash.list({})], `${reached.at(-1)}`).toEqual([dirty, []]);
    }
    expect(reached).toEqual(expect.arrayContaining(['move: set aside', 'move: copied', 'undo: file put back']));
  },
);

test('a discard that version 1 left with its file set aside is restored whole', async () => {
  const { instance, project } = await start({ a: 'a\n' });
  write(project, { a: 'only copy\n' });
  const entry = { version: 1, id: 'abcd0123', at: new Date().toISOString(), kind: 'discard', path: project };
  const rest = { common: join(project, '.git'), branch: 'main', files: ['a'], index: null, stamps: [] };
  write(instance.data, { 'trash/abcd0123/entry.json': JSON.stringify({ ...entry, ...rest }) });
  renameSync(join(project, 'a'), join(project, '.paddock-moving-abcd0123'));
  await instance.ok('trash', 'restore', 'abcd0123');
  expect([contentOf(project, 'a'), git(project, 'status', '--short')]).toEqual(['only copy\n', ' M a\n']);
});

test("a commit that only a checkout's reflog knows comes back with it", async () => {
  const instance = createRepository();
  const topic = await instance.isolate('topic');
  git(topic, 'checkout', '-q', '--detach');
  commit(topic, { left: 'behind' });
  git(topic, 'checkout', '-q', 'topic');
  await instance.ok('worktree', 'rm', 'topic', '--yes');
  git(instance.project, 'gc', '-q', '--prune=now');
  await instance.ok('worktree', 'restore', 'topic');
  expect(git(topic, 'show', 'HEAD@{1}:left')).toBe('behind');
});
