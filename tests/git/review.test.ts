import {
  chmodSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit, contentOf, createRepository, git, initRepository, numbered, stateOf, write } from '../rig/git.ts';
import { startStandIn } from '../rig/stand-in.ts';

const ODD_NAMES = ['two words.txt', '-rf', 'line\nbreak', 'naïve 世界.md', '*', ':(top)"quo\\te'];

const summary = async (instance, ...flags) =>
  (await instance.json('review', 'changes', ...flags)).map(
    ({ change, path, added, removed }) => `${change} ${path} +${added} -${removed}`,
  );

test('lists renames, untracked and binary files, and nothing whose date alone has changed', async () => {
  const binary = Buffer.from([0, 1, 2]);
  const instance = createRepository({
    edit: 'a\n',
    old: numbered(50),
    gone: 'x\n',
    same: 's',
    'same.bin': binary,
    'b.bin': binary,
    back: 'b\n',
  });
  const { project } = instance;
  write(project, { edit: 'a\nb\n', fresh: 'new\n', empty: '', 'b.bin': Buffer.from([0, 9]), back: 'staged\n' });
  git(project, 'add', 'back');
  write(project, { back: 'b\n' });
  renameSync(join(project, 'old'), join(project, 'moved'));
  rmSync(join(project, 'gone'));
  for (const file of ['same', 'same.bin']) utimesSync(join(project, file), 1, 1);
  mkdirSync(join(project, 'nested'));
  initRepository(join(project, 'nested'));
  expect(await instance.json('review', 'changes')).toMatchObject([
    { path: 'b.bin', content: 'binary' },
    { path: 'back', staged: 'part' },
    { path: 'edit', change: 'modified', added: 1, staged: 'none' },
    { path: 'empty', change: 'untracked' },
    { path: 'fresh', change: 'untracked', added: 1 },
    { path: 'gone', change: 'deleted', removed: 1 },
    { path: 'moved', from: 'old', change: 'renamed' },
    { path: 'nested/', content: 'repository' },
  ]);
  expect(await summary(instance, '--scope', 'staged')).toEqual(['modified back +1 -1']);
  expect(await summary(instance, '--scope', 'unstaged')).toEqual(
    expect.arrayContaining(['untracked fresh +1 -0', 'modified back +1 -1']),
  );
  expect(await instance.ok('review', 'diff', 'fresh', 'empty')).toMatch(
    /b\/empty\nnew file[\s\S]*\+\+\+ b\/fresh\n@@ -0,0 \+1 @@\n\+new\n$/,
  );
});

test('compares with the base and with the last look, and a viewed mark lasts until the file changes', async () => {
  const instance = createRepository({ a: 'a\n' });
  const topic = await instance.isolate('topic');
  commit(instance.project, { 'only-main': 'm\n' });
  commit(topic, { committed: 'c\n' });
  write(topic, { a: 'a\nb\n', loose: '1\n' });
  const changes = (scope) => summary(instance, '-c', 'topic', '--scope', scope);
  expect(await changes('base')).toEqual(['modified a +1 -0', 'added committed +1 -0', 'untracked loose +1 -0']);
  expect(await changes('since')).toEqual(await changes('base'));
  await instance.ok('review', 'viewed', 'a', 'loose', { cwd: topic });
  await instance.ok('review', 'looked', '-c', 'topic');
  git(topic, 'commit', '-qam', 'Seen already');
  await instance.kill();
  expect(await changes('since')).toEqual([]);
  write(topic, { loose: '1\n2\n' });
  expect(await changes('since')).toEqual(['modified loose +1 -0']);
  const viewed = await instance.json('review', 'changes', '--scope', 'base', { cwd: topic });
  expect(viewed.filter((file) => file.viewed).map(({ path }) => path)).toEqual(['a']);
});

