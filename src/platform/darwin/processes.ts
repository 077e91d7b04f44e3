// Reads the structures of <sys/proc_info.h>, which are laid out alike on Intel and on Apple silicon.

import type { ProcessInfo, ProcessTable } from '../process-table.ts';

export interface Kernel {
  /** CPU times are in ticks, which on Apple silicon are not nanoseconds. */
  nanosecondsPerTick: number;
  listPids(type: number, of: number): Buffer | null;
  pidInfo(pid: number, flavor: number): Buffer | null;
  fdInfo(pid: number, fd: number, flavor: number): Buffer | null;
  session(pid: number): number;
  /** A count of arguments, the program's path, padding, the arguments and the environment. */
  startingStrings(pid: number): Buffer | null;
}

const LIST = { all: 1, children: 6 };
const ZOMBIE = 5;

// For each structure, the flavor that asks for it and the offsets of its fields.
/** proc_taskallinfo, which is given only for the user's own processes. */
const FULL = { flavor: 2, status: 4, parent: 16, name: 48, group: 100, seconds: 120, microseconds: 128 };
const TASK = { resident: 144, user: 152, system: 160 };
/** proc_bsdshortinfo */
const SHORT = { flavor: 13, parent: 4, group: 8, status: 12, name: 16 };
/** proc_vnodepathinfo */
const DIRECTORIES = { flavor: 9, cwd: 152 };
/** proc_fdinfo */
const DESCRIPTORS = { flavor: 1, isFile: 1 };
/** vnode_fdinfowithpath */
const FILE = { flavor: 2, path: 176 };

const NAME_BYTES = 16;
const PATH_BYTES = 1024;

const textAt = (bytes: Buffer | null, start: number, most: number) =>
  bytes?.toString('utf8', start, start + most).split('\0', 1)[0] ?? '';

const integersIn = (bytes: Buffer | null) =>
  bytes ? Array.from({ length: bytes.length >> 2 }, (_, index) => bytes.readInt32LE(4 * index)) : [];

export function darwinProcesses(kernel: Kernel): ProcessTable {
  const list = (type: number, of = 0) => integersIn(kernel.listPids(type, of));

  function one(pid: number): ProcessInfo | undefined {
    if (pid <= 0) return undefined;
    const full = kernel.pidInfo(pid, FULL.flavor);
    // Another user's, such as `sudo`, may stand between a process and its pane.
    const [bytes, at] = full ? [full, FULL] : [kernel.pidInfo(pid, SHORT.flavor), SHORT];
    if (!bytes || bytes.readUInt32LE(at.status) === ZOMBIE) return undefined;
    const wide = (offset: number) => Number(full?.readBigUInt64LE(offset) ?? 0);
    return {
      pid,
      parent: bytes.readUInt32LE(at.parent),
      group: bytes.readUInt32LE(at.group),
      session: kernel.session(pid),
      started: `${wide(FULL.seconds)}.${wide(FULL.microseconds)}`,
      startedAt: 1000 * wide(FULL.seconds) + wide(FULL.microseconds) / 1000,
      name: textAt(bytes, at.name, NAME_BYTES),
      cpuSeconds: ((wide(TASK.user) + wide(TASK.system)) * kernel.nanosecondsPerTick) / 1e9,
      residentBytes: wide(TASK.resident),
    };
  }

  function startedWith(pid: number): { words: string[]; variables: string[] } {
    const bytes = pid > 0 ? kernel.startingStrings(pid) : null;
    const strings = (bytes?.toString('utf8', 4) ?? '').replace(/^[^\0]*\0+/, '').split('\0');
    const count = bytes?.readInt32LE(0) ?? 0;
    return { words: strings.slice(0, count).filter(Boolean), variables: strings.slice(count) };
  }

  function filesOf(pid: number): string[] {
    const pairs = integersIn(kernel.pidInfo(pid, DESCRIPTORS.flavor));
    return pairs
      .filter((_, index) => index % 2 === 0 && pairs[index + 1] === DESCRIPTORS.isFile)
      .map((fd) => textAt(kernel.fdInfo(pid, fd, FILE.flavor), FILE.path, PATH_BYTES));
  }

  return {
    one,
    all: () => list(LIST.all).flatMap((pid) => one(pid) ?? []),
    cwd: (pid) => textAt(kernel.pidInfo(pid, DIRECTORIES.flavor), DIRECTORIES.cwd, PATH_BYTES),
    hasChildren: (pid) => list(LIST.children, pid).some(one),
    // A process is stopped by the time that SIGSTOP has been sent.
    isRunnable: () => false,
    openFiles: (pid) => (pid > 0 ? [pid, ...list(LIST.children, pid)].flatMap(filesOf) : []),
    arguments: (pid) => startedWith(pid).words,
    variable: (pid, name) =>
      startedWith(pid)
        .variables.find((entry) => entry.startsWith(`${name}=`))
        ?.slice(name.length + 1),
    // The kernel withholds that of Apple's own programs, and runs its own strings on after any other's.
    environment: () => null,
  };
}
