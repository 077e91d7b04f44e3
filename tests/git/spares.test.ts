import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { digestOf } from '../../src/git/changes.ts';
import { createCrashes } from '../rig/crash.ts';
import { commit, contentOf, createRepository, git, initRepository, write } from '../rig/git.ts';

/** It notes each run, and installs what `lock` says, with its own path and port as a tool would store them. */
const SETUP = 'echo "$PWD" >> "$HOME/setups"; mkdir deps && echo "$(cat lock .env) $PWD $PORT" > deps/installed';

async function createProject(settings, options = {}, setup = SETUP) {
  const toml = `[worktrees]\ncopy = [".env"]\nports = 2\nsetup = '''${setup}'''\n${settings}\n`;
  const instance = createRepository({ lock: 'v1 ', '.gitignore': 'deps\n.env\nout\n', 'paddock.toml': toml }, options);
  const { project, home, data } = instance;
  write(project, { '.env': 'secret' });
  write(home, { setups: '' });
  await instance.ok('trust', '--yes');
  const detached = () =>
    [...git(project, 'worktree', 'list', '--porcelain').matchAll(/worktree (.*)\nHEAD (\w+)\ndetached/g)].map(
      ([, path, head]) => ({ path, head }),
    );
  return Object.assign(instance, {
    detached,
    setups: () => contentOf(home, 'setups').split('\n').filter(Boolean),
    folders: () => readdirSync(join(data, 'worktrees')).flatMap((name) => readdirSync(join(data, 'worktrees', name))),

    /** Waits for one at the commit of `main` whose set-up has ended, and that is none of these. */
    async spare(...others) {
      const find = async () => {
        const found = detached().find(
          ({ path, head }) => !others.includes(path) && `${head}\n` === git(project, 'rev-parse', 'main'),
        );
        const isSetUp = found && existsSync(join(found.path, 'deps', 'installed'));
        return isSetUp && !(await instance.panes()).some(({ cwd }) => cwd === found.path) && found.path;
      };
      return vi.waitUntil(find, { timeout: 30_000 });
    },
  });
}

test('a task takes a spare where it is, set up, and another is made', async () => {
  const instance = await createProject('spares = 1');
  const spare = await instance.spare();
  expect(await instance.json('worktree', 'ls')).toEqual([]);

  const pane = await instance.json('new', '--worktree', 'first', '--', 'sh', '-c', 'echo "port $PORT."');
  const [{ ports, ...listed }] = await instance.json('worktree', 'ls');
  await instance.waitForText(pane, `port ${ports.first}.`);
  expect(listed).toMatchObject({ path: spare, branch: 'first', base: 'main', uncommitted: 0 });
  expect(contentOf(spare, 'deps/installed')).toBe(`v1 secret ${spare} ${ports.first}\n`);

  const next = await instance.spare(spare);
  const { id } = await instance.json('task', 'new', 'queued', '--sandbox', 'host', '--', 'cat', 'deps/installed');
  expect(await instance.json('task', 'wait', id)).toMatchObject({
    files: next,
    status: 'review',
    setup: { state: 'passed' },
  });
  expect(instance.setups().filter((path) => path === spare || path === next)).toEqual([spare, next]);

  const last = await instance.spare(spare, next);
  write(instance.project, { 'paddock.toml': '[worktrees]\nspares = 0\n' });
  await instance.ok('trust', '--yes');
  await expect.poll(() => [existsSync(last), instance.detached()]).toEqual([false, []]);
});

test('a spare is not used once anything that its set-up reads has changed', async () => {
  const instance = await createProject('spares = 1\nsetup_files = ["lock"]');
  const { project, isolate } = instance;
  const installedIn = async (branch) => {
    const path = await isolate(branch);
    await expect
      .poll(() => existsSync(join(path, 'deps/installed')) && contentOf(path, 'deps/installed'))
      .toContain(path);
    return [path, contentOf(path, 'deps/installed').split(' ').slice(0, 2).join(' ')];
  };
  const first = await instance.spare();
  commit(project, { other: 'x' });
  expect([await installedIn('a'), contentOf(first, 'other')]).toEqual([[first, 'v1 secret'], 'x']);

  const second = await instance.spare();
  commit(project, { lock: 'v2 ' });
  expect(await installedIn('b')).toEqual([expect.stringMatching(/\/b$/), 'v2 secret']);
  const third = await instance.spare(second);
  write(project, { '.env': 'rotated' });
  expect(await installedIn('c')).toEqual([expect.stringMatching(/\/c$/), 'v2 rotated']);
  expect(await installedIn('d').then(([, installed]) => installed)).toBe('v2 rotated');
  await expect.poll(() => [second, third].filter(existsSync)).toEqual([]);
});

