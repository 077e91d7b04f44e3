import { closeSync, existsSync, openSync, readdirSync, readFileSync, readlinkSync, readSync } from 'node:fs';
import { uptime } from 'node:os';
import type { ProcessTable } from '../process-table.ts';

/** A process may end, or be another user's, at any moment. */
function orNothing(read: () => string): string {
  try {
    return read();
  } catch {
    return '';
  }
}

const CLOCK_TICKS = 100;

let pageBytes = 0;
function pageSize(): number {
  if (pageBytes) return pageBytes;
  // The first mapping alone, since reading on has the kernel walk every page of this process.
  const [fd, start] = [openSync('/proc/self/smaps', 'r'), Buffer.alloc(1024)];
  readSync(fd, start);
  closeSync(fd);
  pageBytes = 1024 * Number(/^KernelPageSize: +(\d+)/m.exec(start.toString())?.[1] ?? 4);
  return pageBytes;
}

const procFile = (pid: number, file: string) => orNothing(() => readFileSync(`/proc/${pid}/${file}`, 'utf8'));

export const linux: ProcessTable = {
  all: () => readdirSync('/proc').flatMap((entry) => (/^\d+$/.test(entry) && linux.one(Number(entry))) || []),
  one(pid) {
    const stat = procFile(pid, 'stat');
    const nameEnd = stat.lastIndexOf(')');
    const [state, parent, group, session, ...rest] = stat.slice(nameEnd + 2).split(' ');
    if (!state || state === 'Z' || state === 'X') return undefined;
    const name = stat.slice(stat.indexOf('(') + 1, nameEnd);
    return {
      pid,
      parent: Number(parent),
      group: Number(group),
      session: Number(session),
      started: `${rest[15]}`,
      startedAt: Date.now() - 1000 * (uptime() - Number(rest[15]) / CLOCK_TICKS),
      name,
      cpuSeconds: rest.slice(7, 11).reduce((sum, ticks) => sum + Number(ticks), 0) / CLOCK_TICKS,
      residentBytes: Number(rest[17]) * pageSize(),
    };
  },
  cwd: (pid) => orNothing(() => readlinkSync(`/proc/${pid}/cwd`)),
  isRunnable: (pid) => /\) R [^)]*$/.test(procFile(pid, 'stat')),
  hasChildren(pid) {
    const list = `task/${pid}/children`;
    // Not every kernel is built to list them.
    return existsSync(`/proc/${pid}/${list}`)
      ? procFile(pid, list) !== ''
      : linux.all().some(({ parent }) => parent === pid);
  },
  openFiles: (pid) =>
    [pid, ...(procFile(pid, `task/${pid}/children`).match(/\d+/g) ?? [])].flatMap((owner) => {
      const descriptors = orNothing(() => readdirSync(`/proc/${owner}/fd`).join(' ')).match(/\d+/g) ?? [];
      return descriptors.map((fd) => orNothing(() => readlinkSync(`/proc/${owner}/fd/${fd}`)));
    }),
  arguments: (pid) => procFile(pid, 'cmdline').split('\0').filter(Boolean),
  variable: (pid, name) => linux.environment(pid)?.[name],
  environment(pid) {
    const entries = [...procFile(pid, 'environ').matchAll(/([^=\0]+)=([^\0]*)/g)];
    return entries.length > 0 ? Object.fromEntries(entries.map(([, name, value]) => [name, value])) : null;
  },
};
