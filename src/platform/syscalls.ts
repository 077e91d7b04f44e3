// The system calls that Node lacks, for Linux and macOS.

import { closeSync, constants, openSync } from 'node:fs';
import { constants as os } from 'node:os';
import { getSystemErrorName } from 'node:util';
import koffi from 'koffi';
import type { Size } from '../protocol/pane.ts';
import { CLOSED, type Mapping } from './native-interface.ts';

const darwin = process.platform === 'darwin';
const libc = koffi.load(darwin ? '/usr/lib/libSystem.B.dylib' : null);

const c = {
  read: libc.func('intptr_t read(int fd, uintptr_t address, size_t length)'),
  write: libc.func('intptr_t write(int fd, const void *bytes, size_t length)'),
  pipe: libc.func('int pipe(_Out_ int *fds)'),
  fcntl: libc.func('int fcntl(int fd, int command, ...)'),
  ioctl: libc.func('int ioctl(int fd, unsigned long request, ...)'),
  flock: libc.func('int flock(int fd, int operation)'),
  grantpt: libc.func('int grantpt(int fd)'),
  unlockpt: libc.func('int unlockpt(int fd)'),
  ptsname: libc.func('const char *ptsname(int fd)'),
  tcgetpgrp: libc.func('int tcgetpgrp(int fd)'),
  tcgetsid: libc.func('int tcgetsid(int fd)'),
  mmap: libc.func('intptr_t mmap(void *hint, size_t length, int protection, int flags, int fd, long offset)'),
  munmap: libc.func('int munmap(uintptr_t address, size_t length)'),
  madvise: libc.func('int madvise(uintptr_t address, size_t length, int advice)'),
  getrlimit: libc.func('int getrlimit(int resource, void *limits)'),
  getsockopt: libc.func('int getsockopt(int fd, int level, int name, _Out_ void *value, _Inout_ uint32_t *length)'),
};

const TIOCSWINSZ = darwin ? 0x80087467 : 0x5414;
const F_DUPFD_CLOEXEC = darwin ? 67 : 1030;
const RLIMIT_NOFILE = darwin ? 8 : 7;
const MAP_ANONYMOUS = darwin ? 0x1000 : 0x20;
const [MAP_SHARED, MAP_PRIVATE, PROT_READ_WRITE, MADV_DONTNEED] = [1, 2, 3, 4];
const [F_SETFD, F_SETFL, FD_CLOEXEC] = [2, 4, 1];
const LOCK_EXCLUSIVE_NOW = 2 | 4;

function checked(name: string, result: number): number {
  if (result !== -1) return result;
  const code = getSystemErrorName(-koffi.errno());
  throw Object.assign(new Error(`${name} failed: ${code}`), { code });
}

const wouldBlock = () => [os.errno.EAGAIN, os.errno.EINTR].includes(koffi.errno());

/** Reads to an address. Gives the count of bytes, 0 when there are none yet, or `CLOSED`. */
export function readTo(fd: number, address: number, length: number): number {
  const count: number = c.read(fd, address, length);
  return count > 0 ? count : count < 0 && wouldBlock() ? 0 : CLOSED;
}

/** Gives the count of bytes that fitted, or `CLOSED`. */
export function writeSome(fd: number, bytes: Uint8Array): number {
  const count: number = c.write(fd, bytes, bytes.length);
  return count >= 0 ? count : wouldBlock() ? 0 : CLOSED;
}

export interface Poll {
  want(readable: boolean, writable: boolean): void;
  close(): void;
}

/** Calls `ready` on each turn of the event loop while the descriptor is ready in a wanted way, or has failed. */
export function poll(fd: number, ready: () => void): Poll {
  const handle = koffi.node.poll(fd, { readable: true }, ready);
  return {
    want: (readable, writable) => (readable || writable ? handle.start({ readable, writable }, ready) : handle.stop()),
    close: () => handle.close(),
  };
}

export function closeOnExec(fd: number): void {
  checked('fcntl', c.fcntl(fd, F_SETFD, 'int', FD_CLOEXEC));
}

function neverBlock(fd: number): void {
  checked('fcntl', c.fcntl(fd, F_SETFL, 'int', constants.O_NONBLOCK));
}

/** Where libuv uses `posix_spawn`, it makes every descriptor that it hands to a child block, for the parent too. */
export function afterHandingOn(masters: Iterable<number>): void {
  for (const master of masters) neverBlock(master);
}

export const duplicate = (fd: number, lowest = 0): number =>
  checked('fcntl', c.fcntl(fd, F_DUPFD_CLOEXEC, 'int', lowest));

/** How many descriptors this process may have. Node has raised it as far as the system allows. */
export function descriptorLimit(): number {
  const limits = new BigUint64Array(2);
  checked('getrlimit', c.getrlimit(RLIMIT_NOFILE, limits));
  return Number(limits[0]);
}

export function openPipe(): { reader: number; writer: number } {
  const fds: [number, number] = [0, 0];
  checked('pipe', c.pipe(fds));
  fds.forEach(closeOnExec);
  return { reader: fds[0], writer: fds[1] };
}

/** The descriptor that holds the lock, or null if another process has it. Copies of the descriptor hold it too. */
export function tryLock(path: string): number | null {
  const fd = openSync(path, 'a', 0o600);
  if (c.flock(fd, LOCK_EXCLUSIVE_NOW) === 0) return fd;
  closeSync(fd);
  return null;
}

export function openPty(): { master: number; slavePath: string } {
  const master = openSync('/dev/ptmx', constants.O_RDWR | constants.O_NOCTTY);
  checked('grantpt', c.grantpt(master));
  checked('unlockpt', c.unlockpt(master));
  neverBlock(master);
  return { master, slavePath: c.ptsname(master) };
}

/** On macOS this does nothing until the slave has been opened. */
export function setPtySize(fd: number, { cols, rows }: Size, cell: { width: number; height: number }): void {
  c.ioctl(fd, TIOCSWINSZ, 'void *', Uint16Array.of(rows, cols, cols * cell.width, rows * cell.height));
}

/** 0 if there is none. */
export const foregroundGroup = (master: number): number => Math.max(0, c.tcgetpgrp(master));
export const sessionLeader = (master: number): number => Math.max(0, c.tcgetsid(master));

/** Maps a file, so that what is written there survives this process. With null, maps plain memory. */
export function mapFile(fd: number | null, length: number): Mapping {
  const flags = fd === null ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED;
  const address = checked('mmap', Number(c.mmap(null, length, PROT_READ_WRITE, flags, fd ?? -1, 0)));
  return {
    address,
    bytes: Buffer.from(koffi.view(BigInt(address), length)),
    release: () => fd !== null && c.madvise(address, length, MADV_DONTNEED),
    unmap: () => c.munmap(address, length),
  };
}

export function discard(memory: ArrayBuffer): void {
  c.madvise(koffi.address(memory), memory.byteLength, MADV_DONTNEED);
}

/** Who is at the other end of a Unix socket. Null if they have left, after which macOS does not tell. */
export function socketPeer(fd: number): { pid: number; uid: number } | null {
  const option = (level: number, name: number) => {
    const value = Buffer.alloc(128);
    return c.getsockopt(fd, level, name, value, [value.length]) === 0 ? value : null;
  };
  // LOCAL_PEERPID and LOCAL_PEERCRED, or SO_PEERCRED.
  const who = darwin ? option(0, 2) : option(1, 17);
  const user = darwin ? option(0, 1) : who;
  return who && user && { pid: who.readInt32LE(0), uid: user.readUInt32LE(4) };
}