test('a look at hundreds of files keeps the content of each', async () => {
  const instance = createRepository({ a: 'a\n' });
  const files = Array.from({ length: 600 }, (_, index) => [`part-${index % 7}/file-${index}`, `${index}\n`]);
  write(instance.project, { ...Object.fromEntries(files), empty: '' });
  expect(await summary(instance)).toHaveLength(601);
  await instance.ok('review', 'looked');
  expect(await summary(instance, '--scope', 'since')).toEqual([]);
  write(instance.project, { 'part-3/file-500': '500\nmore\n' });
  expect(await summary(instance, '--scope', 'since')).toEqual(['modified part-3/file-500 +1 -0']);
});

test('files with odd names are staged, unstaged, committed, discarded and brought back, from before the first commit', async () => {
  const instance = createRepository(null);
  const { project } = instance;
  const fill = (text) => write(project, Object.fromEntries(ODD_NAMES.map((name) => [name, `${text} ${name}\n`])));
  const staged = async () =>
    (await instance.json('review', 'changes')).filter((file) => file.staged === 'all').map(({ path }) => path);
  fill('first');
  for (const name of ODD_NAMES) {
    await instance.ok('review', 'stage', '--', name);
    expect(await staged()).toEqual([name]);
    await instance.ok('review', 'unstage', '--', name);
  }
  expect((await instance.run('review', 'commit', '-m', 'x')).stderr).toContain('Nothing is staged');
  await instance.ok('review', 'commit', '--all', '--message=--amend\n\n# not a comment');
  expect(git(project, 'log', '--format=%B')).toBe('--amend\n\n# not a comment\n\n');

  fill('second');
  for (const name of ODD_NAMES) {
    const before = stateOf(project);
    const { id } = await instance.json('review', 'discard', '--yes', '--', name);
    expect(ODD_NAMES.filter((other) => contentOf(project, other).startsWith('first'))).toEqual([name]);
    await instance.ok('trash', 'restore', id);
    expect(stateOf(project)).toBe(before);
  }
  expect([await instance.json('trash', 'ls'), git(project, 'for-each-ref', 'refs/paddock')]).toEqual([[], '']);
});

test('hunks are staged, unstaged and discarded byte for byte, and a stale choice is refused', async () => {
  const text = (changes) => Buffer.from(numbered(60, changes).replaceAll('\n', '\r\n').slice(0, -2), 'latin1');
  const instance = createRepository({ 'a b.txt': text({}) });
  const { project } = instance;
  const edits = { 2: 'caf\xe9 ', 30: '-- middle', 60: 'end' };
  write(project, { 'a b.txt': text(edits) });
  git(project, 'config', 'apply.whitespace', 'fix');
  const indexed = () => git(project, 'rev-parse', ':a b.txt');
  const idOf = (changes) => {
    write(instance.root, { expected: text(changes) });
    return git(project, 'hash-object', '../expected');
  };
  await instance.ok('review', 'stage', 'a b.txt', '--hunk', '1', '3');
  expect(indexed()).toBe(idOf({ 2: edits[2], 60: 'end' }));
  await instance.ok('review', 'unstage', 'a b.txt', '--hunk', '2');
  expect(indexed()).toBe(idOf({ 2: edits[2] }));
  const { id } = await instance.json('review', 'discard', '--yes', 'a b.txt', '--hunk', '1');
  expect(readFileSync(join(project, 'a b.txt'))).toEqual(text({ 2: edits[2], 60: 'end' }));
  await instance.ok('trash', 'restore', id);
  expect([readFileSync(join(project, 'a b.txt')), indexed()]).toEqual([text(edits), idOf({ 2: edits[2] })]);

  const { api } = await instance.client();
  const request = { checkout: project, scope: 'unstaged', paths: ['a b.txt'] };
  const { version } = await api.review.diff(request);
  write(project, { 'a b.txt': text({ ...edits, 15: 'by the agent' }) });
  await expect(api.review.discard({ ...request, hunks: { version, indexes: [0] } })).rejects.toMatchObject({
    code: 'stale',
  });

  git(project, 'add', '.');
  git(project, 'mv', 'a b.txt', 'c d.txt');
  await instance.ok('review', 'unstage', 'a b.txt', 'c d.txt', '--hunk', '1');
  expect(git(project, 'status', '--short')).toBe('RM "a b.txt" -> "c d.txt"\n');
});

