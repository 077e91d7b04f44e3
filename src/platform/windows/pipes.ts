// Named pipes that only this user can open. Node's own let every user in to read, and do not say who has connected.

import { randomUUID } from 'node:crypto';
import { openSync, rmSync, writeSync } from 'node:fs';
import type { Native } from '../native-interface.ts';
import { checked, type Handle, onlyThisUser, signalled, win32 } from './win32.ts';

const [DUPLEX, OVERLAPPED, FIRST_INSTANCE, LOCAL_ONLY, ANY_NUMBER] = [3, 0x4000_0000, 0x8_0000, 8, 255];
const [READ_WRITE, OPEN_EXISTING] = [0xc000_0000, 3];
const IO_PENDING = 997;
const BUFFER_BYTES = 64 * 1024;

/** libuv's flags for a file that is made anew, and that Windows deletes when this process ends. */
const NEW_AND_TEMPORARY = 0x1 | 0x100 | 0x400 | 0x40;

/** SECURITY_ATTRIBUTES */
const PRIVATE = Buffer.alloc(24);
PRIVATE.writeUInt32LE(PRIVATE.length);
PRIVATE.writeBigUInt64LE(onlyThisUser(), 8);

const newName = () => `\\\\.\\pipe\\paddock-${randomUUID()}`;

function instanceOf(name: string, flags = 0): Handle {
  const open = DUPLEX | OVERLAPPED | flags;
  const pipe = win32.createPipe(name, open, LOCAL_ONLY, ANY_NUMBER, BUFFER_BYTES, BUFFER_BYTES, 0, PRIVATE);
  return checked('CreateNamedPipe', pipe);
}

/** A descriptor for Node, joined to a handle for a program that reads and writes in the plain way. */
export function pipePair(): { ours: number; theirs: Handle } {
  const name = newName();
  const ours = win32.descriptorOf(instanceOf(name, FIRST_INSTANCE));
  return { ours, theirs: checked('CreateFile', win32.createFile(name, READ_WRITE, 0, null, OPEN_EXISTING, 0, 0)) };
}

/** All users share the names of pipes, so this one's is random, and is kept in a private file at `path`. */
export const listen: Native['listen'] = async (path, accept) => {
  const name = newName();
  const event = checked('CreateEvent', win32.createEvent(null, 1, 0, null));
  const overlapped = Buffer.alloc(32);

  async function serve(first: Handle): Promise<never> {
    for (let pipe = first; ; ) {
      overlapped.fill(0).writeBigInt64LE(BigInt(event), 24);
      // Otherwise a client is there already, or has come and gone.
      if (!win32.connectPipe(pipe, overlapped) && win32.lastError() === IO_PENDING) await signalled(event);
      const [connected, pid] = [pipe, [0] as [number]];
      pipe = instanceOf(name);
      if (win32.pipeClient(connected, pid)) accept(win32.descriptorOf(connected), pid[0]);
      else win32.close(connected);
    }
  }

  serve(instanceOf(name, FIRST_INSTANCE)).catch((error) => {
    // Nobody could reach this server any more, so another must take its place.
    console.error(error);
    process.exit(1);
  });
  rmSync(path, { force: true });
  writeSync(openSync(path, NEW_AND_TEMPORARY), `${process.pid} ${name}`);
  // Node does not know of the wait, and would find nothing left to do.
  setInterval(() => {}, 2 ** 30);
};
