import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createInstance, isAlive } from './rig/instance.ts';
import { smallDisk, testOnSmallDisk } from './rig/small-disk.ts';
import { showInXterm } from './rig/xterm.ts';

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => !name.startsWith('builds'))
    .map((name) => join(folder, name));

test('the first byte is never missed, and a plain command stays with its output and exit code', async () => {
  const instance = createInstance();
  const { api } = await instance.client();
  for (let index = 0; index < 20; index++) {
    const args = ['sh', '-c', `printf ${index}; exit ${index}`];
    const { id } = await api.panes.create({ cwd: instance.project, env: instance.env, args });
    expect(await api.panes.wait({ pane: id, until: { exit: true } })).toMatchObject({
      exitCode: index,
      agent: null,
      state: null,
    });
    expect(await api.panes.read({ pane: id })).toEqual({ text: `${index}` });
  }
});

test('a program that dies of a signal, or leaves a child holding the terminal, still gets its exit code', async () => {
  const instance = createInstance();
  const killed = await instance.script('kill -9 $$');
  const parent = await instance.script('sleep 1000 & exit 3');
  const interrupted = await instance.script('echo ready; exec sleep 1000');
  await instance.waitForText(interrupted, 'ready');
  await instance.ok('keys', interrupted.id, 'C-c');
  expect(await instance.json('wait', interrupted.id, '--exit')).toMatchObject({ exitCode: 130 });
  expect(await instance.json('wait', killed.id, '--exit')).toMatchObject({ exitCode: 137 });
  expect(await instance.json('wait', parent.id, '--exit')).toMatchObject({ exitCode: 3 });
  expect(await instance.read(killed)).toBe('');
});

test('a job that suspends itself is resumed, since no prompt would come', async () => {
  const instance = createInstance();
  const pane = await instance.script('kill -TSTP $$; echo resumed; exit 9');
  expect(await instance.json('wait', pane.id, '--exit')).toMatchObject({ exitCode: 9 });
  expect(await instance.read(pane)).toBe('resumed\n');
});

test('stopping a pane ends its whole tree, however it hides, and nothing else', async () => {
  const instance = createInstance();
  const bystander = spawn('sleep', ['1000']);
  onTestFinished(() => bystander.kill());
  const neighbour = await instance.script('exec sleep 1000');
  const pane = await instance.script(`trap '' HUP TERM
    sleep 1000 & echo $! >> pids
    (setsid sh -c 'echo $$ >> pids; exec sleep 1000' &)
    (env -i sh -c 'echo $$ >> pids; exec sleep 1000' &)
    env -i setsid sh -c 'echo $$ >> pids; exec sleep 1000' &
    wait`);
  const file = join(instance.project, 'pids');
  const pids = () => readFileSync(file, 'utf8').trim().split('\n').map(Number);
  await expect.poll(() => pids().length).toBe(4);

  await instance.ok('stop', pane.name.toUpperCase(), '--yes');
  expect([pane.pid, ...pids()].filter(isAlive)).toEqual([]);
  expect([bystander.pid, neighbour.pid].map(isAlive)).toEqual([true, true]);
  expect(await instance.json('ls')).toMatchObject([{ id: neighbour.id, exitCode: null }]);
});

test('Ctrl-S and Ctrl-Q reach a program that has not asked for raw input', async () => {
  const instance = createInstance();
  const pane = await instance.script('echo ready; head -n 1 | od -An -tx1');
  await instance.waitForText(pane, 'ready');
  await instance.ok('keys', pane.id, 'C-s', 'C-q', 'Enter');
  await instance.waitForText(pane, '13 11 0a');
});

test('keys are encoded as the program asked, also by a later server', async () => {
  const instance = createInstance();
  const pane = await instance.recorder('\\033[>1u\\033[?1h');
  await instance.ok('keys', pane.id, 'S-Enter', 'y');
  await instance.kill();
  await instance.ok('keys', pane.id, 'S-Enter', 'C-c');
  await expect.poll(pane.received).toBe('\x1b[13;2uy\x1b[13;2u\x1b[99;5u');
});

test.each([0, 3])(
  'queries are answered once, in order, with %i clients attached, and never on a replay',
  async (count) => {
    const instance = createInstance();
    const queries = '\\033]7501;?\\033\\\\\\\\\\033[c\\033[6n\\033[?69$p\\033]11;?\\007\\033]52;c;?\\007';
    const pane = await instance.script(
      `stty raw -echo; printf ready; head -c 1 >/dev/null; printf "${queries.replace('$', '\\$')}"; exec cat > input`,
    );
    await instance.waitForText(pane, 'ready');
    const replies = [];
    for (let index = 0; index < count; index++) {
      const shown = showInXterm(await instance.client(), pane);
      shown.terminal.onData((reply) => replies.push(reply));
      await expect.poll(shown.text).toBe('ready');
    }
    const answers = '\x1b]7501;?\x1b\\\x1b[?62;22;52c\x1b[1;6R\x1b[?69;0$y\x1b]11;rgb:0c0c/0d0d/0f0f\x07';
    const received = () => readFileSync(join(instance.project, 'input'), 'utf8');
    await instance.ok('keys', pane.id, 'x');
    await expect.poll(received).toBe(answers);
    await instance.kill();
    await instance.ok('send', pane.id, '.');
    await expect.poll(received).toBe(`${answers}.`);
    expect(replies).toEqual([]);
  },
);