test('without `setup_files` any commit outdates a spare, and a merge has the next one made', async () => {
  const instance = await createProject('spares = 1');
  const first = await instance.spare();
  commit(await instance.isolate('topic'), { other: '' });
  const second = await instance.spare(first);
  await instance.ok('worktree', 'merge', 'topic');
  const third = await instance.spare(first, second);
  expect([existsSync(second), instance.setups().at(-1)]).toEqual([false, third]);
});

test('a spare that someone has worked in is neither taken nor deleted', async () => {
  const instance = await createProject('spares = 1');
  const spare = await instance.spare();
  write(spare, { 'notes.txt': 'mine' });
  expect(basename(await instance.isolate('topic'))).toBe('topic');
  const committed = await instance.spare(spare);
  commit(committed, { idea: '' });
  write(instance.project, { 'paddock.toml': '[worktrees]\nspares = 0\n' });
  await instance.ok('trust', '--yes');
  const listed = async () => (await instance.json('worktree', 'ls')).map(({ path }) => path);
  await expect.poll(listed).toEqual(expect.arrayContaining([spare, committed]));
  expect([contentOf(spare, 'notes.txt'), contentOf(committed, 'idea')]).toEqual(['mine', '']);
});

test('a set-up that fails is reported until one passes, and leaves no spare', async () => {
  const setup = `${SETUP}; [ -e online ] || { echo No registry; exit 3; }; until [ -e ~/go ]; do sleep 0.05; done`;
  const instance = await createProject('spares = 2', {}, setup);
  await expect.poll(async () => (await instance.run('ls')).stderr).toMatch(/No spare checkout.*No registry.*code 3/);
  await expect.poll(() => [instance.detached(), instance.folders()]).toEqual([[], []]);
  expect([instance.setups().length, await instance.panes()]).toEqual([1, []]);

  commit(instance.project, { online: '' });
  await instance.isolate('work', '--base', 'main~');
  await expect
    .poll(instance.panes)
    .toContainEqual(expect.objectContaining({ label: 'Spare checkout: set-up', command: ['/bin/sh', '-c', setup] }));
  write(instance.home, { go: '' });
  await expect.poll(async () => (await instance.run('ls')).stderr).toBe('');
});

test('a crash while a spare is made or taken leaves one that is whole', async () => {
  const crashes = createCrashes();
  const instance = await createProject('spares = 1', { env: crashes.env });
  const used = [await instance.spare()];
  const start = (branch) => instance.run('new', '--worktree', branch, '--', 'true');
  expect(await crashes.during(instance, 'new checkout: spare taken', () => start('taken'))).toBeTruthy();
  const taken = await instance.isolate('taken');
  await expect.poll(() => existsSync(join(taken, 'deps/installed'))).toBe(true);
  expect(git(taken, 'branch', '--show-current')).toBe('taken\n');

  for (const [index, point] of ['spare: made', 'spare: setting up'].entries()) {
    used.push(await instance.spare(...used));
    const { pid } = await instance.status();
    const refill = () =>
      start(`b${index}`).then(() => expect.poll(async () => (await instance.status()).pid).not.toBe(pid));
    expect(await crashes.during(instance, point, refill)).toBe(point);
  }
  const last = await instance.spare(...used);
  expect([instance.detached().map(({ path }) => path), await instance.isolate('last')]).toEqual([[last], last]);
});

