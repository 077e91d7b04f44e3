// An engine in a virtual machine, as on macOS, shares files with the host but not sockets. There the sockets are made
// again inside the container, by a process whose input and output the engine carries.

import { createServer } from 'node:http2';
import { connect } from 'node:net';
import { Duplex, pipeline, Readable } from 'node:stream';
import { withSocketAddress } from '../../platform/unix-socket.ts';
import { execIn, framesOf } from './engine.ts';

const MOST_CONNECTIONS = 512;

/** The proxy's socket inside. It is made last, so the bridge is up once it is there. */
export const BRIDGED_PROXY = '/.paddock-bridge/proxy';

export interface Bridge {
  /** Words that start the container's end. */
  command: string[];
  /** They are made in this order. */
  sockets: { path: string; at: string }[];
}

/** Words that run a command once the bridge is up, or end after 20 s. */
export const AFTER_BRIDGE = [
  '/bin/sh',
  '-c',
  `for _ in $(seq 400); do [ -S "$0" ] && exec "$@"; sleep 0.05; done
echo 'Paddock: the network of this sandbox did not start. On this engine its image must have node.' >&2; exit 125`,
  BRIDGED_PROXY,
];

export async function openBridge(engine: string, container: string, { command, sockets }: Bridge): Promise<void> {
  const exec = await execIn(engine, container, [...command, ...sockets.map(({ at }) => at)]);
  async function* output() {
    for await (const { bytes } of framesOf(exec)) yield bytes;
  }
  const server = createServer({ settings: { maxConcurrentStreams: MOST_CONNECTIONS } });
  server.on('stream', (stream, headers) => {
    // A task can say anything here, so it chooses only among these.
    const wanted = sockets.find((_, index) => headers[':path'] === `/${index}`);
    stream.on('error', () => {});
    if (!wanted || stream.destroyed) return void stream.destroy();
    stream.respond();
    const socket = withSocketAddress(wanted.path, (path) => connect({ path, allowHalfOpen: true }));
    pipeline(stream, socket, stream, () => {});
  });
  const readable = Readable.from(output(), { objectMode: false });
  server.emit(
    'connection',
    Duplex.from({ readable, writable: exec }).on('error', () => {}),
  );
}
