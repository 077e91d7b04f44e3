// The Engine API, which Docker and Podman both serve on a Unix socket.

import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import type { Socket } from 'node:net';
import { text } from 'node:stream/consumers';

/** Docker's own pair, Ctrl-p Ctrl-q, would hold back a key that shells use. */
const DETACH_KEYS = encodeURIComponent('ctrl-^,ctrl-],ctrl-^,ctrl-],ctrl-^,ctrl-]');

export class EngineError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Each engine is spoken to in its own version. Docker 29 refuses any before 1.44, which Docker 24 does not know yet. */
async function versioned(socketPath: string, path: string): Promise<string> {
  const asking = request({ socketPath, path: '/_ping', agent: false });
  const [response] = (await once(asking.end(), 'response')) as [IncomingMessage];
  return `/v${response.resume().headers['api-version']}${path}`;
}

export async function callEngine<T>(socketPath: string, method: string, path: string, body?: object): Promise<T> {
  const asking = request({
    socketPath,
    method,
    path: await versioned(socketPath, path),
    headers: { 'content-type': 'application/json' },
    agent: false,
  });
  const [response] = (await once(asking.end(body && JSON.stringify(body)), 'response')) as [IncomingMessage];
  const said = await text(response);
  const answer = said.startsWith('{') || said.startsWith('[') ? JSON.parse(said) : {};
  if ((response.statusCode ?? 500) >= 400) throw new EngineError(response.statusCode ?? 500, answer.message ?? said);
  return answer;
}

/** With no body, which Podman would type into the container. */
export const attachTo = (socketPath: string, container: string): Promise<Socket> =>
  upgrade(socketPath, `/containers/${container}/attach?stream=1&stdin=1&stdout=1&stderr=1&detachKeys=${DETACH_KEYS}`);

/** Starts one more process in a container, and gives its input and its framed output. */
export async function execIn(socketPath: string, container: string, Cmd: string[]): Promise<Socket> {
  const wanted = { Cmd, AttachStdin: true, AttachStdout: true };
  const { Id } = await callEngine<{ Id: string }>(socketPath, 'POST', `/containers/${container}/exec`, wanted);
  return upgrade(socketPath, `/exec/${Id}/start`, '{}');
}

async function upgrade(socketPath: string, path: string, body?: string): Promise<Socket> {
  const asking = request({
    socketPath,
    method: 'POST',
    path: await versioned(socketPath, path),
    headers: { connection: 'Upgrade', upgrade: 'tcp', ...(body && { 'content-type': 'application/json' }) },
    agent: false,
  });
  asking.on('response', ({ statusCode }) => asking.destroy(new Error(`attaching gave status ${statusCode}`)));
  const [, socket, head] = (await once(asking.end(body), 'upgrade')) as [unknown, Socket, Buffer];
  socket.allowHalfOpen = true;
  socket.unshift(head);
  return socket;
}

/** One that is already gone, or going, is no failure. */
export const removeContainer = (socketPath: string, name: string): Promise<unknown> =>
  callEngine(socketPath, 'DELETE', `/containers/${name}?force=1&v=1`).catch((error) =>
    error instanceof EngineError && [404, 409].includes(error.status) ? null : Promise.reject(error),
  );

/** Without a terminal, each piece of output comes after a header that names its stream and its length. */
export async function* framesOf(output: AsyncIterable<Buffer>): AsyncGenerator<{ stream: number; bytes: Buffer }> {
  let [held, stream, left]: [Buffer, number, number] = [Buffer.alloc(0), 1, 0];
  for await (const chunk of output) {
    held = held.length > 0 ? Buffer.concat([held, chunk]) : chunk;
    while (left > 0 ? held.length > 0 : held.length >= 8) {
      if (left === 0) [stream, left, held] = [held[0] ?? 1, held.readUInt32BE(4), held.subarray(8)];
      else {
        const bytes = held.subarray(0, left);
        [left, held] = [left - bytes.length, held.subarray(bytes.length)];
        yield { stream, bytes };
      }
    }
  }
}
