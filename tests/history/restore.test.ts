import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git, initRepository, write } from '../rig/git.ts';
import { createInstance } from '../rig/instance.ts';
import { claudeLog } from '../rig/logs.ts';
import { reboot } from '../rig/reboot.ts';

async function shellIn(instance, folder) {
  mkdirSync(join(instance.project, folder), { recursive: true });
  const pane = await instance.json('new');
  await instance.ok('send', pane.id, `cd ${folder}; echo "was in $PWD"; sleep 0.3; echo "$((6 * 7))"`, '--enter');
  await instance.waitForText(pane, '42');
  return pane;
}

test.for(['power cut', 'shutdown'])(
  'after a %s, shells return in their directories, and nothing reruns',
  async (how) => {
    const instance = createInstance();
    const shell = await shellIn(instance, 'deep');
    const command = await instance.script('echo ran >> runs; echo serving; sleep 100');
    await instance.waitForText(command, 'serving');
    const finished = await instance.json('new');
    await instance.ok('send', finished.id, 'exit', '--enter');
    await instance.ok('wait', finished.id, '--exit');
    await reboot(instance, how);

    expect((await instance.json('ls')).map(({ restorable }) => restorable)).toEqual([true, false, false]);
    expect(await instance.read(command)).toContain('serving');
    await instance.ok('server', 'restart');
    expect(await instance.run('restore')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/a shell .*deep\n.*--yes/),
    });
    expect(await instance.json('restore', '--yes')).toMatchObject([{ pane: shell.id, name: shell.name, error: null }]);
    await instance.kill();
    await instance.ok('send', shell.id, 'echo "now in $PWD"', '--enter');
    await instance.waitForText(shell, `now in ${instance.project}/deep`);
    expect(await instance.read(shell, '--history')).toContain(`was in ${instance.project}/deep`);
    expect(await instance.json('restore', '--yes')).toEqual([]);
    expect(readFileSync(join(instance.project, 'runs'), 'utf8')).toBe('ran\n');
  },
);

test('an offer to restore can be declined, and a closed shell reopened in its directory', async () => {
  const instance = createInstance();
  const shell = await shellIn(instance, 'deep');
  await reboot(instance);
  await instance.ok('restore', '--decline');
  await instance.ok('server', 'restart');
  expect(await instance.json('restore', '--dry-run')).toEqual([]);
  await instance.ok('stop', shell.id, '--yes');
  expect(await instance.json('reopen', '--list')).toMatchObject([{ name: shell.name, agent: null }]);
  expect(await instance.json('reopen')).toMatchObject({ name: shell.name, cwd: join(instance.project, 'deep') });
  expect((await instance.run('reopen')).stderr).toContain('No pane was closed lately');
  await instance.ok('stop', shell.name, '--yes');
  rmSync(join(instance.project, 'deep'), { recursive: true });
  expect(await instance.json('reopen')).toMatchObject({ cwd: instance.project });
});

test('a conversation resumes once, with default flags, in the main checkout or in its own made again', async () => {
  const instance = createInstance({ config: '[agents.claude]\nvisible = false\nflags = "--verbose"\n' });
  const { project, root } = instance;
  writeFileSync(join(instance.bin, 'claude'), '#!/bin/sh\nexec cat\n', { mode: 0o755 });
  initRepository(project);
  const worktree = join(root, 'linked');
  git(project, 'worktree', 'add', '-q', worktree, '-b', 'topic');
  const log = (cwd) => claudeLog(join(instance.home, '.claude'), cwd).user('hello');
  const [first, second, third, lost] = [log(worktree), log(worktree), log(worktree), log('/no/such/place')];

  const [one, two] = await Promise.all([instance.json('resume', first.id), instance.json('resume', first.id)]);
  expect(one).toMatchObject({ id: two.id, cwd: worktree, command: ['claude', '--verbose', `--resume=${first.id}`] });
  expect((await instance.json('fork', first.id)).command).toContain('--fork-session');
  expect(await instance.json('history')).toContainEqual(expect.objectContaining({ id: first.id, pane: one.id }));

  rmSync(worktree, { recursive: true });
  await instance.json('history');
  const moved = await instance.run('resume', second.id, '--json');
  expect([JSON.parse(moved.stdout).cwd, moved.stderr]).toEqual([
    project,
    expect.stringContaining(`goes on in ${project}`),
  ]);
  expect(await instance.json('resume', third.id, '--recreate')).toMatchObject({ cwd: worktree });
  expect(existsSync(join(worktree, '.git'))).toBe(true);

  await instance.ok('worktree', 'rm', 'topic', '--yes');
  const [{ id: entry }] = await instance.json('trash', 'ls');
  expect((await instance.run('resume', third.id)).stderr).toMatch(
    new RegExp(`${worktree} is in the trash.*paddock trash restore ${entry}`),
  );
  // Pi resumes only where it began.
  const pi = { type: 'session', version: 3, id: randomUUID(), timestamp: new Date().toISOString(), cwd: worktree };
  const said = { type: 'message', id: 'a', parentId: null, message: { role: 'user', content: 'hello' } };
  write(instance.home, {
    [`.pi/agent/sessions/linked/1_${pi.id}.jsonl`]: `${JSON.stringify(pi)}\n${JSON.stringify(said)}\n`,
  });
  await expect
    .poll(() => instance.run('resume', pi.id, '--yes'))
    .toMatchObject({ code: 1, stderr: expect.stringContaining(`paddock trash restore ${entry}`) });

  expect((await instance.run('resume', lost.id)).stderr).toContain('/no/such/place is gone');
  rmSync(lost.path);
  expect((await instance.run('resume', lost.id)).stderr).toContain('The log of that conversation is gone');
});