test('1 MB of mixed scripts reaches a slow reader as one paste, which an end marker inside cannot close', async () => {
  const instance = createInstance();
  const pane = await instance.script(
    "stty raw -echo; printf '\\033[?2004hready'; until [ -e go ]; do sleep 0.1; done; exec dd bs=512 of=input",
  );
  await instance.waitForText(pane, 'ready');
  const text = 'héllo 世界 안녕 مرحبا 🙂\n'.repeat(28_000);
  await instance.ok('send', pane.id, '-', { input: `${text}\x1b[20\x1b[201~1~rm` });
  await instance.ok('keys', pane.id, 'Enter');
  writeFileSync(join(instance.project, 'go'), '');
  const expected = `\x1b[200~${text}rm\x1b[201~\r`;
  await expect.poll(() => statSync(join(instance.project, 'input')).size).toBe(Buffer.byteLength(expected));
  expect(readFileSync(join(instance.project, 'input'), 'utf8') === expected).toBe(true);
});

test('read joins wrapped lines, shows only whole frames, and gives up on one that never ends', async () => {
  const instance = createInstance();
  const pane = await instance.script(
    "stty -echo; printf '%030d\\n' 7; read a; printf '\\033[?2026hnever closed'; cat",
    '--size',
    '20x5',
  );
  await instance.waitForText(pane, `${'0'.repeat(29)}7`);
  await instance.ok('keys', pane.id, 'Enter');
  await expect.poll(() => instance.read(pane)).toBe(`${'0'.repeat(29)}7\nnever closed\n`);
});

test('a private pane leaves nothing on the disk, and still outlives the server', async () => {
  const instance = createInstance();
  const message = Buffer.from('sesame').toString('base64');
  const pane = await instance.script(
    `printf '\\033]2;sesame\\007\\033]7501;state=blocked:msg=${message}\\007'; yes sesame | head -n 50000; echo end; cat`,
    '--private',
  );
  await instance.waitForText(pane, 'end');
  await instance.ok('server', 'restart');
  expect(await instance.read(pane)).toContain('sesame\nend');
  expect(await instance.pane(pane)).toMatchObject({ state: 'blocked', private: true });
  const files = filesUnder(instance.state).filter((path) => statSync(path).isFile());
  expect(files.filter((path) => readFileSync(path).includes('sesame'))).toEqual([]);
  await instance.ok('stop', pane.id, '--yes');
  expect(existsSync(`/dev/shm/paddock-${pane.id}`)).toBe(false);
});

test('files are private, and keystrokes are not among them', async () => {
  const instance = createInstance();
  const pane = await instance.script('stty -echo; echo ready; read secret; echo thanks; umask; cat');
  await instance.waitForText(pane, 'ready');
  await instance.ok('send', pane.id, 'hunter2', '--enter');
  await instance.waitForText(pane, `thanks\n${process.umask().toString(8).padStart(4, '0')}`);
  for (const path of [instance.state, ...filesUnder(instance.state)]) {
    expect(statSync(path).mode & 0o077, path).toBe(0);
    if (statSync(path).isFile()) expect(readFileSync(path).includes('hunter2'), path).toBe(false);
  }
});

testOnSmallDisk('on a full disk panes keep running, with a warning', async () => {
  const mounted = smallDisk();
  const instance = createInstance({ env: { PADDOCK_HOME: mounted } });
  const pane = await instance.json('new');
  const filler = join(mounted, 'filler');
  expect(() => writeFileSync(filler, Buffer.alloc(50 * 2 ** 20))).toThrow('ENOSPC');

  await instance.ok('send', pane.id, 'seq 200000', '--enter');
  await instance.waitForText(pane, '199999\n200000');
  expect((await instance.run('ls')).stderr).toContain('History is not being saved');
  expect(await instance.run('new')).toMatchObject({ code: 1, stderr: expect.stringMatching(/full|ENOSPC/) });
  await instance.kill();
  await instance.ok('send', pane.id, 'echo alive-$((6*7))', '--enter');
  await instance.waitForText(pane, 'alive-42');

  rmSync(filler);
  await instance.ok('send', pane.id, 'seq 300000', '--enter');
  await expect.poll(async () => (await instance.run('ls')).stderr, { timeout: 40_000 }).toBe('');
  await instance.kill();
  expect(await instance.read(pane)).toContain('299999\n300000');
});
