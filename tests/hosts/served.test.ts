import { createDecipheriv, createECDH, hkdfSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer, request } from 'node:https';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { Connection } from '../../src/client/connection.ts';
import { webSocketLink } from '../../src/platform/websocket-link.ts';
import { contract } from '../../src/protocol/contract/index.ts';
import { FrameKind } from '../../src/protocol/frames.ts';
import { createInstance } from '../rig/instance.ts';
import { testUnless } from '../rig/programs.ts';
import { freePort } from '../rig/sshd.ts';
import { startStandIn } from '../rig/stand-in.ts';
import { createCertificate, startNginx } from '../rig/tls.ts';

const test = testUnless(['/usr/bin/openssl', '/usr/sbin/nginx'].filter((program) => !existsSync(program)));

/** Acts as a device does. */
function deviceOf(instance, origin, { ca }) {
  const post = async (token, headers = {}) => {
    const asking = request(`${origin}/session`, {
      method: 'POST',
      ca,
      servername: 'localhost',
      headers: { authorization: `Bearer ${token}`, ...headers },
    });
    const [response] = await once(asking.end(), 'response');
    return { status: response.statusCode, body: await text(response) };
  };
  const token = async (...flags) => (await instance.json('pair', ...flags)).url.split('token=')[1];
  const open = (credential, options = {}, dialling = {}) =>
    new Promise((resolve, reject) => {
      const socket = new WebSocket(`${origin}/ws`, ['paddock', credential].filter(Boolean), { ca, ...options });
      onTestFinished(() => socket.terminate());
      socket
        .on('error', reject)
        .on('upgrade', ({ socket: carrier }) =>
          socket.on('open', () => resolve(Connection.open(webSocketLink(socket, carrier), 'a phone', dialling))),
        );
    });
  return {
    post,
    token,
    open,
    pair: async (...flags) => JSON.parse((await post(await token(...flags))).body).credential,
  };
}

async function serveWithTls(instance) {
  const tls = createCertificate(instance.root);
  const { url } = await instance.json(
    'serve',
    '--cert',
    tls.cert,
    '--key',
    tls.key,
    '--listen',
    '127.0.0.1',
    '--port',
    '0',
  );
  return { ...deviceOf(instance, url, tls), url, tls };
}

test('a link pairs one device, whose credential is stored hashed and can be revoked, and guessing is limited', async () => {
  const instance = createInstance();
  expect((await instance.run('serve', '--listen', '0.0.0.0', '--public-url', 'https://a.test')).stderr).toContain(
    'Plain HTTP on 0.0.0.0',
  );
  expect((await instance.run('pair')).stderr).toContain('Run `paddock serve` first');
  const device = await serveWithTls(instance);
  const token = await device.token('--name', 'phone');
  expect((await device.post(token, { host: 'evil.test' })).status).toBe(403);
  const { credential } = JSON.parse((await device.post(token)).body);
  expect((await device.post(token)).status).toBe(401);
  const localToken = (await instance.json('web', '--no-open')).url.match(/token=([^&]+)/)[1];
  expect((await device.post(localToken)).status).toBe(401);
  await expect(device.open(credential, { origin: 'https://evil.test' })).rejects.toThrow('403');
  for (const file of readdirSync(instance.state).filter((name) => name.startsWith('paddock.db')))
    expect(readFileSync(join(instance.state, file), 'latin1')).not.toContain(credential);

  await instance.kill();
  await expect.poll(() => instance.json('serve')).toMatchObject({ url: device.url });
  const statuses = [];
  for (let guess = 0; guess < 11; guess++) statuses.push((await device.post(`guess${guess}`)).status);
  expect([statuses[9], statuses[10], (await device.post(await device.token())).status]).toEqual([401, 429, 429]);
  const connection = await device.open(credential);
  const cut = new Promise((resolve) => Object.assign(connection, { onClose: resolve }));
  expect(await instance.json('device', 'ls')).toMatchObject([{ name: 'phone', rights: 'full', push: false }]);
  await instance.ok('device', 'revoke', 'Phone');
  await cut;
  await expect(device.open(credential)).rejects.toThrow(/401|429/);
  await instance.ok('serve', '--off');
  await expect(device.open(credential)).rejects.toThrow('ECONNREFUSED');
});

