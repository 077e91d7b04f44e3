import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { WebSocketServer } from 'ws';
import type { Link } from '../../protocol/frames.ts';
import { MAX_CLIENT_FRAME } from '../../protocol/limits.ts';
import { WEB_SUBPROTOCOL } from '../../protocol/messages.ts';
import type { Credentials } from './credentials.ts';
import { webSocketLink } from './websocket-link.ts';

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; font-src 'self'; img-src 'self' data:; " +
    'frame-src http://localhost:* http://127.0.0.1:*; ' +
    "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-frame-options': 'DENY',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
};

export interface WebOptions {
  port: number;
  assets: string;
  credentials: Credentials;
  accept(link: Link): void;
}

/** Whether a request names this server, and comes from its own page or from no page at all. */
function isOurs({ headers: { host, origin }, socket }: IncomingMessage): boolean {
  const named = ['127.0.0.1', 'localhost'].some((name) => host === new URL(`http://${name}:${socket.localPort}`).host);
  return named && (origin === undefined || origin === `http://${host}`);
}

const bearer = (header = '') => header.replace(/^Bearer /, '');

function createApp({ assets, credentials }: WebOptions): Hono {
  return new Hono()
    .use(async (context, next) => {
      await next();
      // The names of assets change with their content.
      const lasting = context.req.path.startsWith('/assets/') && context.res.ok;
      context.header('cache-control', lasting ? 'max-age=31536000, immutable' : 'no-store');
    })
    .post('/session', (context) => {
      const credential = credentials.redeem(bearer(context.req.header('authorization')));
      return credential ? context.json({ credential }) : context.body(null, 401);
    })
    .get('/session', (context) =>
      context.body(null, credentials.accepts(bearer(context.req.header('authorization'))) ? 204 : 401),
    )
    .get('*', serveStatic({ root: assets }));
}

/** Serves the web workspace on loopback, and gives the port. */
export async function serveWeb(options: WebOptions): Promise<number> {
  const handle = getRequestListener(createApp(options).fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    if (isOurs(request)) void handle(request, response);
    else response.writeHead(403).end('This address is not one that Paddock serves. Use the link from `paddock web`.\n');
  });

  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_CLIENT_FRAME,
    handleProtocols: () => WEB_SUBPROTOCOL,
  });
  server.on('upgrade', (request, socket, head) => {
    const refuse = (status: string) =>
      socket.on('error', () => {}).end(`HTTP/1.1 ${status}\r\nconnection: close\r\n\r\n`);
    const [protocol, credential = ''] = request.headers['sec-websocket-protocol']?.split(/ *, */) ?? [];
    if (!isOurs(request)) refuse('403 Forbidden');
    else if (request.url !== '/ws') refuse('404 Not Found');
    else if (protocol !== WEB_SUBPROTOCOL || !options.credentials.accepts(credential)) refuse('401 Unauthorized');
    else sockets.handleUpgrade(request, socket, head, (webSocket) => options.accept(webSocketLink(webSocket)));
  });

  await once(server.listen(options.port, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}