test('discarding everything can be undone, index, modes and links included, and later work is kept too', async () => {
  const instance = createRepository({ both: 'base\n', gone: 'gone\n', 'was/folder': 'f\n', tool: 't' });
  const { project, root } = instance;
  const clean = stateOf(project);
  write(project, { both: 'staged\n', added: 'added\n' });
  git(project, 'add', '.');
  write(project, { both: 'unstaged\n', 'deep/new': 'new\n' });
  write(root, { 'outside/folder': 'not ours' });
  rmSync(join(project, 'gone'));
  rmSync(join(project, 'was'), { recursive: true });
  symlinkSync(join(root, 'outside'), join(project, 'was'));
  chmodSync(join(project, 'tool'), 0o755);
  const dirty = stateOf(project);
  expect((await instance.run('review', 'discard', '--yes', '')).stderr).toContain('A path is empty');

  const { id } = await instance.json('review', 'discard', '--yes', '.');
  expect([stateOf(project), contentOf(root, 'outside/folder')]).toEqual([clean, 'not ours']);
  git(project, 'gc', '-q', '--prune=now');
  write(project, { both: 'later work\n' });
  const { notice } = await instance.json('trash', 'restore', id);
  expect([stateOf(project), readlinkSync(join(project, 'was'))]).toEqual([dirty, join(root, 'outside')]);
  await instance.ok('trash', 'restore', /as (\w+)\./.exec(notice)[1]);
  expect([contentOf(project, 'both'), contentOf(root, 'outside/folder')]).toEqual(['later work\n', 'not ours']);
});

test("with an agent's index.lock held, looking works and changing is refused", async () => {
  const instance = createRepository({ a: 'a\n' });
  const { project } = instance;
  write(project, { a: 'staged\n' });
  git(project, 'add', 'a');
  write(project, { a: 'b\n', fresh: 'f\n', '.git/index.lock': 'held' });
  const before = stateOf(project);
  expect(await summary(instance)).toEqual(['modified a +1 -1', 'untracked fresh +1 -0']);
  await instance.ok('review', 'looked');
  for (const change of [
    ['stage', 'a'],
    ['discard', 'a', '--yes'],
    ['commit', '-m', 'x'],
  ])
    expect((await instance.run('review', ...change)).stderr).toMatch(/Another git holds .*index\.lock/);
  expect([stateOf(project), contentOf(project, '.git/index.lock'), await instance.json('trash', 'ls')]).toEqual([
    before,
    'held',
    [],
  ]);
});

test('a conflict and a submodule are shown as such, and are not discarded', async () => {
  const instance = createRepository({ a: 'a\n' });
  const { project, root } = instance;
  mkdirSync(join(root, 'library'));
  initRepository(join(root, 'library'), { lib: '1\n' });
  git(project, 'submodule', 'add', '-q', join(root, 'library'), 'sub');
  git(project, 'commit', '-qm', 'Add it');
  git(project, 'checkout', '-qb', 'topic');
  commit(project, { a: 'topic\n' });
  git(project, 'checkout', '-q', 'main');
  commit(project, { a: 'main\n' });
  expect(() => git(project, 'rebase', 'main', 'topic')).toThrow();
  write(project, { 'sub/lib': '2\n' });
  expect(await instance.json('review', 'changes')).toMatchObject([
    { path: 'a', change: 'conflicted' },
    { path: 'sub', content: 'repository' },
  ]);
  expect(await instance.json('worktree', 'ls', '--all')).toMatchObject([{ branch: 'topic', operation: 'rebase' }]);
  expect(await instance.json('worktree', 'ls', '--all', { cwd: join(project, 'sub') })).toMatchObject([
    { uncommitted: 1 },
  ]);
  expect((await instance.run('review', 'discard', 'sub', '--yes')).stderr).toContain('a repository of its own');
  expect((await instance.run('review', 'commit', '-am', 'x')).stderr).toContain('a has a conflict');
});

