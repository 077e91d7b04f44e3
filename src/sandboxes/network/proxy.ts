// A sandbox's only way out: an HTTP proxy on a Unix socket, in a process of its own so that it outlives the server.
// It runs in the sandbox's folder, reads `policy.json` there for each request, and adds what it refuses to `refused`.
// It ends when its input does.

import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { appendFileSync, read, readFileSync, rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { connect, type Socket } from 'node:net';
import { networkInterfaces } from 'node:os';
import { type Duplex, pipeline } from 'node:stream';
import { HOST_PATTERN } from '../../protocol/network.ts';
import { announce } from './announce.ts';
import {
  bare,
  type Destination,
  destinationOf,
  entryFor,
  isLocalAddress,
  mayAsk,
  mayReach,
  type Policy,
} from './policy.ts';
import { PUBLISHED, publish } from './published.ts';

const MOST_REFUSALS = 50;
const MOST_CONNECTIONS = 512;

class Refusal extends Error {}

const refused = new Set<string>();

/** The host's own proxy, if it has one. It looks names up itself. */
const upstream = process.env.PADDOCK_UPSTREAM_PROXY ? new URL(process.env.PADDOCK_UPSTREAM_PROXY) : null;

function refuse(destination: Destination | null): never {
  const entry = destination ? entryFor(destination) : '';
  if (
    HOST_PATTERN.test(entry) &&
    !entry.includes('*') &&
    entry.length < 270 &&
    !refused.has(entry) &&
    refused.size < MOST_REFUSALS
  ) {
    refused.add(entry);
    appendFileSync('refused', `${entry}\n`);
  }
  throw new Refusal(`This task's network policy does not allow ${entry || 'that'}. Its user can allow it in Paddock.`);
}

async function throughUpstream(
  { hostname, port: own, username, password }: URL,
  { host, port }: Destination,
): Promise<Socket> {
  const credentials = btoa(decodeURIComponent(`${username}:${password}`));
  const headers = username ? { 'proxy-authorization': `Basic ${credentials}` } : {};
  const asking = request({
    host: bare(hostname),
    port: own,
    method: 'CONNECT',
    path: `${host}:${port}`,
    headers,
  }).end();
  const [{ statusCode }, socket] = await once(asking, 'connect');
  if (statusCode === 200) return socket;
  socket.destroy();
  throw new Error(`The host's proxy answered ${statusCode}.`);
}

const readPolicy = (): Policy => JSON.parse(readFileSync('policy.json', 'utf8'));

const ownAddresses = () => Object.values(networkInterfaces()).flatMap((all = []) => all.map(({ address }) => address));

async function reach(destination: Destination | null): Promise<Socket> {
  const policy = readPolicy();
  if (!destination || !mayAsk(policy, destination)) refuse(destination);
  const addresses = await lookup(bare(destination.host), { all: true }).catch((error) =>
    upstream ? [] : Promise.reject(error),
  );
  const own = ownAddresses();
  if (!addresses.every(({ address }) => mayReach(policy, destination, address, own))) refuse(destination);
  if (upstream && !addresses.some(({ address }) => isLocalAddress(address)))
    return throughUpstream(upstream, destination);
  // It connects to the addresses that were checked, and not to what the name means by then.
  const socket = connect({
    host: bare(destination.host),
    port: destination.port,
    allowHalfOpen: true,
    noDelay: true,
    autoSelectFamily: true,
    lookup: (_, __, found) => found(null, addresses),
  });
  await once(socket, 'connect');
  // Node does not list an interface that has no carrier, such as Docker's idle bridge. Both ends then have one address.
  const { remoteAddress, localAddress } = socket;
  if (remoteAddress && localAddress && !mayReach(policy, destination, remoteAddress, [localAddress])) {
    socket.destroy();
    refuse(destination);
  }
  return socket;
}

const statusOf = (error: unknown) => (error instanceof Refusal ? 403 : 502);

const server = createServer({ requestTimeout: 0 }, async (incoming, response) => {
  try {
    if (!incoming.url) throw new Error('The request names no address.');
    const socket = await reach(destinationOf(incoming.url));
    const { pathname, search, host } = new URL(incoming.url);
    const { 'proxy-connection': _, 'proxy-authorization': __, ...headers } = incoming.headers;
    const options = {
      method: incoming.method,
      path: pathname + search,
      headers: { ...headers, host, connection: 'close' },
    };
    const outgoing = request({ ...options, createConnection: () => socket }, (answer) =>
      pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.headers), () => socket.destroy()),
    );
    incoming.pipe(outgoing.on('error', () => response.destroy()));
    response.on('close', () => socket.destroy());
  } catch (error) {
    response.writeHead(statusOf(error)).end(`${(error as Error).message}\n`);
  }
});

function tunnel(client: Duplex, socket: Socket): void {
  client.write('HTTP/1.1 200 Connected\r\n\r\n');
  pipeline(client, socket, client, () => {});
}

const published = new Map(readPolicy().published?.map((port) => [`${PUBLISHED}:${port}`, publish(port, tunnel)]));

server.on('connect', async ({ url }, client: Duplex, head) => {
  client.on('error', () => {});
  const offer = url && published.get(url);
  if (offer) return offer(client);
  try {
    const socket = await reach(destinationOf(`http://${url}`));
    socket.write(head);
    tunnel(client, socket);
  } catch (error) {
    client.end(`HTTP/1.1 ${statusOf(error)} ${(error as Error).message.replace(/[^ -~]/g, '')}\r\n\r\n`);
  }
});

// Keys that are typed for the agent reach this process too.
for (const name of ['SIGINT', 'SIGQUIT', 'SIGTSTP', 'uncaughtException']) process.on(name, () => {});
// It blocks a thread, since kqueue misses the end of a named pipe. An exit would wait for any lookup that hangs.
read(0, () => process.kill(process.pid, 'SIGKILL'));
server.maxConnections = MOST_CONNECTIONS;
rmSync('net/proxy', { force: true });
server.listen('net/proxy', () => announce(process.pid));
