import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { hostname } from 'node:os';
import { json } from 'node:stream/consumers';
import { WebSocket } from 'ws';
import { webSocketLink } from '../../platform/websocket-link.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Link } from '../../protocol/frames.ts';
import { WEB_SUBPROTOCOL } from '../../protocol/messages.ts';
import { type HostRecord, MAX_HOST_FRAME, NeedsUser, type Route } from './route.ts';

const CONNECT_MS = 10_000;

/** Trades a link from `paddock pair` for a credential. */
export async function pairWith(link: string, ca: string | undefined): Promise<{ target: string; credential: string }> {
  const url = URL.canParse(link.trim()) ? new URL(link.trim()) : undefined;
  const token = new URLSearchParams(url?.hash.slice(1)).get('token');
  if (url?.protocol !== 'https:' || !token)
    throw new PaddockError('invalid', 'Give the whole https link that `paddock pair` prints on that host, in quotes.');
  const headers = {
    authorization: `Bearer ${encodeURIComponent(token)}`,
    'user-agent': `Paddock on ${encodeURIComponent(hostname())}`,
  };
  const asking = request(`${url.origin}/session`, {
    method: 'POST',
    headers,
    ca,
    signal: AbortSignal.timeout(CONNECT_MS),
  });
  const [response] = (await once(asking.end(), 'response').catch((error) => {
    const advice = /certificate/.test(messageOf(error)) ? ' If it is your own, name it with --ca.' : '';
    throw new PaddockError('refused', `${url.origin} could not be reached: ${messageOf(error)}.${advice}`);
  })) as [IncomingMessage];
  if (response.statusCode === 200)
    return { target: url.origin, credential: `${((await json(response)) as { credential: string }).credential}` };
  response.resume();
  const why = { 401: 'That link has been used or has expired.', 429: 'It has had too many attempts. Wait a minute.' };
  throw new PaddockError(
    'refused',
    why[response.statusCode as 401] ?? `${url.origin} answered with status ${response.statusCode}.`,
  );
}

/** Gives a credential back, if its host can be reached. Otherwise it lapses. */
export function unpair({ target, credential, ca }: Pick<HostRecord, 'target' | 'credential' | 'ca'>): void {
  if (!credential) return;
  const headers = { authorization: `Bearer ${encodeURIComponent(credential)}` };
  request(`${target}/session`, { method: 'DELETE', headers, ca, signal: AbortSignal.timeout(CONNECT_MS) })
    .on('error', () => {})
    .end();
}

/** A host that runs `paddock serve`. */
export const urlRoute = ({ target, credential = '', ca }: HostRecord): Route => ({
  socket: null,
  failure: null,
  open: async () => false,
  close: async () => {},
  link: () =>
    new Promise<Link>((resolve, reject) => {
      const options = { ca, handshakeTimeout: CONNECT_MS, maxPayload: MAX_HOST_FRAME };
      const socket = new WebSocket(`${target.replace(/^https/, 'wss')}/ws`, [WEB_SUBPROTOCOL, credential], options);
      socket.on('upgrade', ({ socket: carrier }) => socket.on('open', () => resolve(webSocketLink(socket, carrier))));
      socket.on('error', (error) =>
        reject(
          /\b401$/.test(error.message)
            ? new NeedsUser('It has revoked this machine. Remove it, and add it with a new link.')
            : error,
        ),
      );
    }),
});
