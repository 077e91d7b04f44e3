// A sandbox cannot be connected to. So for each published port its relay keeps a request open with the proxy, which answers
// that once a client has come.

import { createServer, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';

/** The host that such a request names. No name server knows it. */
export const PUBLISHED = 'published.invalid';

/** Listens on the host's loopback, and gives what takes the relay's requests. */
export function publish(port: number, join: (request: Duplex, client: Socket) => void): (request: Duplex) => void {
  const clients: Socket[] = [];
  let waiting: Duplex | undefined;
  const match = () => {
    const client = waiting && clients.shift();
    if (!waiting || !client) return;
    join(waiting, client);
    waiting = undefined;
  };
  createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    clients.push(client.on('error', () => {}));
    match();
  }).listen(port, '127.0.0.1');
  return (request) => {
    waiting?.destroy();
    waiting = request;
    match();
  };
}
