import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { dialLocal } from '../../src/client/local.ts';
import { Redialling } from '../../src/client/redialling.ts';
import { createGroup, credentialOf } from './rig.ts';

function dial(instance, socket, credential = undefined) {
  const link = new Redialling(() => dialLocal({ socket: `${instance.state}/${socket}` }, 'a test', { credential }));
  onTestFinished(() => link.close());
  return link;
}

test('a member and the user write to each other in a thread, and only the recipient acknowledges', async () => {
  const instance = await createGroup();
  const client = await instance.client();
  const bystander = await instance.json('group', 'start-worker', '--name', 'other', '--', 'cat');
  const script =
    'paddock mail wait; paddock mail ack 1; printf "on it\\033[2J" | paddock mail reply 1 -; paddock mail read 2';
  const worker = await instance.worker(`read -r _; ${script}`, '--name', 'Ada');
  const send = ['mail', 'send', 'ADA', 'fix the build', '--key', 'k'];
  expect([await instance.ok(...send), await instance.ok(...send)]).toEqual(['1\n', '1\n']);
  expect(await instance.refused('mail', 'send', 'ada', 'something else', '--key', 'k')).toContain('another message');
  expect(await instance.refused('mail', 'ack', '1')).toContain('only its recipient');
  await instance.ok('mail', 'send', 'other', 'rm -rf\n');
  await instance.ok('mail', 'read', '1');
  expect(client.getSnapshot().state.mail[1]).toMatchObject({
    from: { name: 'user' },
    to: { name: 'Ada' },
    acknowledgedAt: null,
  });
  expect(JSON.stringify(client.getSnapshot().state)).not.toContain('fix the build');

  const answer = instance.run('mail', 'wait', '--thread', '1');
  await instance.ok('keys', 'ada', 'Enter');
  expect((await answer).stdout).toMatch(/^Message 3, in thread 1, from Ada to user.*\n {2}on it.?\[2J\n$/);
  expect((await answer).stdout).not.toContain('\x1b');
  await instance.exited(worker);
  expect(await instance.read(worker)).toMatch(/fix the build.*There is no message 2 to or from you/s);
  expect((await instance.read(bystander)).trim()).toBe('');
  expect((await instance.json('mail', 'ls', '--unacknowledged')).map(({ id }) => id)).toEqual([2, 3]);
  const [item] = await instance.json('inbox');
  expect(item).toMatchObject({ kind: 'mail', pane: null, mail: { id: 3, from: 'Ada' } });
  expect(await instance.ok('inbox')).toMatch(/Ada +mail.*paddock mail read 3/s);
  await client.api.inbox.snooze({ id: item.id, seconds: 3600 });
  await instance.kill();
  expect(await instance.json('inbox', '--all')).toMatchObject([{ id: item.id, snoozedUntil: expect.any(String) }]);
  await instance.ok('mail', 'ack', '3');
  expect(await instance.json('inbox', '--all')).toEqual([]);
  expect((await instance.run('mail', 'wait', '--timeout', '0')).code).toBe(3);
  expect(await instance.json('mail', 'clear', '--yes')).toEqual({ deleted: 2 });
  expect(await instance.refused('mail', 'send', 'main', '-', { input: 'é'.repeat(32 * 1024 + 1) })).toContain('64 KiB');
  expect(await instance.refused('mail', 'send', 'nobody', 'hi')).toContain('Write to user, main, other, Ada');

  const named = await instance.run('group', 'start-worker', '--name', 'User', '--', 'cat');
  const renamed = await instance.run('rename', 'other', 'main');
  for (const { stderr } of [named, renamed]) expect(stderr).toContain('A worker cannot be named');
});

test('of 10,000 messages sent through server kills, none is lost or doubled', async () => {
  const [TOTAL, SENDERS, KILLS] = [10_000, 20, 6];
  const instance = await createGroup();
  const user = dial(instance, 'server.sock');
  const main = dial(instance, 'tools/socket', credentialOf(await instance.pane({ id: instance.group.main.pane })));
  let sent = 0;
  const sending = Array.from({ length: SENDERS }, async (_, sender) => {
    for (let n = sender; n < TOTAL; n += SENDERS, sent++)
      await main.insist((api) => api.mail.send({ to: 'user', body: `${n}`, key: `${n}` }));
  });
  const killed = new Set();
  const killing = (async () => {
    for (let kill = 1; kill <= KILLS; kill++) {
      while (sent < (kill * TOTAL) / (KILLS + 1)) await sleep(5);
      const { pid } = await user.insist((api) => api.server.status({}));
      process.kill(pid, 'SIGKILL');
      killed.add(pid);
    }
  })();
  const received = [];
  while (received.length < TOTAL) {
    const batch = await user.insist((api) => api.mail.wait({ path: instance.project, limit: 500 }));
    await user.insist((api) => api.mail.acknowledge({ ids: batch.map(({ id }) => id) }));
    received.push(...batch.map(({ body }) => Number(body)));
  }
  await Promise.all([...sending, killing]);
  expect(killed.size).toBe(KILLS);
  expect(received.sort((a, b) => a - b)).toEqual(Array.from({ length: TOTAL }, (_, n) => n));
  expect(await instance.json('mail', 'ls')).toHaveLength(TOTAL);
});

test("a pane's credential reaches only the tools and mail, sees no state, and ends with its pane", async () => {
  const instance = await createGroup();
  const worker = await instance.worker('sleep 600');
  const connection = await dialLocal({ socket: `${instance.state}/tools/socket` }, 'a test', {
    credential: credentialOf(worker),
  });
  const heard = [];
  connection.onMessage = (message) => heard.push(message);
  connection.send({ type: 'watch' });
  const { contract } = await import('../../src/protocol/contract/index.ts');
  const { agentTools: _, mail: __, ...others } = contract;
  const paths = Object.entries(others).flatMap(([area, procedures]) =>
    Object.keys(procedures).map((name) => [area, name]),
  );
  for (const path of [...paths, ['mail', 'clear']])
    await expect(connection.call(path, {}), `${path}`).rejects.toMatchObject({ code: 'forbidden' });
  expect((await connection.api.agentTools.context({})).you).toMatchObject({ id: worker.id, role: 'worker' });
  await instance.ok('stop', worker.id, '--yes');
  await expect(connection.api.agentTools.context({})).rejects.toMatchObject({ code: 'unauthorized' });
  await expect(dial(instance, 'tools/socket').api.mail.list({})).rejects.toMatchObject({ code: 'unauthorized' });
  expect(heard).toEqual([]);
  connection.close();
});

test('mail that awaits the user stays published under newer mail, also after a restart', async () => {
  const instance = await createGroup();
  const client = await instance.client();
  const send = (to) => client.api.mail.send({ path: instance.project, to, body: 'text' });
  const { id } = await send('user');
  for (let count = 0; count < 55; count++) await send('main');
  const published = async () => Object.values((await instance.client()).getSnapshot().state.mail);
  const before = await published();
  expect([before.length, before[0].id]).toEqual([51, id]);
  await instance.kill();
  expect(await published()).toEqual(before);
  await instance.ok('mail', 'ack', `${id}`);
  await instance.ok('mail', 'send', 'main', 'one more');
  expect(await published()).toHaveLength(50);
});

test("a new main agent gets its workers' reports that the last one left, and not what the user told that one", async () => {
  const instance = await createGroup();
  const worker = dial(instance, 'tools/socket', credentialOf(await instance.worker('exec sleep 600')));
  await instance.ok('mail', 'send', 'main', 'for the first');
  await instance.ok('stop', 'boss', '--yes');
  await worker.api.mail.send({ to: 'main', body: 'the report' });
  const { main } = await instance.json('group', 'start', '--', 'sh', '-c', 'paddock mail wait');
  await instance.exited({ id: main.pane });
  expect((await instance.read({ id: main.pane })).trim()).toMatch(/^Message 2, .*\n {2}the report$/);
});
