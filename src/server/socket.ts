import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { socketPeer } from '../platform/syscalls.ts';
import { withSocketAddress } from '../platform/unix-socket.ts';
import type { Link } from '../protocol/frames.ts';
import { MAX_CLIENT_FRAME } from '../protocol/limits.ts';
import { SocketLink } from '../protocol/socket-link.ts';

/** Node has no public way to a socket's descriptor. */
const descriptorOf = (socket: Socket) => (socket as unknown as { _handle: { fd: number } })._handle.fd;

/** Serves this user's own processes. Only the holder of the instance lock may call it, since it replaces the socket. */
export async function listenOnSocket(path: string, accept: (link: Link, pid: number) => void): Promise<void> {
  rmSync(path, { force: true });
  const server = createServer((socket) => {
    const { pid, uid } = socketPeer(descriptorOf(socket));
    if (uid === process.getuid?.()) accept(new SocketLink(socket, MAX_CLIENT_FRAME), pid);
    else socket.destroy();
  });
  // The socket is made with the process's mask, which panes inherit and so must be left as the user set it.
  const mask = process.umask(0o177);
  withSocketAddress(path, (address) => server.listen(address));
  process.umask(mask);
  await once(server, 'listening');
}