test('with `setup_files`, merges are checked in a checkout that stays set up, and that has nothing left of the last check', async () => {
  const check = `check = 'test ! -e out -a ! -e bad && echo "$(cut -c -9 deps/installed) $(cat note)" >> "$HOME/checks"; passed=$?; mkdir out; echo x > note; exit $passed'`;
  const instance = await createProject(`${check}\nsetup_files = ["lock"]`);
  const { project, home, state } = instance;
  commit(project, { note: 'n' });
  const ofMerges = () => instance.setups().filter((path) => path.startsWith(state));
  let count = 0;
  const merge = async (files) => {
    const branch = `b${count++}`;
    git(project, 'worktree', 'add', '-q', '-b', branch, join(home, branch));
    commit(join(home, branch), files);
    return [(await instance.run('worktree', 'merge', branch)).code, ofMerges().length];
  };
  expect([await merge({ a: '' }), await merge({ bad: '' }), await merge({ b: '' })]).toEqual([
    [0, 1],
    [1, 1],
    [0, 2],
  ]);
  await instance.kill();
  expect([await merge({ c: '' }), await merge({ lock: 'v2 ' }), await merge({ d: '' })]).toEqual([
    [0, 2],
    [0, 3],
    [0, 3],
  ]);
  rmSync(join(ofMerges()[2], 'deps'), { recursive: true });
  expect(await merge({ e: '' })).toEqual([0, 4]);

  expect(contentOf(home, 'checks')).toBe('v1 secret n\n'.repeat(3) + 'v2 secret n\n'.repeat(3));
  await expect.poll(() => ofMerges().map(existsSync)).toEqual([false, false, false, true]);
  expect(readdirSync(join(project, '.git', 'worktrees')).filter((name) => !/^b\d$/.test(name))).toEqual([]);
});

test('a slow set-up brings one offer of a spare', async () => {
  const manifest = JSON.stringify({ scripts: { prepare: 'husky' } });
  const instance = createRepository({
    'package.json': manifest,
    'package-lock.json': '{}',
    'paddock.toml': '[worktrees]\nsetup = "npm ci"\n',
  });
  const { project, bin } = instance;
  write(bin, { npm: '#!/bin/sh\nsleep 1\n' });
  instance.env.PADDOCK_TEST_HURRY = 'slow-set-up:8';
  chmodSync(join(bin, 'npm'), 0o755);
  await instance.ok('trust', '--yes');
  const start = (branch) => instance.run('new', '--worktree', branch, '--json', '--', 'true');
  const first = await start('a');
  await instance.ok('wait', JSON.parse(first.stdout).id, '--exit');
  const hints = [first, await start('b'), await start('c')].map(({ stderr }) => stderr.includes('set-up is slow'));
  expect(hints).toEqual([false, true, false]);

  expect((await instance.run('trust', '--yes')).stderr).toMatch(/The last set-up took \d+ s/);
  expect(contentOf(project, 'paddock.toml')).toBe(
    '[worktrees]\nsetup = "npm ci"\nsetup_files = ["**/package.json", ".npmrc", "package-lock.json"]\nspares = 1\n',
  );
  await expect.poll(() => git(project, 'worktree', 'list')).toContain('(detached HEAD)');
  expect((await instance.run('trust', '--yes')).stderr).toContain('nothing new');
});

const listedBy = async (instance) => (await instance.json('worktree', 'ls')).map(({ path }) => path);

async function dropSpares(instance) {
  write(instance.project, { 'paddock.toml': '[worktrees]\nspares = 0\n' });
  await instance.ok('trust', '--yes');
}

test('an edit to what a set-up made or copied counts as work in a spare', async () => {
  const instance = await createProject('spares = 1');
  const edited = await instance.spare();
  write(edited, { '.env': 'my only key' });
  expect(basename(await instance.isolate('topic'))).toBe('topic');
  const patched = await instance.spare(edited);
  write(patched, { 'deps/installed': 'my patch' });
  await dropSpares(instance);
  await expect.poll(() => listedBy(instance)).toEqual(expect.arrayContaining([edited, patched]));
  expect([contentOf(edited, '.env'), contentOf(patched, 'deps/installed')]).toEqual(['my only key', 'my patch']);
});

test('a spare that the user has moved keeps its link to the repository', async () => {
  const instance = await createProject('spares = 1');
  const [spare, moved] = [await instance.spare(), join(instance.home, 'mine')];
  git(instance.project, 'worktree', 'move', spare, moved);
  commit(moved, { idea: '' }, 'My idea');
  await instance.isolate('topic');
  await instance.spare(spare, moved);
  expect(git(moved, 'log', '-1', '--format=%s')).toBe('My idea\n');
});

test('the spares of a project that has gone are deleted, but for one with work in it', async () => {
  const instance = await createProject('spares = 2');
  const worked = await instance.spare();
  const untouched = await instance.spare(worked);
  write(worked, { 'notes.txt': 'mine' });
  renameSync(instance.project, `${instance.project}-renamed`);
  mkdirSync(instance.project);
  await instance.kill();
  await expect.poll(() => existsSync(untouched)).toBe(false);
  expect(contentOf(worked, 'notes.txt')).toBe('mine');
});