test("commits run the user's hooks, and a push goes to the branch of the same name", async () => {
  const instance = createRepository({ a: 'a\n' });
  const { project, root } = instance;
  const topic = await instance.isolate('topic');
  write(topic, { a: 'b\n' });
  writeFileSync(join(project, '.git/hooks/pre-commit'), '#!/bin/sh\necho "lint says no"; [ -n "$PASS" ]\n', {
    mode: 0o755,
  });
  expect((await instance.run('review', 'commit', '-c', 'topic', '-am', 'Work')).stderr).toContain('lint says no');
  await instance.ok('review', 'commit', '-c', 'topic', '-am', 'Work', { env: { PASS: '1' } });
  expect((await instance.run('review', 'push', '-c', 'topic')).stderr).toContain('no remote');
  git(root, 'init', '-q', '--bare', 'remote.git');
  git(project, 'remote', 'add', 'origin', join(root, 'remote.git'));
  await instance.ok('review', 'push', '-c', 'topic');
  expect(git(join(root, 'remote.git'), 'log', '-1', '--format=%s', 'topic')).toBe('Work\n');
  git(topic, 'commit', '-q', '--amend', '--no-verify', '-m', 'Rewritten');
  expect((await instance.run('review', 'push', '-c', 'topic')).stderr).toContain('rejected');
});

test("comments outlive the server, and reach that checkout's agent as one prompt", async () => {
  const instance = createRepository({ 'src/a.ts': 'one\ntwo\n' });
  const topic = await instance.isolate('topic');
  const inTopic = (...args) => instance.run('review', ...args, { cwd: join(topic, 'src') });
  await inTopic('comment', 'a.ts:2', 'Rename this');
  await inTopic('comment', 'a.ts:1', 'Why?');
  await instance.kill();
  const other = await startStandIn(instance);
  await other.report('idle');
  expect((await inTopic('send')).stderr).toContain('No agent works in');
  const agent = await startStandIn(instance, { options: ['--worktree', 'topic'] });
  await agent.report('idle');
  const sending = inTopic('send');
  await expect.poll(agent.heard).toContain('1. src/a.ts:2\n> two\nRename this\n\n2. src/a.ts:1\n> one\nWhy?');
  await agent.report('working');
  expect([(await sending).code, other.heard(), (await inTopic('send')).stderr]).toEqual([
    0,
    '',
    expect.stringContaining('no comments'),
  ]);
});

test('comments follow their lines, and return to the review if their agent goes before it has them', async () => {
  const instance = createRepository({ 'a.ts': numbered(9, { 2: '}', 5: '}' }) });
  const { project } = instance;
  await instance.ok('review', 'comment', 'a.ts:5', 'Why?');
  write(project, { 'a.ts': `${'new\n'.repeat(10)}${contentOf(project, 'a.ts')}` });
  const waiting = () => instance.json('review', 'comments');
  const sendTo = async () => {
    const agent = await startStandIn(instance);
    await agent.report('working');
    await instance.ok('review', 'send');
    expect(await waiting()).toEqual([]);
    return agent;
  };
  const closed = await sendTo();
  await instance.kill();
  await instance.ok('stop', closed.id, '--yes');
  expect(await waiting()).toMatchObject([{ line: 15, text: 'Why?' }]);

  const agent = await sendTo();
  await agent.report('done');
  await expect.poll(agent.heard).toContain('1. a.ts:15\n> }\nWhy?');
  await agent.report('working');
  await instance.ok('stop', agent.id, '--yes');
  expect(await waiting()).toEqual([]);
});
