// The container's end of the bridge. It listens at each path that it is given, and carries connections over its own
// input and output, as streams of one HTTP/2 session.

import { once } from 'node:events';
import { connect } from 'node:http2';
import { createServer } from 'node:net';
import { Duplex, pipeline } from 'node:stream';
import { withSocketAddress } from '../../platform/unix-socket.ts';

// An agent that ends every `node` must not end its own network.
process.title = 'paddock-bridge';
const createConnection = () => Duplex.from({ readable: process.stdin, writable: process.stdout });
const session = connect('http://host', { createConnection }).on('close', () => process.exit());

for (const [index, path] of process.argv.slice(2).entries()) {
  const server = createServer({ allowHalfOpen: true }, (client) => {
    pipeline(client, session.request({ ':method': 'POST', ':path': `/${index}` }), client, () => {});
  });
  withSocketAddress(path, (address) => server.listen(address));
  await once(server, 'listening');
}