test('a copied file that keeps changing does not have spares made without pause', async () => {
  const instance = await createProject('spares = 0');
  const { project, home } = instance;
  write(project, { '.git/hooks/post-checkout': `#!/bin/sh\necho >> ${home}/made; echo more >> ${project}/.env\n` });
  chmodSync(join(project, '.git/hooks/post-checkout'), 0o755);
  write(project, { 'paddock.toml': '[worktrees]\ncopy = [".env"]\nspares = 1\n' });
  await instance.ok('trust', '--yes');
  await expect.poll(() => existsSync(join(home, 'made'))).toBe(true);
  await expect.poll(instance.folders).toEqual([]);
  await instance.ok('worktree', 'ls');
  await instance.ok('server', 'stop', '--yes');
  expect(contentOf(home, 'made')).toBe('\n');
});

test('a task gets its files as its own attributes have them, and the submodules that the user has now', async () => {
  const instance = await createProject('spares = 1\nsetup_files = ["lock"]');
  const { project, home } = instance;
  commit(project, { 'run.bat': 'echo\n' });
  await instance.ok('trust', '--yes');
  const first = await instance.spare();
  commit(project, { '.gitattributes': '*.bat eol=crlf\n' });
  expect(contentOf(await instance.isolate('a'), 'run.bat')).toBe('echo\r\n');

  mkdirSync(join(home, 'library'));
  initRepository(join(home, 'library'), { code: 'here' });
  git(project, 'submodule', 'add', '-q', join(home, 'library'), 'library');
  git(project, 'commit', '-q', '-m', 'Add a library');
  git(project, 'submodule', 'deinit', '-q', 'library');
  // Starting work has the spare made again.
  await instance.isolate('without');
  await instance.spare(first);
  git(project, 'submodule', 'update', '-q', '--init');
  expect(contentOf(await instance.isolate('b'), 'library/code')).toBe('here');
});

test.each([
  ['attributes have changed', '! grep -q "$(printf \'\\r\')" note', {}, { '.gitattributes': 'note eol=crlf\n' }, 1],
  ['a check has changed a copied file', 'grep -qx secret .env && echo used > .env', {}, {}, 0],
  [
    'a check that failed has damaged the set-up',
    'test ! -e bad || rm deps/installed; cat deps/installed',
    { bad: '' },
    {},
    0,
  ],
  ['a commit has a file where the set-up has one', 'grep -q v1 deps/installed', {}, { 'deps/installed': 'old' }, 0],
])('a merge ends as it would in a new checkout when %s', async (_, check, first, second, code) => {
  const instance = await createProject(
    `check = '''${check}'''\nsetup_files = ["lock"]`,
    {},
    SETUP.replace('mkdir', 'mkdir -p'),
  );
  const { project, home } = instance;
  commit(project, { note: 'n\n', '.gitignore': '' });
  write(project, { '.git/info/exclude': '.env\n' });
  const merge = async (branch, files) => {
    git(project, 'worktree', 'add', '-q', '-b', branch, join(home, branch));
    commit(join(home, branch), { [branch]: '', ...files });
    return (await instance.run('worktree', 'merge', branch)).code;
  };
  await merge('first', first);
  expect(await merge('second', second)).toBe(code);
});

test('`setup_files` is not offered where an install builds any part of the project from its sources', async () => {
  const instance = createRepository();
  const node = { 'package.json': '{"workspaces":["packages/*"]}', 'package-lock.json': '{}' };
  const projects = [
    ['npm ci', { ...node, 'packages/a/package.json': '{"scripts":{"build":"tsc"}}' }],
    ['npm ci', { ...node, 'packages/a/package.json': '{"scripts":{"prepare":"tsc"}}' }],
    ['npm ci', { ...node, 'binding.gyp': '{}' }],
    ['uv sync --locked', { 'uv.lock': '' }],
    ['uv sync --locked', { 'uv.lock': '', 'native/Cargo.toml': '' }],
  ];
  const { api } = await instance.client();
  const offered = [];
  for (const [index, [setup, files]] of projects.entries()) {
    const checkout = join(instance.home, `${index}`);
    mkdirSync(checkout);
    initRepository(checkout, { ...files, 'paddock.toml': `[worktrees]\nsetup = "${setup}"\n` });
    await api.checkouts.trust({ checkout, digest: (await api.checkouts.setup({ checkout })).untrusted });
    write(join(instance.state, 'scratch', 'setup-times'), { [digestOf(checkout)]: '9' });
    offered.push('setup_files' in (await api.checkouts.setup({ checkout })).suggested.settings);
  }
  expect(offered).toEqual([true, false, false, true, false]);
});