test('a served host keeps no device for an addition that was refused, or for a host that was removed', async () => {
  const [instance, hub] = [createInstance(), createInstance()];
  const { tls } = await serveWithTls(instance);
  const add = async (name) =>
    hub.run('host', 'add', name, '--url', (await instance.json('pair', '--name', name)).url, '--ca', tls.cert);
  expect([await add('far'), await add('again')]).toMatchObject([{ code: 0 }, { code: 1 }]);
  await expect.poll(() => instance.json('device', 'ls')).toMatchObject([{ name: 'far' }]);
  await hub.ok('host', 'rm', 'far');
  await expect.poll(() => instance.json('device', 'ls')).toEqual([]);
});

const LOOKING =
  `agents.list agents.explain checkouts.list checkouts.names checkouts.changed checkouts.unwatch groups.list
  groups.inspect groups.find history.list history.search history.searchScrollback history.page history.ofPane history.changed
  history.unfollow hosts.list hosts.lastKnown inbox.list inbox.log mail.list notes.get panes.list panes.get panes.read panes.wait
  panes.loads panes.whereabouts prompts.wait prompts.list review.changes review.diff review.comments server.status tasks.list
  tasks.get tasks.commits usage.quotas usage.tokens views.open views.update views.close views.freeze views.thaw views.search
  views.copy workspaces.list merges.ready merges.wait tasks.compare tasks.report`.split(/\s+/);

test('every procedure is walked with an observe-only credential, also through another host, and with none', async () => {
  const [instance, hub] = [createInstance(), createInstance()];
  const [device, hubDevice] = [await serveWithTls(instance), await serveWithTls(hub)];
  await hub.ok('host', 'add', 'far', '--url', (await instance.json('pair')).url, '--ca', device.tls.cert);
  const pane = await instance.recorder();
  await hub.ok('--host', 'far', 'send', pane.id, 'a');
  const paths = Object.entries(contract).flatMap(([area, procedures]) =>
    Object.keys(procedures).map((name) => [area, name]),
  );

  const direct = await device.open(await device.pair('--observe'));
  for (const connection of [direct, await hubDevice.open(await hubDevice.pair('--observe'), {}, { host: 'far' })]) {
    connection.send({ type: 'hello', protocol: 1, label: 'with full rights, please' });
    const allowed = [];
    for (const path of paths) {
      const { code } = (await connection.call(path, {}).catch((error) => error)) ?? {};
      if (code !== 'forbidden') allowed.push(path.join('.'));
    }
    expect([connection.welcome.observing, allowed.sort()]).toEqual([true, LOOKING.toSorted()]);
    await connection.api.views.open({
      view: 1,
      pane: pane.id,
      viewport: { role: 'desktop', size: { cols: 33, rows: 11 } },
    });
    connection.link.send({ kind: FrameKind.input, number: 1, body: Buffer.from('x') });
    expect(await connection.api.panes.get({ pane: pane.id })).toMatchObject({ cols: 120, control: null });
  }
  await instance.ok('send', pane.id, 'b');
  await expect.poll(pane.received).toBe('ab');

  // The socket is the only way to a procedure.
  await expect(device.open('')).rejects.toThrow('401');
  for (const path of paths) {
    const [response] = await once(
      request(`${device.url}/${path.join('/')}`, { method: 'POST', ca: device.tls.ca }).end('{}'),
      'response',
    );
    expect(response.resume().statusCode, `${path}`).toBe(404);
  }
  await instance.ok(
    'device',
    'revoke',
    (await instance.json('device', 'ls')).find(({ rights }) => rights === 'full').id,
  );
  await expect
    .poll(() => hub.json('host', 'ls'))
    .toMatchObject([{ status: 'offline', retrying: false, detail: expect.stringContaining('revoked') }]);
});

