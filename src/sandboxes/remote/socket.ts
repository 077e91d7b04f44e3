// A command's streams on a WebSocket. Each message starts with a byte that names its stream, as Kubernetes has it.

import { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { type ClientOptions, WebSocket } from 'ws';
import { STREAM } from './stream-numbers.ts';

const HANDSHAKE_MS = 20_000;

/** Proxies close a WebSocket that is silent for a minute or so. */
const PING_MS = 15_000;

const KEPT_ERRORS = 1000;

interface DialOptions extends ClientOptions {
  protocol?: string;
  refusal(status: number, body: string): Error;
}

export async function dialCommand(url: string, { protocol, refusal, ...options }: DialOptions): Promise<Duplex> {
  const socket = new WebSocket(url, protocol, { ...options, handshakeTimeout: HANDSHAKE_MS, maxPayload: 2 ** 24 });
  const pings = setInterval(() => socket.readyState === WebSocket.OPEN && socket.ping(), PING_MS);
  const stream = new Duplex({
    read: () => socket.resume(),
    write: (chunk, _, done) => socket.send(Buffer.concat([Buffer.of(STREAM.input), chunk]), () => done()),
    destroy(error, done) {
      socket.terminate();
      done(error);
    },
  }).on('error', () => {});
  let [errors, outcome] = ['', ''];
  socket.on('message', (message: Buffer) => {
    const body = message.subarray(1);
    if (message[0] === STREAM.output && body.length > 0 && !stream.push(body)) socket.pause();
    else if (message[0] === STREAM.errors) errors = `${errors}${body}`.slice(-KEPT_ERRORS);
    else if (message[0] === STREAM.outcome) outcome = `${outcome}${body}`.slice(-KEPT_ERRORS);
  });
  socket.on('close', () => {
    clearInterval(pings);
    if (outcome.includes('"status":"Success"')) stream.push(null);
    else stream.destroy(new Error(errors.trim() || /"message":"(.*?)",/.exec(outcome)?.[1] || 'the connection closed'));
  });
  return new Promise((resolve, reject) => {
    socket.on('open', () => resolve(stream)).on('error', reject);
    socket.on('unexpected-response', async (_, response) => {
      reject(refusal(response.statusCode ?? 0, await text(response).catch(() => '')));
      socket.terminate();
    });
  });
}

/** What a short command prints. */
export async function printedOn(stream: Duplex): Promise<string> {
  const timer = setTimeout(() => stream.destroy(new Error('it took over a minute')), 60_000);
  let printed = '';
  try {
    for await (const chunk of stream) printed = `${printed}${chunk}`.slice(-KEPT_ERRORS);
    return printed;
  } finally {
    clearTimeout(timer);
  }
}
