import { PaddockError } from '../protocol/errors.ts';
import { decodeFrame, encodeFrame, type Link } from '../protocol/frames.ts';
import { WEB_SUBPROTOCOL } from '../protocol/messages.ts';
import { Connection, disconnected } from './connection.ts';

const unauthorized = (message: string) => new PaddockError('unauthorized', message);

/** Trades the token of a sign-in link, which works once, for a lasting credential. */
export async function signIn(token: string): Promise<string> {
  const response = await fetch('/session', { method: 'POST', headers: { authorization: `Bearer ${token}` } });
  if (response.status === 429) throw new PaddockError('limit', 'Too many attempts. Wait a minute, and try again.');
  if (!response.ok) throw unauthorized('This link has been used or has expired, or the code is wrong.');
  return ((await response.json()) as { credential: string }).credential;
}

function openSocket(credential: string): Promise<Link> {
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(`${location.origin.replace(/^http/, 'ws')}/ws`, [WEB_SUBPROTOCOL, credential]);
    const link: Link = {
      send: (frame) => socket.readyState === WebSocket.OPEN && socket.send(encodeFrame(frame)),
      close: () => socket.close(),
      get backlog() {
        return socket.bufferedAmount;
      },
      onFrame: () => {},
      onClose: () => reject(disconnected()),
    };
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => resolve(link);
    socket.onmessage = ({ data }) => link.onFrame(decodeFrame(new Uint8Array(data)));
    socket.onclose = () => link.onClose();
  });
}

/** Connects to the server that served this page, or by way of that to one of its other hosts. */
export async function dialFromBrowser(credential: string, host?: string): Promise<Connection> {
  const distant = !['127.0.0.1', 'localhost'].includes(location.hostname);
  try {
    // With no label of its own, it goes by the name of its device.
    return await Connection.open(await openSocket(credential), '', { host, distant });
  } catch (error) {
    // A browser does not say why a WebSocket failed.
    const { status } = await fetch('/session', { headers: { authorization: `Bearer ${credential}` } });
    throw status === 401 ? unauthorized('This browser is signed out.') : error;
  }
}
