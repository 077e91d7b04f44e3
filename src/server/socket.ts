import { mkdirSync } from 'node:fs';
import { Socket } from 'node:net';
import { dirname } from 'node:path';
import { native } from '../platform/native.ts';
import { SocketLink } from '../platform/socket-link.ts';
import type { Link } from '../protocol/frames.ts';
import { MAX_CLIENT_FRAME } from '../protocol/limits.ts';

/** Serves this user's own processes. Only the holder of the instance lock may call it, since it replaces the socket. */
export function listenOnSocket(path: string, accept: (link: Link, pid: number) => void): Promise<void> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  return native.listen(path, (fd, pid) =>
    accept(new SocketLink((onread) => new Socket({ fd, onread }), MAX_CLIENT_FRAME), pid),
  );
}
