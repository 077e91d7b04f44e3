// An agent gets what the user's shell would have in its directory.

import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit, createRepository, git, write } from './rig/git.ts';
import { testWith } from './rig/programs.ts';

function program(folder, name, script) {
  write(folder, { [name]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(folder, name), 0o755);
}

/** Its `claude` prints that line. `said` gives what a pane printed. */
function withAgent(line, files, options) {
  const instance = createRepository(files, options);
  program(instance.bin, 'claude', `echo "<${line}>"; exec cat`);
  write(instance.home, { '.profile': `PATH=${instance.env.PATH}` });
  async function said(pane) {
    await instance.waitForText(pane, '>');
    return /<(.*)>/.exec(await instance.read(pane))[1];
  }
  const fromBrowser = async (more) =>
    said(await (await instance.client()).api.panes.create({ cwd: instance.project, agent: 'claude', ...more }));
  return { instance, said, fromBrowser };
}

testWith('direnv')(
  "direnv's variables come only from a file that the user has allowed, in a checkout too",
  async () => {
    const { instance, said, fromBrowser } = withAgent('$PLACE', { '.envrc': 'export PLACE=$(basename "$PWD")\n' });
    const { project, env } = instance;
    expect([await fromBrowser(), await fromBrowser({ worktree: { branch: 'before' } })]).toEqual(['', '']);

    execFileSync('direnv', ['allow'], { cwd: project, env });
    expect([await fromBrowser(), await fromBrowser({ worktree: { branch: 'same' } })]).toEqual(['project', 'same']);

    git(project, 'checkout', '-qb', 'theirs');
    commit(project, { '.envrc': 'export PLACE=unread\n' });
    git(project, 'checkout', '-q', 'main');
    expect(await fromBrowser({ worktree: { branch: 'theirs' } })).toBe('project');

    const loaded = JSON.parse(`${execFileSync('direnv', ['export', 'json'], { cwd: project, env, stdio: 'pipe' })}`);
    const elsewhere = await instance.json('new', '--agent', 'claude', '--cwd', instance.home, { env: loaded });
    expect(await said(elsewhere)).toBe('');

    write(instance.root, { '.envrc': 'export PLACE=above\n' });
    execFileSync('direnv', ['allow'], { cwd: instance.root, env });
    git(project, 'rm', '-q', '--cached', '.envrc');
    git(project, 'commit', '-qm', 'Keep it out of git');
    expect(await fromBrowser({ worktree: { branch: 'without' } })).toBe('project');
  },
);

testWith('bash')("a version manager's choice for a directory reaches its agents, beside the caller's own", async () => {
  const { instance, said, fromBrowser } = withAgent(
    '$(tool) $MINE',
    { '.nvmrc': 'old\n' },
    { env: { SHELL: '/bin/bash' } },
  );
  for (const version of ['old', 'new']) program(join(instance.home, version), 'tool', `echo ${version}`);
  write(instance.home, {
    '.bash_profile': `PATH=~/new:${instance.env.PATH}; export MINE=login
      cd() { builtin cd "$@"; [ ! -e .nvmrc ] || PATH=~/$(cat .nvmrc):$PATH; }`,
  });
  expect([await fromBrowser(), await fromBrowser({ cwd: instance.home })]).toEqual(['old login', 'new login']);
  const inCheckout = await instance.json('new', '--agent', 'claude', '--worktree', 'fix', { env: { MINE: 'caller' } });
  expect(await said(inCheckout)).toBe('old caller');
  // A shell that is there already has made its own choice.
  const chosen = { PWD: instance.project, PATH: `${instance.home}/new:${instance.env.PATH}`, MINE: 'caller' };
  expect(await said(await instance.json('new', '--agent', 'claude', { env: chosen }))).toBe('new caller');
});

testWith('bash')('an alias or a function that is passed over is named by the launch and by doctor', async () => {
  const { instance } = withAgent('', {}, { env: { SHELL: '/bin/bash' } });
  write(instance.home, { '.bash_profile': 'claude() { command claude --verbose; }; alias codex=~/elsewhere/codex' });
  expect((await instance.run('doctor')).stdout.match(/`\w+` is an alias/g)).toEqual([
    '`claude` is an alias',
    '`codex` is an alias',
  ]);
  const launch = (agent) => instance.run('new', '--agent', agent);
  expect(await launch('claude')).toMatchObject({ code: 0, stderr: expect.stringContaining('[agents.claude]') });
  expect(await launch('codex')).toMatchObject({ code: 1, stderr: expect.stringContaining('[agents.codex]') });
  write(instance.data, { 'config.toml': '[agents.claude]\nflags = "--verbose"\n' });
  expect(await launch('claude')).toMatchObject({ code: 0, stderr: '' });
});

test('a pane starts in the same folder of its new checkout, after a set-up at the root', async () => {
  const settings = '[worktrees]\nsetup = "touch was-set-up"\n';
  const files = { 'paddock.toml': settings, 'packages/web/a': '' };
  const { instance, said } = withAgent('$(basename "$PWD") $(echo ../../was-*)', files);
  await instance.ok('trust', '--yes');
  const cwd = join(instance.project, 'packages/web');
  const pane = await instance.json('new', '--agent', 'claude', '--worktree', 'fix', { cwd });
  expect(await said(pane)).toBe('web ../../was-set-up');
});

test('a branch that a remote has is used once it is fetched, and until then a new one is said to be new', async () => {
  const instance = createRepository();
  const { root, project } = instance;
  const remote = join(root, 'remote');
  git(root, 'clone', '-q', project, remote);
  git(project, 'remote', 'add', 'upstream', remote);
  commit(remote, { theirs: '' });
  for (const branch of ['one', 'two']) git(remote, 'branch', branch);
  const start = (branch) => instance.run('new', '--worktree', branch, '--', 'true');
  expect((await start('one')).stderr).toContain('Made a new branch, one.');
  git(project, 'fetch', '-q', 'upstream');
  expect([(await start('two')).stderr, git(project, 'rev-parse', 'two')]).toEqual([
    '',
    git(remote, 'rev-parse', 'two'),
  ]);
});
