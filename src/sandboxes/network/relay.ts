// Runs inside a sandbox, which has only a loopback of its own. It carries connections from there to the proxy's socket:
// those to its own port as they are, and those to each port that it is given to the same port of the host.

import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { announce } from './announce.ts';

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

function tunnel(port: number, client: Socket, proxy: Socket): void {
  proxy.write(`CONNECT localhost:${port} HTTP/1.1\r\n\r\n`);
  proxy.once('data', (answer: Buffer) => {
    if (!answer.toString('latin1').startsWith('HTTP/1.1 200')) return void client.resetAndDestroy();
    client.write(answer.subarray(answer.indexOf('\r\n\r\n') + 4));
    join(client, proxy);
  });
}

for (const name of ['SIGINT', 'SIGQUIT', 'SIGTSTP', 'SIGHUP']) process.on(name, () => {});
// An agent that ends every `node` must not end its own network.
process.title = 'paddock-relay';
for (const port of ports.map(Number))
  await listen(port, (client, proxy) => tunnel(port, client, proxy)).catch(() => {});
announce(await listen(0, join));
