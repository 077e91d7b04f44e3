// What each release stored must open whole. For a new release, WRITE_STATE=VERSION adds its fixture. Never rewrite one.

import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { commit, contentOf, createRepository, git, write } from '../rig/git.ts';
import { createInstance } from '../rig/instance.ts';
import { testUnless } from '../rig/programs.ts';
import { reboot } from '../rig/reboot.ts';
import { openTasks, storeTasks } from './tasks.ts';

const FIXTURES = join(import.meta.dirname, '..', 'fixtures', 'state');

/** Stored paths are absolute, so a fixture is opened where it was written. */
const rootOf = (version) => `/tmp/paddock-state-${version}`;

const LOG = '.claude/projects/project/5b0e8d0c-1111-4222-8333-444455556666.jsonl';
const LAYOUT = { any: ['layout'] };

const test = testUnless(process.platform === 'linux' ? [] : ['Linux']);

async function store(version) {
  const files = { 'a.txt': 'a\n', '.gitignore': '.env\n' };
  const instance = createRepository(files, { root: rootOf(version), config: 'stall_seconds = 77\n' });
  const { project, home } = instance;
  const client = await instance.client();
  const { api } = client;
  const ended = await instance.script('seq 40000; printf "\\033[31mred é世\\033[0m"; exit 3', '--name', 'ended');
  await instance.ok('wait', 'ended', '--exit');
  const { workspace } = ended;
  await instance.ok('new', '--name', 'shell');
  await api.groups.promote({ pane: 'shell' });
  await instance.ok('server', 'restart');
  await expect.poll(() => client.getSnapshot().status).toBe('online');
  await instance.ok('mail', 'send', 'main', 'a message', '--key', 'k');
  await api.workspaces.saveLayout({ workspace, layout: LAYOUT });
  await api.notes.save({ workspace, text: 'a note', revision: 0 });
  await api.recipes.save({ workspace, name: 'dev', panes: [{ command: 'true' }] });

  for (const branch of ['kept', 'removed']) {
    const { cwd, id } = await instance.json('new', '--worktree', branch, '--', 'true');
    await instance.ok('stop', id, '--yes');
    commit(cwd, { 'b.txt': `${branch}\n` });
    write(cwd, { 'a.txt': 'edited\n', '.env': 'ignored\n' });
  }
  await instance.ok('review', 'comment', 'b.txt:1', 'a comment', '--checkout', 'kept');
  await instance.ok('worktree', 'rm', 'removed', '--yes');
  write(project, { 'a.txt': 'discarded\n' });
  await instance.ok('review', 'discard', 'a.txt', '--yes');
  await instance.ok(
    'task',
    'new',
    'a task',
    '--sandbox',
    'host',
    '--',
    'sh',
    '-c',
    'echo t >t.txt; git add .; git commit -qm T',
  );
  await instance.ok('task', 'wait', 'a task');
  await storeTasks(instance);

  const record = {
    type: 'user',
    uuid: 'u',
    cwd: project,
    timestamp: '2027-01-01T00:00:00Z',
    message: { role: 'user', content: 'a pinned prompt' },
  };
  write(home, { [LOG]: `${JSON.stringify(record)}\n` });
  await instance.ok('pin', (await instance.json('history'))[0].id);
  rmSync(join(home, LOG));
  client.close();
  await reboot(instance);
  const leftOut = [
    'bin',
    'data/state/builds',
    'data/state/server.log',
    'data/state/server.sock',
    'data/state/tools',
    'data/state/tmp',
    '*.sample',
  ];
  execFileSync('tar', [
    '-czf',
    join(FIXTURES, `${version}.tar.gz`),
    '--numeric-owner',
    ...leftOut.map((path) => `--exclude=${path}`),
    '-C',
    instance.root,
    '.',
  ]);
}

async function open(version) {
  const instance = createInstance({ root: rootOf(version) });
  execFileSync('tar', ['-xzof', join(FIXTURES, `${version}.tar.gz`), '-C', instance.root]);
  const client = await instance.client();
  const { api } = client;
  const { state } = client.getSnapshot();
  const workspace = Object.values(state.workspaces).find(({ name }) => name === 'project');
  expect([workspace.layout, state.settings.user.stall_seconds]).toEqual([LAYOUT, 77]);
  expect(state.problems).toEqual({});
  expect((await instance.json('ls')).slice(0, 2)).toMatchObject([
    { name: 'ended', exitCode: 3 },
    { name: 'shell', restorable: true },
  ]);
  expect(await instance.ok('read', 'ended', '--history')).toMatch(/\n31000\n.*\n40000\nred é世\n$/s);
  expect(await instance.json('group', 'ls')).toMatchObject([{ grants: { workers: 12 }, main: { status: 'stopped' } }]);
  expect(await instance.json('mail', 'send', 'main', 'a message', '--key', 'k')).toMatchObject({ id: 1 });
  expect(await instance.json('mail', 'read', '1')).toMatchObject({ body: 'a message' });
  expect(await api.notes.get({ workspace: workspace.id })).toMatchObject({ text: 'a note' });
  expect(await instance.json('recipe', 'ls')).toMatchObject([{ name: 'dev' }]);
  expect(await instance.json('review', 'comments', '--checkout', 'kept')).toMatchObject([
    { text: 'a comment', line: 1 },
  ]);
  const [pinned] = await instance.json('history', '--search', 'pinned prompt');
  expect(await instance.ok('transcript', pinned.id)).toContain('a pinned prompt');

  const trash = await instance.json('trash', 'ls');
  for (const { id } of trash) await instance.ok('trash', 'restore', id);
  const { path } = (await instance.json('worktree', 'ls')).find(({ branch }) => branch === 'removed');
  expect(['a.txt', 'b.txt', '.env'].map((file) => contentOf(path, file))).toEqual([
    'edited\n',
    'removed\n',
    'ignored\n',
  ]);
  expect(contentOf(instance.project, 'a.txt')).toBe('discarded\n');
  const task = await instance.json('task', 'show', 'a task');
  expect([task.status, git(instance.project, 'show', `${task.branch}:t.txt`), existsSync(task.files)]).toEqual([
    'review',
    't\n',
    true,
  ]);
  await instance.ok('restore', '--yes');
  expect((await instance.json('ls'))[1]).toMatchObject({ name: 'shell', exitCode: null });
  if (version !== '0.1.0') await openTasks(instance);
}

const writing = process.env.WRITE_STATE;
if (writing) test(`writes the state of ${writing}`, () => store(writing));
else
  for (const version of readdirSync(FIXTURES).map((file) => file.replace('.tar.gz', '')))
    test(`the state that ${version} stored opens whole`, () => open(version));
