import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { createServer, Socket } from 'node:net';
import { dirname } from 'node:path';
import { descriptorOf, SocketLink } from '../platform/socket-link.ts';
import { duplicate, socketPeer } from '../platform/syscalls.ts';
import { withSocketAddress } from '../platform/unix-socket.ts';
import type { Link } from '../protocol/frames.ts';
import { MAX_CLIENT_FRAME } from '../protocol/limits.ts';

/** Serves this user's own processes. Only the holder of the instance lock may call it, since it replaces the socket. */
export async function listenOnSocket(path: string, accept: (link: Link, pid: number) => void): Promise<void> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  rmSync(path, { force: true });
  const server = createServer({ pauseOnConnect: true }, (accepted) => {
    // Only a socket that is made here can be given a buffer to read into.
    const fd = duplicate(descriptorOf(accepted));
    accepted.destroy();
    const peer = socketPeer(fd);
    const link = new SocketLink((onread) => new Socket({ fd, ...{ onread } }), MAX_CLIENT_FRAME);
    if (peer && peer.uid === process.getuid?.()) accept(link, peer.pid);
    else link.close();
  });
  // The socket is made with the process's mask, which panes inherit and so must be left as the user set it.
  const mask = process.umask(0o177);
  withSocketAddress(path, (address) => server.listen(address));
  process.umask(mask);
  await once(server, 'listening');
}
