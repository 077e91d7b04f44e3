// What commands share: several operands, the names of work, and what `review` prints.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit, contentOf, createRepository, git, numbered, write } from './rig/git.ts';
import { startStandIn } from './rig/stand-in.ts';
import { createTaskInstance } from './rig/tasks.ts';
import { openTerminal } from './rig/terminal.ts';

const failure = (text, code = 1) => ({ code, stderr: expect.stringContaining(text) });
const names = (list) => list.map(({ name }) => name);

test('commands take several panes', async () => {
  const instance = createRepository();
  const { run, ok, json } = instance;
  await instance.script('echo first; cat', '--name', 'ada');
  const bob = await instance.script('echo second', '--name', 'bob');
  await instance.waitForText({ id: 'ada' }, 'first');
  await ok('wait', 'bob', '--exit');

  expect(await ok('read', 'ada', 'bob')).toBe('==> ada <==\nfirst\n\n==> bob <==\nsecond\n\n');
  expect(await json('read', 'bob', bob.id)).toEqual([{ text: 'second' }]);
  const waited = await run('wait', 'ada', 'bob', '--exit', '--timeout', '1', '--json');
  expect(waited).toMatchObject(failure('ada: Timed out', 3));
  expect(JSON.parse(waited.stdout)).toMatchObject([{ failed: 'ada' }, { name: 'bob', exitCode: 0 }]);
  expect(await ok('__complete', '--', 'stop', 'ada', 'b')).toMatch(/^bob\t/m);

  expect(await run('stop', 'ada', 'bobb', '--yes')).toMatchObject(failure('Did you mean "bob"'));
  expect(await run('stop', 'ada', 'bob', 'ADA')).toMatchObject(
    failure('End ada (in project) and bob (in project), with all'),
  );
  await ok('mute', 'ada', 'bob');
  expect(await json('ls')).toMatchObject([{ muted: true }, { muted: true }]);

  // The pane that the command runs in is named first, and must go last.
  await ok('new', '--name', 'own', '--', 'paddock', 'stop', 'own', 'ada', 'bob', '--yes');
  await expect.poll(() => json('ls')).toEqual([]);
  for (const name of ['one', 'two']) await ok('new', '--name', name);
  await ok('stop', 'one', 'two', '--yes');
  expect(await run('reopen', 'one', 'three')).toMatchObject(failure('No pane "three"'));
  expect(names(await json('reopen', 'two', 'one'))).toEqual(['two', 'one']);
});

test('tasks merge in order, past one that conflicts, and those that are done go to the trash together', async () => {
  const instance = createTaskInstance('host');
  const { run, ok, json, project } = instance;
  expect(await ok('task', 'rm', '--done')).toBe('No task of this workspace is done.\n');
  for (const [title, file] of Object.entries({ one: 'same', two: 'same', three: 'other' }))
    await ok('task', 'new', title, '--', 'sh', '-c', `echo ${title} > ${file}; git add .; git commit -qm ${title}`);
  expect(await json('task', 'wait', 'one', 'two', 'three')).toMatchObject(Array(3).fill({ status: 'review' }));

  expect(await ok('task', 'ls')).toMatch(/TITLE +BRANCH/);
  const { branch, files } = await json('task', 'show', 'two');
  expect(await ok('task', 'show', 'two')).toMatch(new RegExp(`Checkout +${files}`));
  expect(await ok('__complete', '--', 'task', 'merge', 'one', '')).toMatch(new RegExp(`^${branch}\t.*^three\t`, 'ms'));
  expect(await json('review', 'diff', '--task', 'one', '--stat')).toMatchObject({ scope: 'base', added: 1 });
  expect(await run('review', 'comment', '--task', 'one', 'same:1-2', 'Why?')).toMatchObject(failure('ends at line 1'));

  expect(await run('task', 'merge', 'one', 'two', '--commit', 'abcdef1')).toMatchObject(failure('--commit', 2));
  expect(await run('task', 'merge', 'one', 'tow')).toMatchObject(failure('"tow"'));
  expect(git(project, 'log', '--format=%s')).toBe('Start\n');
  expect(await run('task', 'merge', 'one', 'two', 'three', '--rebase')).toMatchObject({
    ...failure('two: It conflicts with main in same'),
    stdout: 'one: Merged into main.\nthree: Merged into main.\n',
  });
  expect(git(project, 'log', '--format=%s')).toBe('three\none\nStart\n');

  expect(await run('task', 'rm', '--done')).toMatchObject(failure('Move "one" and "three" to the trash?'));
  expect(await json('task', 'rm', '--done', '--yes')).toHaveLength(2);
  expect(await json('task', 'ls')).toMatchObject([{ title: 'two' }]);
  await ok('task', 'restore', 'one', 'three');
  expect(await json('task', 'show', 'three', 'one')).toMatchObject([{ title: 'three' }, { title: 'one' }]);
});

