// What changes on a machine while a server runs there, and what a machine limits.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants, copyFileSync, existsSync, mkdirSync, realpathSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { contentOf, createRepository, write } from './rig/git.ts';
import { createInstance, isAlive } from './rig/instance.ts';
import { testWith } from './rig/programs.ts';

/** Starts the server on a Node that is no more on the login PATH than one in Homebrew's cellar is. */
async function onOwnNode(instance) {
  const node = join(instance.root, 'old-node/bin/node');
  mkdirSync(dirname(node), { recursive: true });
  copyFileSync(process.execPath, node, constants.COPYFILE_FICLONE);
  const start = spawn(node, [instance.cli[1], 'server', 'start'], { env: instance.env, stdio: 'ignore' });
  await once(start, 'exit');
  return node;
}

const nodeOf = ({ pid }) => realpathSync(`/proc/${pid}/exe`);

test("when its Node is deleted, the server moves to the user's present one with every pane", async () => {
  const instance = createInstance();
  const node = await onOwnNode(instance);
  const pane = await instance.recorder();
  const { pid } = await instance.status();
  rmSync(node);
  await expect.poll(() => isAlive(pid)).toBe(false);
  expect(nodeOf(await instance.status())).toBe(process.execPath);
  expect(realpathSync(join(instance.state, 'builds/good/node'))).toBe(process.execPath);
  await instance.ok('send', pane.id, 'still here');
  await expect.poll(pane.received).toBe('still here');
});

test('with no Node on the login PATH doctor says so, and a command brings a server back after a crash', async () => {
  const instance = createInstance({ env: { PATH: '/nowhere' } });
  instance.expectsErrors = true;
  write(instance.home, { '.profile': 'PATH=/nowhere' });
  const node = await onOwnNode(instance);
  const pane = await instance.json('new', '--', '/bin/cat');
  renameSync(dirname(node), `${dirname(node)}-away`);
  await expect.poll(async () => (await instance.run('doctor')).stdout).toMatch(/failed +server-node +The Node that/);
  await instance.kill();
  expect(await instance.pane(pane)).toMatchObject({ pid: pane.pid, exitCode: null });
  expect((await instance.status()).problems).toEqual([]);
});

async function startSshAgent({ root }, name) {
  const socket = join(root, name);
  const agent = spawn('ssh-agent', ['-D', '-a', socket], { stdio: 'ignore' });
  onTestFinished(() => void agent.kill('SIGKILL'));
  await expect.poll(() => existsSync(socket)).toBe(true);
  return { socket, end: () => agent.kill('SIGKILL') && once(agent, 'exit') };
}

testWith('ssh-agent')("panes follow the user's newest login to its SSH agent", async () => {
  const instance = createInstance();
  const [first, second, third, special] = await Promise.all(
    ['first', 'second', 'third', 'special'].map((name) => startSshAgent(instance, name)),
  );
  const from = ({ socket }, more) => ({ env: { SSH_AUTH_SOCK: socket, ...more } });
  const agentOf = async ({ id }) => {
    await instance.ok('send', id, `echo "$SSH_AUTH_SOCK" > ${id}~; mv ${id}~ ${id}`, '--enter');
    await expect.poll(() => existsSync(join(instance.project, id))).toBe(true);
    const named = contentOf(instance.project, id).trim();
    rmSync(join(instance.project, id));
    return realpathSync(named);
  };
  const early = await instance.json('new', from(first));
  const own = await instance.json('new', from(special));
  expect([await agentOf(early), await agentOf(own)]).toEqual([first.socket, special.socket]);

  await first.end();
  await instance.ok('ls', from(second));
  const fromWorkspace = await (await instance.client()).api.panes.create({ cwd: instance.project });
  expect([await agentOf(early), await agentOf(fromWorkspace)]).toEqual([second.socket, second.socket]);

  // The second login's network has gone, and its socket has not.
  await instance.ok('ls', from(third, { SSH_TTY: '/dev/pts/9' }));
  expect([await agentOf(early), await agentOf(own)]).toEqual([third.socket, special.socket]);

  // Start-up files may keep a link of their own, and point it at whatever a new shell was given.
  const kept = join(instance.root, 'kept');
  symlinkSync(second.socket, kept);
  await instance.ok('ls', from({ socket: kept }, { SSH_TTY: '/dev/pts/9' }));
  await instance.ok('send', early.id, `ln -sf "$SSH_AUTH_SOCK" ${kept}`, '--enter');
  expect([await agentOf(early), realpathSync.native(kept)]).toEqual([second.socket, second.socket]);
});

testWith('tmux')('the question before a stop names what has left the pane and would end with it', async () => {
  const instance = createInstance();
  const pane = await instance.script(`tmux -S ${instance.root}/shared new -d -P -F 'server #{pid}.'; sleep 1000 & cat`);
  await instance.waitForText(pane, '.');
  const [, pid] = /server (\d+)/.exec(await instance.read(pane));
  expect((await instance.run('stop', pane.id)).stderr).toContain(`That also ends tmux: server (pid ${pid}), which`);
});

test('a low limit on open files refuses a pane by name, and leaves room for all else', async () => {
  const instance = createRepository({}, { through: ['sh', '-c', 'ulimit -n 160; exec "$@"', 'sh'] });
  const { api } = await instance.client();
  let refusal = '';
  for (let count = 0; count < 160 && !refusal; count++)
    await api.panes.create({ cwd: instance.project, args: ['cat'] }).catch((error) => {
      refusal = error.message;
    });
  expect(refusal).toContain('only 160 files open (`ulimit -n`)');
  expect((await instance.run('new', '--worktree', 'one')).stderr).toContain('`ulimit -n`');
  expect(await instance.json('worktree', 'ls')).toMatchObject([{ branch: 'one', error: null }]);
  await instance.kill();
  expect((await instance.panes()).filter(({ exitCode }) => exitCode !== null)).toEqual([]);
});
