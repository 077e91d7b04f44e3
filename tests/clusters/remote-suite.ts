// What every kind of sandbox must do whose files live elsewhere.

import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { commits, createAgentTasks, RAN, wholeTask } from '../agents/tasks.ts';
import { agentTest } from '../rig/agents/index.ts';
import { commit, git } from '../rig/git.ts';
import { reboot } from '../rig/reboot.ts';
import { createTaskInstance } from '../rig/tasks.ts';

/** The sandboxes of these tests run on this machine, so a process can mark progress while no connection does. */
const MARK = `sh -c 'sleep 1000; :' "through-$PADDOCK_TASK" &`;
const getsThrough = ({ id }) =>
  expect.poll(() => spawnSync('pgrep', ['-f', `through-${id}`]).status, { timeout: 90_000, interval: 300 }).toBe(0);

/** `line()` is the way to it, which can be cut. */
export function remoteSuite(test, kind, { options, line, available }) {
  const start = (more = {}) => createTaskInstance(kind, { ...options(), ...more });
  const withClaude = available ? agentTest('claude') : test;

  async function cutOff(instance, task) {
    onTestFinished(() => line().mend());
    line().cut();
    await expect.poll(async () => (await instance.now(task)).waiting).toContain('out of reach');
  }
  async function reconnect(instance, task) {
    line().mend();
    await expect.poll(async () => (await instance.now(task)).waiting, { timeout: 40_000 }).toBe(null);
  }

  test('the project goes in, the workspace and the home outlive a run, and a malformed commit does not come out', async () => {
    const instance = start();
    commit(instance.project, {
      large: Buffer.from(crypto.getRandomValues(new Uint8Array(60_000)))
        .toString('hex')
        .repeat(30),
    });
    const forge = `printf 'tree %s\\nparent %s\\nauthor nobody\\n\\nForged\\n' $(git rev-parse HEAD^{tree} HEAD) | git hash-object -t commit -w --stdin --literally`;
    const task = await instance.task(`case $PADDOCK_REPLY in
      '') head -c 3000000 /dev/urandom > random; git add random; git commit -qm Random; echo kept > draft; echo home > ~/note; wc -c < large;;
      read) cat draft ~/note;;
      forge) git update-ref HEAD $(${forge});;
    esac`);
    expect(await instance.reaches(task, 'review')).toMatchObject({ message: '3600000', commits: 1 });
    expect([git(instance.project, 'cat-file', '-s', `${task.branch}:random`), readdirSync(task.files)]).toEqual([
      '3000000\n',
      [],
    ]);
    await instance.ok('task', 'reply', task.id, 'read');
    expect((await instance.reaches(task, 'review')).message).toBe('kept\nhome');
    await instance.ok('task', 'reply', task.id, 'forge');
    expect((await instance.reaches(task, 'failed')).error).toMatch(/could not be saved[\s\S]*missingEmail/);
    expect(git(instance.project, 'log', '-1', '--format=%s', task.branch)).toBe('Random\n');
    await instance.ok('task', 'rm', task.id, '--force', '--yes');
    expect(existsSync(task.files)).toBe(false);
  });

  test('a command goes on while the connection is away, and gets nothing that was typed meanwhile', async () => {
    const instance = start();
    const script = `echo waiting; read first; echo "got $first"; sleep 2; seq 3000; echo counted
      ${MARK} read second; echo "then $second"; sleep 1000`;
    const task = await instance.prints(await instance.task(script), 'waiting');
    await instance.ok('send', task.pane, 'one', '--enter');
    await instance.prints(task, 'got one');
    await cutOff(instance, task);
    await instance.ok('send', task.pane, 'lost', '--enter');
    await instance.kill();
    await getsThrough(task);
    await reconnect(instance, task);
    await instance.prints(task, 'counted');
    await instance.ok('send', task.pane, 'two', '--enter');
    await instance.prints(task, 'then ');
    const lines = (await instance.read({ id: task.pane }, '--history')).trim().split('\n');
    const numbers = Array.from({ length: 3000 }, (_, index) => `${index + 1}`);
    expect(lines).toEqual(['waiting', 'one', 'got one', ...numbers, 'counted', 'two', 'then two']);
  });

  test('a large paste arrives whole, and a flood while the connection is away never waits, and ends in a redraw', async () => {
    const instance = start();
    const script = `stty -icanon; echo waiting; size=$(head -c 1000000 | wc -c); echo; echo "pasted $size"; sleep 2
      seq 2000000; trap 'echo "redrawn in $(stty size)"' WINCH; ${MARK} while :; do sleep 0.1; done`;
    const task = await instance.prints(await instance.task(script), 'waiting');
    await instance.ok('send', task.pane, '-', { input: 'x'.repeat(1_000_000) });
    await instance.prints(task, 'pasted 1000000');
    await cutOff(instance, task);
    await getsThrough(task);
    await reconnect(instance, task);
    await instance.prints(task, 'redrawn in 40 120');
    expect(await instance.read({ id: task.pane })).toMatch(/\n2000000\n(.*\n)?redrawn in 40 120/);
  });

  test('after this machine has gone down, the same pane rejoins the same command', async () => {
    const instance = start();
    const task = await instance.prints(
      await instance.task('echo "waiting as $$"; read word; echo "$word as $$ in $(stty size)"'),
      'waiting',
    );
    await reboot(instance);
    expect(await instance.now(task)).toMatchObject({ status: 'running', pane: task.pane });
    await reconnect(instance, task);
    await instance.ok('send', task.pane, 'back', '--enter');
    expect((await instance.reaches(task, 'review')).message).toMatch(/^waiting as (\d+)\nback\nback as \1 in 40 120$/);
  });

  withClaude('Claude Code asks, outlives the server, is sent back, is taken over and is merged', async () =>
    wholeTask('claude', await createAgentTasks(kind, options())),
  );

  withClaude(
    "Claude Code's open request outlives the connection and this machine, and can then be answered",
    async () => {
      const { instance, queue, request, inReview } = await createAgentTasks(kind, options());
      const task = await queue('claude', commits('one'));
      const asked = await request(task, 'git commit');
      await cutOff(instance, task);
      await reboot(instance);
      await reconnect(instance, task);
      expect(await instance.pane({ id: asked.pane })).toMatchObject({ state: 'blocked', reason: 'permission' });
      await instance.waitForText({ id: asked.pane }, 'git commit');
      await instance.ok('answer', asked.id, 'allow');
      await inReview(task, RAN, { commits: 1, pane: asked.pane });
    },
  );
}