test('several checkouts are merged unless Ctrl-C comes, removed from inside one of them, and restored', async () => {
  const instance = createRepository();
  const { run, json, project } = instance;
  const paths = ['one', 'two'].map((branch) => {
    const path = join(instance.root, branch);
    git(project, 'worktree', 'add', '-q', path);
    commit(path, { [branch]: '' });
    return path;
  });
  const checking = join(instance.root, 'checking');
  const terminal = openTerminal(instance, ['worktree', 'merge', 'one', 'two', '--check', `touch ${checking}; cat`]);
  await expect.poll(() => existsSync(checking)).toBe(true);
  terminal.type('\x03');
  expect([await terminal.exited, git(project, 'log', '--format=%s')]).toEqual([1, 'Start\n']);
  await expect.poll(terminal.text).toContain('two: The merge was cancelled');

  expect(await json('worktree', 'merge', 'one', 'two')).toMatchObject(Array(2).fill({ outcome: 'landed' }));
  expect(await run('worktree', 'rm', 'one', 'main', 'two')).toMatchObject(failure('Move one and two to the trash?'));
  expect(await run('worktree', 'rm', 'one', 'main', 'two', '--yes', { cwd: paths[0] })).toMatchObject(
    failure('main: '),
  );
  expect(paths.filter(existsSync)).toEqual([]);
  expect(await json('worktree', 'restore', 'one', 'two')).toMatchObject(paths.map((path) => ({ path })));
});

test('review shows commits by default, sums them up, and takes comments on ranges', async () => {
  const instance = createRepository({ a: numbered(20) });
  const topic = join(instance.root, 'topic');
  git(instance.project, 'worktree', 'add', '-q', topic);
  const review = (...args) => instance.run('review', ...args, { cwd: topic });
  const printed = (...args) => instance.ok('review', ...args, { cwd: topic });
  write(topic, { loose: 'new\n' });
  expect(JSON.parse(await printed('diff', '--stat', '--json'))).toMatchObject({ scope: 'uncommitted', added: 1 });
  commit(topic, { a: numbered(20, { 11: 'eleven' }) });
  expect(await printed('diff')).toMatch(/\+eleven.*\+new/s);
  expect(await printed('changes')).toMatch(/^modified .* a\nuntracked .* loose\n$/);
  expect(await printed('diff', '--stat')).toBe(
    ' a      | 2 +-\n loose  | 1 +\n 2 files changed, 2 insertions(+), 1 deletion(-)\n',
  );
  expect(await printed('diff', '--stat', 'loose')).toContain(' 1 file changed');

  for (const [lines, refusal] of [
    ['a:14-10', failure('ends before it starts', 2)],
    ['a:0-3', failure('counted from 1', 2)],
    ['a:19-21', failure('a has no line 21. It ends at line 20.')],
    ['b:1', failure('There is no file b')],
  ])
    expect(await review('comment', lines, 'Why?')).toMatchObject(refusal);
  await printed('comment', 'a:10-12', 'Why?');
  write(topic, { a: `first\n${contentOf(topic, 'a')}` });
  expect(await printed('comments')).toMatch(/^\w+ {2}a:11-13 {2}Why\?\n$/);
});

test('a hunk number means the hunk that was shown, or nothing', async () => {
  const instance = createRepository({ a: numbered(40), b: numbered(40) });
  const { run, ok, project } = instance;
  const shown = async (ending) => {
    const terminal = openTerminal(instance, ['review', 'diff'], { cols: 140, rows: 80 });
    await terminal.exited;
    await expect.poll(terminal.text).toContain(ending);
    return terminal.text();
  };
  const staged = () => git(project, 'diff', '--cached').match(/^\+\w+$/gm);
  write(project, { a: numbered(40, { 5: 'one' }), b: numbered(40, { 15: 'two', 25: 'three', 35: 'four' }) });
  await shown('[hunk 4]');

  // An agent adds a hunk above the others, and rewrites the last.
  write(project, { b: numbered(40, { 2: 'unseen', 15: 'two', 25: 'three', 35: 'rewritten' }) });
  expect(await run('review', 'discard', 'b', '--yes', '--hunk', '1')).toMatchObject(failure('another path'));
  expect(await run('review', 'discard', 'b', '--yes', '--hunk', '4')).toMatchObject(failure('has changed since'));
  await ok('review', 'stage', 'b', '--hunk', '2');
  await ok('review', 'stage', '--hunk', '3');
  expect(staged()).toEqual(['+two', '+three']);
  expect(await run('review', 'unstage', '--hunk', '1')).toMatchObject(failure('--scope staged'));

  expect(await shown('ask for --scope unstaged')).not.toContain('[hunk');
  expect(await run('review', 'stage', '--hunk', '1')).toMatchObject(failure('--scope unstaged'));
  await ok('review', 'diff', '--scope', 'staged');
  await ok('review', 'unstage', '--hunk', '2');
  expect(staged()).toEqual(['+two']);
});

test("answer takes an agent's name for its one open request, and prints what it answered", async () => {
  const instance = createRepository();
  const agent = await startStandIn(instance, { options: ['--name', 'ada'] });
  await agent.report('done', { message: 'All green.' });
  expect(await instance.run('answer', 'ada', 'allow')).toMatchObject(failure('ada (in project) has no open request'));
  expect(await instance.run('answer', 'adda', 'allow')).toMatchObject(failure('Did you mean "ada"'));
  await instance.ok('snooze', 'ada');
  expect([agent.heard(), await instance.json('inbox')]).toEqual(['', []]);

  await agent.report('blocked', { kind: 'permission', message: 'approve Bash: make' });
  const answering = instance.ok('answer', 'ADA', 'allow');
  await expect.poll(agent.heard).not.toBe('');
  await agent.report('working');
  expect(await answering).toMatch(/^Answered ada.*: allow\n {2}│ approve Bash: make\n$/);
});
