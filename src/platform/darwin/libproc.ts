// The calls by which macOS tells of processes and memory. Each gives the kernel's bytes, or null if it refuses.

import koffi from 'koffi';
import type { Kernel } from './processes.ts';

const system = koffi.load('/usr/lib/libSystem.B.dylib');

const c = {
  listPids: system.func('int proc_listpids(uint32_t type, uint32_t of, void *buffer, int size)'),
  pidInfo: system.func('int proc_pidinfo(int pid, int flavor, uint64_t argument, void *buffer, int size)'),
  fdInfo: system.func('int proc_pidfdinfo(int pid, int fd, int flavor, void *buffer, int size)'),
  getsid: system.func('int getsid(int pid)'),
  sysctl: system.func(
    'int sysctl(int *name, unsigned count, void *old, _Inout_ size_t *size, void *set, size_t setSize)',
  ),
  byName: system.func('int sysctlbyname(const char *name, void *old, _Inout_ size_t *size, void *set, size_t setSize)'),
  timebase: system.func('int mach_timebase_info(void *fraction)'),
};

const [CTL_KERN, KERN_PROCARGS2] = [1, 49];

function integerNamed(name: string): number | null {
  const value = Buffer.alloc(4);
  return c.byName(name, value, [value.length], null, 0) === 0 ? value.readInt32LE() : null;
}

/** Given less room than this, the kernel gives the end of a process's arguments and not their start. */
const scratch = Buffer.alloc(integerNamed('kern.argmax') ?? 256 * 1024);

const filled = (length: number) => (length > 0 ? Buffer.from(scratch.subarray(0, length)) : null);

const timebase = Buffer.alloc(8);
c.timebase(timebase);

export const kernel: Kernel = {
  nanosecondsPerTick: timebase.readUInt32LE(0) / timebase.readUInt32LE(4),
  listPids: (type, of) => filled(c.listPids(type, of, scratch, scratch.length)),
  pidInfo: (pid, flavor) => filled(c.pidInfo(pid, flavor, 0, scratch, scratch.length)),
  fdInfo: (pid, fd, flavor) => filled(c.fdInfo(pid, fd, flavor, scratch, scratch.length)),
  session: (pid) => Math.max(0, c.getsid(pid)),
  startingStrings(pid) {
    const size: [number] = [scratch.length];
    const failed = c.sysctl(Int32Array.of(CTL_KERN, KERN_PROCARGS2, pid), 3, scratch, size, null, 0);
    return failed ? null : filled(Number(size[0]));
  },
};

/** As the kernel reckons it when it decides on memory pressure. */
export const availablePercent = (): number => integerNamed('kern.memorystatus_level') ?? 100;