/** RFC 8291. */
function decrypt(message, keys, auth) {
  const [salt, sender, sealed] = [message.subarray(0, 16), message.subarray(21, 86), message.subarray(86)];
  const info = Buffer.concat([Buffer.from('WebPush: info\0'), keys.getPublicKey(), sender]);
  const secret = Buffer.from(hkdfSync('sha256', keys.computeSecret(sender), auth, info, 32));
  const derive = (label, length) =>
    Buffer.from(hkdfSync('sha256', secret, salt, `Content-Encoding: ${label}\0`, length));
  const decipher = createDecipheriv('aes-128-gcm', derive('aes128gcm', 16), derive('nonce', 12)).setAuthTag(
    sealed.subarray(-16),
  );
  const plain = Buffer.concat([decipher.update(sealed.subarray(0, -16)), decipher.final()]);
  return JSON.parse(plain.subarray(0, plain.lastIndexOf(2)));
}

test('behind nginx a quiet terminal stays open, and a phone that asked for it gets a push for a request, and one after a snooze', async () => {
  // Both the heartbeat and nginx's patience of 30 s are five times as short.
  const instance = createInstance({ env: { PADDOCK_TEST_HURRY: 'heartbeat:5' }, config: 'notify = "touch ~/alerted"' });
  const [tls, port] = [createCertificate(instance.root), await freePort()];
  instance.env.NODE_EXTRA_CA_CERTS = tls.cert;
  const origin = await startNginx(instance.root, tls, port, 6);
  await instance.ok('serve', '--public-url', origin, '--port', `${port}`);
  const device = deviceOf(instance, origin, tls);
  const credential = await device.pair();
  // It sends nothing by itself, as a browser does not.
  const quiet = new WebSocket(`${origin}/ws`, ['paddock', credential], { ca: tls.ca, origin });
  await once(quiet, 'open');
  const idle = Promise.race([once(quiet, 'close'), once(quiet, 'ping').then(() => once(quiet, 'ping'))]);

  const [keys, auth, pushes] = [createECDH('prime256v1'), randomBytes(16), []];
  const service = createServer({ cert: tls.ca, key: readFileSync(tls.key) }, async (incoming, response) => {
    pushes.push({
      authorization: incoming.headers.authorization,
      message: decrypt(await buffer(incoming), keys, auth),
    });
    response.writeHead(pushes.length > 2 ? 410 : 201).end();
  });
  await once(service.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => service.close());
  const agent = await startStandIn(instance, { options: ['--name', 'ada'] });
  const ask = async (message) => {
    await agent.report('working');
    await agent.report('blocked', { kind: 'permission', message });
  };
  await ask('before push is on');
  await expect.poll(() => existsSync(join(instance.home, 'alerted'))).toBe(true);
  const { api } = await device.open(credential);
  const endpoint = `https://127.0.0.1:${service.address().port}/push`;
  await api.devices.setPush({
    subscription: { endpoint, keys: { p256dh: keys.generateKeys('base64url'), auth: auth.toString('base64url') } },
  });
  await ask('rm -rf <b>é</b>');
  const [item] = await instance.json('inbox');
  await expect
    .poll(() => pushes)
    .toEqual([
      {
        authorization: expect.stringContaining((await api.devices.pushKey({})).key),
        message: {
          title: 'ada needs permission · project',
          body: 'rm -rf <b>é</b>',
          host: null,
          item: item.id,
        },
      },
    ]);
  await instance.ok('snooze', item.id, '--for', '1s');
  await expect.poll(() => pushes[1]?.message).toMatchObject({ item: item.id, again: true });
  await ask('to a phone that has unsubscribed');
  await expect.poll(() => instance.json('device', 'ls')).toMatchObject([{ push: false }]);

  await idle;
  expect([quiet.readyState, pushes.length]).toEqual([WebSocket.OPEN, 3]);
  quiet.terminate();
});
