import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { createCrashes } from '../rig/crash.ts';
import { commit, contentOf, createRepository, git, numbered, stateOf, write } from '../rig/git.ts';
import { findProgram } from '../rig/programs.ts';

const AGENT = '#!/bin/sh\necho "agent in $PWD on $PORT: $*"; exec cat\n';
const withAgents = (instance) => {
  for (const name of ['claude', 'codex']) writeFileSync(join(instance.bin, name), AGENT, { mode: 0o755 });
  return instance;
};

test('a checkout is made outside the main one, from a chosen base, and one that exists is used', async () => {
  const instance = createRepository({ 'a.txt': 'one' });
  const { project, root } = instance;
  git(project, 'branch', 'release');
  commit(project, { 'a.txt': 'two' });
  git(project, 'worktree', 'add', '-q', '-b', 'by-hand', join(root, 'by hand'));
  const before = stateOf(project);
  const [fresh, older] = await Promise.all([
    instance.isolate('fix/naïve-世界'),
    instance.isolate('hotfix', '--base', 'release'),
  ]);
  expect([contentOf(fresh, 'a.txt'), contentOf(older, 'a.txt'), fresh.startsWith(project)]).toEqual([
    'two',
    'one',
    false,
  ]);
  expect([await instance.isolate('by-hand'), await instance.isolate('hotfix')]).toEqual([join(root, 'by hand'), older]);
  expect(new Set((await instance.json('ls')).map(({ workspace }) => workspace)).size).toBe(1);
  commit(older, { 'b.txt': 'b' });
  write(older, { 'c.txt': 'c' });
  const rows = await instance.json('worktree', 'ls');
  expect(rows.map(({ branch }) => branch).sort()).toEqual(['by-hand', 'fix/naïve-世界', 'hotfix']);
  expect(rows).toContainEqual(
    expect.objectContaining({ path: older, base: 'release', ahead: 1, behind: 0, uncommitted: 1 }),
  );
  expect(stateOf(project)).toBe(before);
  const noticeOn = async (branch) => (await instance.run('new', '--worktree', branch, '--', 'true')).stderr;
  expect([await noticeOn('release'), await noticeOn('release')]).toEqual([
    expect.stringContaining('not from main'),
    '',
  ]);

  const { api } = await instance.client();
  const [{ workspace }] = await instance.json('ls');
  expect(await api.files.read({ workspace, path: join(older, 'c.txt') })).toMatchObject({ text: 'c' });
  write(root, { 'forged/.git': contentOf(older, '.git'), 'forged/secret': 's' });
  await expect(api.files.read({ workspace, path: join(root, 'forged/secret') })).rejects.toThrow(
    'outside the workspace',
  );
});

test('what cannot be done says why, and leaves no checkout', async () => {
  const instance = createRepository(null);
  const { project } = instance;
  const refusal = async (...args) => (await instance.run('new', ...args)).stderr;
  expect(await refusal('--worktree', 'x')).toContain('no commits yet');
  commit(project, { 'a.txt': 'a' });
  for (const name of ['-b', 'two words', 'a\nb', 'a..b', '@{-1}', ''])
    expect(await refusal(`--worktree=${name}`)).toContain("cannot be a branch's name");
  expect(await refusal('--worktree', 'x', '--base=--orphan')).toContain('no branch or commit "--orphan"');
  expect(await refusal('--worktree', 'main')).toContain("main checkout's own branch");
  expect(await refusal('--worktree', 'x', '--agent', 'codex')).toContain('not installed');
  expect(await refusal('--worktree', 'x', { cwd: instance.home })).toContain('not in a git repository');
  expect([await instance.json('worktree', 'ls'), git(project, 'branch')]).toEqual([[], '* main\n']);

  git(project, 'checkout', '-q', '--detach');
  await instance.isolate('from-detached');
  expect(await instance.json('worktree', 'ls')).toMatchObject([{ base: git(project, 'rev-parse', 'HEAD').trim() }]);
});

