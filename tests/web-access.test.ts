import { request } from 'node:http';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { createInstance } from './rig/instance.ts';

const fetchFrom = ({ port }, path, headers = {}, method = 'GET') =>
  new Promise((resolve, reject) => {
    const sent = request({ host: '127.0.0.1', port, path, method, headers, agent: false }, async (response) => {
      const body = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, headers: response.headers, body });
    });
    sent.on('error', reject).end();
  });

/** 101 if the socket opens, and otherwise the status that refused it. */
const dial = ({ port }, credential, headers = {}) =>
  new Promise((resolve) => {
    const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`, credential ? ['paddock', credential] : [], { headers });
    socket.on('unexpected-response', (_, response) => resolve(response.statusCode));
    socket.on('open', () => {
      socket.terminate();
      resolve(101);
    });
  });

async function newLink(instance, ...options) {
  const url = new URL((await instance.json('web', '--no-open', ...options)).url);
  return { port: url.port, origin: url.origin, token: new URLSearchParams(url.hash.slice(1)).get('token') };
}

const redeem = (link) => fetchFrom(link, '/session', { authorization: `Bearer ${link.token}` }, 'POST');

test('a link works once, leaves earlier ones valid, sets no cookie, and outlives the server', async () => {
  const instance = createInstance();
  const [first, second] = [await newLink(instance), await newLink(instance)];
  const signedIn = await redeem(first);
  expect(signedIn.headers['set-cookie']).toBeUndefined();
  expect((await redeem(first)).status).toBe(401);
  expect(await dial(second, second.token)).toBe(401);

  await instance.kill();
  await expect.poll(async () => (await fetchFrom(second, '/session')).status).toBe(401);
  expect((await redeem(second)).status).toBe(200);
  expect(await dial(first, JSON.parse(signedIn.body).credential)).toBe(101);
});

test('a socket needs a credential and our own origin, and another name for this address gets nothing', async () => {
  const link = await newLink(createInstance());
  const { credential } = JSON.parse((await redeem(link)).body);
  expect(await dial(link, credential, { origin: link.origin })).toBe(101);
  expect(await dial(link, undefined, { origin: link.origin })).toBe(401);
  expect(await dial(link, 'made-up', { origin: link.origin })).toBe(401);
  for (const origin of ['http://other.test', 'null', `http://127.0.0.1:${Number(link.port) + 1}`]) {
    expect(await dial(link, credential, { origin }), origin).toBe(403);
  }
  const rebound = { host: `other.test:${link.port}`, origin: `http://other.test:${link.port}` };
  expect(await dial(link, credential, rebound)).toBe(403);
  expect((await fetchFrom(link, '/', rebound)).status).toBe(403);
});

test('pages cannot be framed, run no foreign script, and reach no file outside the app', async () => {
  const link = await newLink(createInstance());
  const { headers } = await fetchFrom(link, '/');
  expect(headers['content-security-policy']).toMatch(/default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
  for (const path of ['/../package.json', '/%2e%2e/package.json', '/..%2fpackage.json']) {
    expect([400, 404], path).toContain((await fetchFrom(link, path)).status);
  }
});

test('a port that is in use is named', async () => {
  const { port } = await newLink(createInstance());
  const refused = await createInstance().run('web', '--no-open', '--port', port);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining(`Port ${port} is in use`) });
});
