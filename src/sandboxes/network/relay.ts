// Runs inside a sandbox, which has only a loopback of its own. It carries connections from there to the proxy's socket:
// those to its own port as they are, and those to each port that it is given to the same port of the host.
// For a port that is given with a plus, it takes the host's connections.

import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { announce } from './announce.ts';
import { PUBLISHED } from './published.ts';

const RETRY_MS = 1000;

const [path = '', ...ports] = process.argv.slice(2);

async function listen(port: number, carry: (client: Socket, proxy: Socket) => void): Promise<number> {
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    const proxy = connect({ path, allowHalfOpen: true });
    client.on('error', () => proxy.destroy());
    carry(
      client,
      proxy.on('error', () => client.destroy()),
    );
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

const join = (client: Socket, proxy: Socket) => pipeline(client, proxy, client, () => {});

const afterHeaders = (answer: Buffer) => answer.subarray(answer.indexOf('\r\n\r\n') + 4);

function awaitVisitor(port: number): void {
  const proxy = connect({ path, allowHalfOpen: true }).on('error', () => {});
  const tryAgain = () => setTimeout(() => awaitVisitor(port), RETRY_MS);
  proxy.write(`CONNECT ${PUBLISHED}:${port} HTTP/1.1\r\n\r\n`);
  const end = () => proxy.destroy();
  proxy.on('end', end).on('close', tryAgain);
  proxy.once('data', (answer: Buffer) => {
    awaitVisitor(port);
    const server = connect({ host: 'localhost', port, allowHalfOpen: true, autoSelectFamily: true });
    server.write(afterHeaders(answer));
    join(server, proxy.off('end', end).off('close', tryAgain));
  });
}

function tunnel(port: number, client: Socket, proxy: Socket): void {
  proxy.write(`CONNECT localhost:${port} HTTP/1.1\r\n\r\n`);
  proxy.once('data', (answer: Buffer) => {
    if (!answer.toString('latin1').startsWith('HTTP/1.1 200')) return void client.resetAndDestroy();
    client.write(afterHeaders(answer));
    join(client, proxy);
  });
}

for (const name of ['SIGINT', 'SIGQUIT', 'SIGTSTP', 'SIGHUP']) process.on(name, () => {});
// An agent that ends every `node` must not end its own network.
process.title = 'paddock-relay';
for (const given of ports) {
  const port = Number(given);
  if (given.startsWith('+')) awaitVisitor(port);
  else await listen(port, (client, proxy) => tunnel(port, client, proxy)).catch(() => {});
}
announce(await listen(0, join));
