import { once } from 'node:events';
import { chmodSync, closeSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { spawnKeeper } from './keeper.ts';
import type { Native } from './native-interface.ts';
import { descriptorOf } from './socket-link.ts';
import { discard, duplicate, mapFile, socketPeer, tryLock } from './syscalls.ts';
import { withSocketAddress } from './unix-socket.ts';

export const native: Native = {
  tryLock,
  mapFile,
  discard,
  makePrivate: (folder) => chmodSync(folder, 0o700),
  startServers: (paths, lock, env) => spawnKeeper(paths, { lock, masters: new Map(), env }),

  async listen(path, accept) {
    rmSync(path, { force: true });
    const server = createServer({ pauseOnConnect: true }, (accepted) => {
      // Only a socket that is made from a descriptor can be given a buffer to read into.
      const fd = duplicate(descriptorOf(accepted));
      accepted.destroy();
      const peer = socketPeer(fd);
      if (peer && peer.uid === process.getuid?.()) accept(fd, peer.pid);
      else closeSync(fd);
    });
    // The socket is made with the process's mask, which panes inherit and so must be left as the user set it.
    const mask = process.umask(0o177);
    withSocketAddress(path, (address) => server.listen(address));
    process.umask(mask);
    await once(server, 'listening');
  },
};
