import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type Server } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { WebSocketServer } from 'ws';
import { webSocketLink } from '../../platform/websocket-link.ts';
import type { Link } from '../../protocol/frames.ts';
import type { Device } from '../../protocol/host.ts';
import { MAX_CLIENT_FRAME } from '../../protocol/limits.ts';
import { WEB_SUBPROTOCOL } from '../../protocol/messages.ts';
import { Attempts } from './attempts.ts';
import type { Devices } from './devices.ts';

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; font-src 'self'; img-src 'self' data:; " +
    'frame-src http://localhost:* http://127.0.0.1:*; ' +
    "connect-src 'self'; manifest-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-frame-options': 'DENY',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
};

export interface WebOptions {
  port: number;
  assets: string;
  devices: Devices;
  accept(link: Link, device: Device): void;
  /** For other devices. Without it, this listens on loopback for this machine's browsers. */
  served?: {
    listen: string;
    /** The address that those devices use, given the port that was bound. */
    url(port: number): URL;
    /** Without it, a proxy on this machine ends TLS. */
    secure: ((handle: RequestListener) => Server) | undefined;
  };
}

export interface Listening {
  port: number;
  /** Cuts its connections too. */
  close(): void;
}

/** Whether a request names this server, and comes from its own page or from no page at all. */
function isOurs(
  { headers: { host, origin }, socket: { localPort = 0 } }: IncomingMessage,
  { served }: WebOptions,
): boolean {
  const local = ['127.0.0.1', 'localhost', '[::1]'].some(
    (name) => host === new URL(`http://${name}:${localPort}`).host,
  );
  if (!served) return local && (origin === undefined || origin === `http://${host}`);
  const url = served.url(localPort);
  // A proxy may pass on the name with or without its port, or give the address that it forwards to.
  const named = host === url.host || (!served.secure && (local || host === url.hostname));
  return named && (origin === undefined || origin === url.origin);
}

/** Decides who gets in, and gives the status that refuses the others. */
function createDoor({ devices, served }: WebOptions) {
  const attempts = new Attempts();
  const addressOf = ({ headers, socket }: IncomingMessage) =>
    (!served?.secure && `${headers['x-forwarded-for'] ?? ''}`.split(',').at(-1)?.trim()) || `${socket.remoteAddress}`;
  const refuse = (request: IncomingMessage): 401 | 429 => {
    if (served && attempts.isExhausted(addressOf(request))) return 429;
    attempts.failed(addressOf(request));
    return 401;
  };
  return {
    redeem(request: IncomingMessage, token: string) {
      if (served && attempts.isExhausted(addressOf(request))) return 429;
      return devices.redeem(token, served ? 'pairing' : 'link', request.headers['user-agent'] ?? '') ?? refuse(request);
    },
    // A good credential always gets in, or a stranger behind the same proxy could lock the user out.
    admit: (request: IncomingMessage, credential: string) => devices.accepts(credential) ?? refuse(request),
  };
}

const bearer = (header = '') => header.replace(/^Bearer /, '');

function createApp(door: ReturnType<typeof createDoor>, { assets, devices }: WebOptions) {
  return new Hono<{ Bindings: HttpBindings }>()
    .use(async (context, next) => {
      await next();
      // The names of assets change with their content.
      const lasting = context.req.path.startsWith('/assets/') && context.res.ok;
      context.header('cache-control', lasting ? 'max-age=31536000, immutable' : 'no-store');
    })
    .post('/session', (context) => {
      const credential = door.redeem(context.env.incoming, bearer(context.req.header('authorization')));
      return typeof credential === 'string' ? context.json({ credential }) : context.body(null, credential);
    })
    .get('/session', (context) => {
      const device = door.admit(context.env.incoming, bearer(context.req.header('authorization')));
      return context.body(null, typeof device === 'number' ? device : 204);
    })
    .delete('/session', (context) => {
      const device = door.admit(context.env.incoming, bearer(context.req.header('authorization')));
      if (typeof device === 'number') return context.body(null, device);
      devices.revoke(device.id);
      return context.body(null, 204);
    })
    .get('*', serveStatic({ root: assets }));
}

const REFUSALS = { 401: 'Unauthorized', 403: 'Forbidden', 404: 'Not Found', 429: 'Too Many Requests' };

/** Serves the web workspace and the API. */
export async function serveWeb(options: WebOptions): Promise<Listening> {
  const { served, devices } = options;
  const door = createDoor(options);
  const handle = getRequestListener(createApp(door, options).fetch, { overrideGlobalObjects: false });
  const server = (served?.secure ?? createServer)((request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    if (isOurs(request, options)) void handle(request, response);
    else response.writeHead(403).end('This address is not one that Paddock serves. Use the link that it gave you.\n');
  });

  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_CLIENT_FRAME,
    handleProtocols: () => WEB_SUBPROTOCOL,
    // A phone's link may be slow, and scrollback shrinks to a tenth. Each message stands alone, so none gives away another.
    perMessageDeflate: !!served && { threshold: 4096, serverNoContextTakeover: true, zlibDeflateOptions: { level: 1 } },
  });
  server.on('upgrade', (request, socket, head) => {
    const refuse = (status: keyof typeof REFUSALS) =>
      socket.on('error', () => {}).end(`HTTP/1.1 ${status} ${REFUSALS[status]}\r\nconnection: close\r\n\r\n`);
    if (!isOurs(request, options)) return refuse(403);
    if (request.url !== '/ws') return refuse(404);
    const [protocol, credential = ''] = request.headers['sec-websocket-protocol']?.split(/ *, */) ?? [];
    const device = door.admit(request, protocol === WEB_SUBPROTOCOL ? credential : '');
    if (typeof device === 'number') return refuse(device);
    sockets.handleUpgrade(request, socket, head, (webSocket) => {
      const cut = (revoked: string) => revoked === device.id && webSocket.terminate();
      devices.on('revoked', cut);
      webSocket.on('close', () => devices.off('revoked', cut));
      options.accept(webSocketLink(webSocket, socket as Socket), device);
    });
  });

  await once(server.listen(options.port, served?.listen ?? '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      server.close();
      server.closeAllConnections();
      for (const client of sockets.clients) client.terminate();
    },
  };
}
