// Stands in for the proxy that Miniflare puts beside each container, whose image is in no package. It enforces nothing,
// and prints the policy that it is given.

import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { rootCertificates } from 'node:tls';

createServer(async (request, response) => {
  if (request.url === '/egress') console.log(await text(request));
  response.end(request.url === '/ca' ? rootCertificates[0] : '');
}).listen(39001);
process.on('SIGTERM', () => process.exit());
