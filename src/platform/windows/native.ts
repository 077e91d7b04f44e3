import { spawn } from 'node:child_process';
import { closeSync, constants, openSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../../protocol/errors.ts';
import { buildAt } from '../builds.ts';
import type { Native } from '../native-interface.ts';
import { listen } from './pipes.ts';
import { bytesAt, checked, INVALID_HANDLE, onlyThisUser, win32 } from './win32.ts';

/** libuv's flag for opening a file that nobody else may open meanwhile. */
const UNSHARED = 0x1000_0000;
const [PAGE_READWRITE, MAP_WRITE] = [4, 2];
const ACCESS_LIST = 4;

export const native: Native = {
  listen,

  // Here that is left to the collector.
  discard() {},

  tryLock(path) {
    try {
      return openSync(path, constants.O_RDWR | constants.O_CREAT | UNSHARED);
    } catch (error) {
      if (hasCode(error, 'EBUSY')) return null;
      throw error;
    }
  },

  // A file system without access lists refuses, and is no worse for the attempt.
  makePrivate: (folder) => win32.setFileSecurity(folder, ACCESS_LIST, onlyThisUser()),

  startServers(paths, lock, env) {
    const log = openSync(paths.log, 'a');
    try {
      // The lock is held for as long as any copy of its handle is open, and the supervisor's input is one.
      const supervisor = spawn(process.execPath, [join(buildAt(paths.builds, 'next'), 'supervisor.js')], {
        cwd: paths.state,
        env,
        detached: true,
        windowsHide: true,
        stdio: [lock, 'ignore', log],
      });
      supervisor.unref();
      return supervisor;
    } finally {
      closeSync(log);
    }
  },

  mapFile(fd, length) {
    const file = fd === null ? INVALID_HANDLE : win32.handleOf(fd);
    const mapping = checked('CreateFileMapping', win32.createMapping(file, null, PAGE_READWRITE, 0, length, null));
    try {
      const address = checked('MapViewOfFile', Number(win32.mapView(mapping, MAP_WRITE, 0, 0, length)));
      return { address, bytes: bytesAt(address, length), release: () => {}, unmap: () => win32.unmapView(address) };
    } finally {
      win32.close(mapping);
    }
  },
};