test("a project's files, set-up and ports apply only while its settings are the ones that were trusted", async () => {
  const settings =
    '[worktrees]\ncopy = [".env", "**/*.pem"]\nsetup = "echo preparing $PADDOCK_PORT_COUNT; touch ran"\nports = 5\n';
  const instance = withAgents(
    createRepository({ 'paddock.toml': settings, '.gitignore': '.env\n*.pem\n*.log\nran\n' }),
  );
  const { project } = instance;
  write(project, { '.env': 'KEY=1', 'deep/a.pem': 'pem', 'a.log': 'log' });
  const start = (branch) => instance.json('new', '--worktree', branch, '--agent', 'claude');
  const has = ({ cwd }) => ['.env', 'deep/a.pem', 'a.log', 'ran'].filter((file) => existsSync(join(cwd, file)));

  const wary = await start('wary');
  await instance.waitForText(wary, 'agent in');
  expect(has(wary)).toEqual([]);
  expect(await instance.run('trust')).toMatchObject({ code: 1, stderr: expect.stringContaining('echo preparing') });
  expect(await instance.ok('trust', '--yes')).toMatch(/^Trusted/);
  const panes = await Promise.all([start('one'), start('two')]);
  for (const pane of panes) await instance.waitForText(pane, 'agent in');
  expect(has(panes[0])).toEqual(['.env', 'deep/a.pem', 'ran']);
  const [first, second] = await Promise.all(
    panes.map(async (pane) => Number(/preparing 5\n.* on (\d+)/.exec(await instance.read(pane))[1])),
  );
  expect(Math.abs(first - second)).toBeGreaterThanOrEqual(5);
  await instance.waitForText(await instance.script('echo "port $PORT"', '--cwd', panes[0].cwd), `port ${first}`);

  write(project, { 'paddock.toml': '[worktrees]\nsetup = "touch ran; echo broken; exit 3"\n' });
  expect((await instance.run('new', '--worktree', 'changed')).stderr).toContain('paddock trust');
  await instance.ok('trust', '--yes');
  const failing = await instance.json('new', '--worktree', 'failing', '--agent', 'claude', '--prompt', 'kept');
  expect(await instance.json('wait', failing.id, '--state', 'blocked')).toMatchObject({
    message: expect.stringContaining('set-up'),
  });
  expect(await instance.read(failing)).toMatch(/broken\n+.*exit code 3/);
  await instance.ok('keys', failing.id, 'Enter');
  await instance.waitForText(failing, '-- kept');
  expect(await instance.pane(failing)).toMatchObject({ state: 'unknown', agent: 'claude' });
});

test('one prompt fans out, each agent in a checkout of its own', async () => {
  const instance = withAgents(createRepository());
  const { code, stdout, stderr } = await instance.run(
    'worktree',
    'fan-out',
    'try',
    'Solve it',
    '--agents',
    'claude,claude:opus,gemini,codex',
    '--json',
  );
  expect([code, stderr]).toEqual([1, expect.stringContaining('try-gemini: Gemini CLI is not installed')]);
  for (const pane of JSON.parse(stdout)) await instance.waitForText(pane, 'Solve it');
  const rows = await instance.json('worktree', 'ls');
  expect(rows.map(({ branch, batch }) => `${batch} ${branch}`).sort()).toEqual([
    'try try-claude',
    'try try-claude-2',
    'try try-codex',
  ]);

  const { api } = await instance.client();
  const unnamed = { checkout: instance.project, prompt: 'Solve it', agents: [{ agent: 'codex' }], env: instance.env };
  expect((await api.checkouts.fanOut(unnamed)).panes).toMatchObject([
    { task: { title: 'Solve it', branch: expect.stringMatching(/^task\/solve-it-\w+-codex$/) } },
  ]);
});

test('changes that would conflict are named, committed or not, and finding out changes nothing', async () => {
  const instance = createRepository({ 'a.txt': numbered(30), 'b.txt': numbered(30) });
  const { project } = instance;
  const [one, two, three] = [
    await instance.isolate('one'),
    await instance.isolate('two'),
    await instance.isolate('three'),
  ];
  commit(one, { 'a.txt': numbered(30, { 2: 'one' }), 'new file.txt': 'one' });
  write(two, { 'a.txt': numbered(30, { 2: 'two' }), 'new file.txt': 'two' });
  write(three, { 'a.txt': numbered(30, { 28: 'far away' }), 'b.txt': numbered(30, { 1: 'three' }) });
  write(project, { 'b.txt': numbered(30, { 1: 'main' }) });
  const everything = () => [
    ...[project, one, two, three].map(stateOf),
    git(project, 'count-objects'),
    git(project, 'for-each-ref'),
  ];
  const before = everything();
  const { stderr } = await instance.run('worktree', 'ls');
  expect(stderr.trim().split('\n').sort()).toEqual([
    'paddock: main and three would conflict in b.txt.',
    expect.stringMatching(/(one and two|two and one) would conflict in a.txt, new file.txt\./),
  ]);
  expect(everything()).toEqual(before);

  // The base moves under checkouts that stay as they are, and one has a history with nothing in common.
  commit(project, { 'a.txt': numbered(30, { 28: 'main' }), 'b.txt': numbered(30) });
  git(one, 'checkout', '-q', '--orphan', 'apart');
  commit(one, { 'a.txt': 'apart' });
  const rows = await instance.json('worktree', 'ls');
  expect(rows.find(({ path }) => path === two)).toMatchObject({ behind: 1, uncommitted: 2, conflicts: [] });
  expect(rows.find(({ path }) => path === three).conflicts).toMatchObject([{ branch: 'main', files: ['a.txt'] }]);
});

test('a watched repository follows its files, and git runs only after a change, never taking the index', async () => {
  const instance = createRepository({ 'src/a.txt': 'a\n', '.gitignore': 'build/\n' });
  const { project, root, bin } = instance;
  write(project, { 'build/out': '' });
  writeFileSync(join(bin, 'git'), `#!/bin/sh\necho "$PWD $*" >> ${root}/runs\nexec ${findProgram('git')} "$@"\n`, {
    mode: 0o755,
  });
  const client = await instance.client();
  const pane = await instance.json('new');
  const place = { checkout: project, env: instance.env, watcher: 'test' };
  const watching = (async () => {
    for (let revisions = {}; ; ) revisions = await client.api.checkouts.changed({ ...place, revisions });
  })().catch(() => {});
  const published = () =>
    client.getSnapshot().state.repositories[project]?.checkouts.map(({ uncommitted }) => uncommitted);
  await expect.poll(published).toEqual([0]);
  const index = contentOf(project, '.git/index');
  write(project, { 'src/a.txt': 'a\nb\n' });
  await expect.poll(published).toEqual([1]);
  mkdirSync(join(project, 'src/new'));
  write(project, { 'src/new/b.txt': 'b' });
  await expect.poll(published).toEqual([2]);
  rmSync(join(project, 'src/new/b.txt'));
  await expect.poll(published).toEqual([1]);
  expect((await client.api.panes.whereabouts({ pane: pane.id })).git).toEqual({ branch: 'main', added: 1, removed: 0 });
  await client.api.review.changes({ ...place, scope: 'uncommitted' });
  expect(contentOf(project, '.git/index')).toBe(index);

  const later = join(root, 'later');
  git(project, 'worktree', 'add', '-q', '-b', 'later', later);
  await expect.poll(published).toEqual([1, 0]);

  // Once a later change to the other checkout has been seen, an ignored file has had its chance to cause a look.
  let changes = 0;
  const lookedAt = async () => {
    write(root, { runs: '' });
    write(project, { 'build/out': `${Math.random()}` });
    await client.api.panes.whereabouts({ pane: pane.id });
    write(later, { [`file-${++changes}`]: '' });
    await vi.waitUntil(() => published()[1] === changes, 20_000);
    return [...new Set(contentOf(root, 'runs').match(/^\S+(?= .*\bstatus\b)/gm))];
  };
  await expect.poll(lookedAt).toEqual([later]);
  client.close();
  await watching;
});

test('a checkout whose making was cut short is set up at the next try, and once', async () => {
  const crashes = createCrashes();
  const settings = '[worktrees]\ncopy = [".env"]\nsetup = "echo once >> ran"\n';
  const instance = withAgents(
    createRepository({ 'paddock.toml': settings, '.gitignore': '.env\n' }, { env: crashes.env }),
  );
  const { project } = instance;
  write(project, { '.env': 'KEY=1' });
  await instance.ok('trust', '--yes');
  const start = (branch) => instance.run('new', '--worktree', branch, '--base', 'main', '--', 'true');
  const hook = join(project, '.git/hooks/post-checkout');
  writeFileSync(hook, '#!/bin/sh\necho the hook says no; exit 1\n', { mode: 0o755 });
  expect((await start('hooked')).stderr).toMatch(/the hook says no\n.*not set up yet/);
  rmSync(hook);
  for (const branch of ['killed', 'half-made'])
    expect(await crashes.during(instance, 'new checkout: made', () => start(branch))).not.toBeNull();
  // As a power cut leaves it while git writes the files.
  rmSync(join(project, '.git/worktrees/half-made/index'));
  write(project, { '.git/worktrees/half-made/locked': 'initializing' });

  for (const branch of ['hooked', 'killed', 'half-made']) {
    expect(await start(branch)).toMatchObject({ code: 0 });
    const agent = await instance.json('new', '--worktree', branch, '--agent', 'claude');
    await instance.waitForText(agent, 'agent in');
    await expect.poll(() => git(agent.cwd, 'status', '--short')).toBe('?? ran\n');
    expect([contentOf(agent.cwd, '.env'), contentOf(agent.cwd, 'ran')]).toEqual(['KEY=1', 'once\n']);
  }
  expect((await instance.run('new', '--worktree', 'hooked', '--agent', 'codex')).stderr).toContain(
    'will share its files',
  );
});
