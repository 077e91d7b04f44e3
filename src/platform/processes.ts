import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { uptime } from 'node:os';
import { hasCode } from '../protocol/errors.ts';

export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  /** The pid of its session's leader. macOS does not tell, and gives 0. */
  session: number;
  /** With `pid`, names one process for good, since pids are reused. */
  started: string;
  /** The same in milliseconds since the epoch, which is not exact. */
  startedAt: number;
  name: string;
  /** On Linux, with that of the children that it has waited for. */
  cpuSeconds: number;
  residentBytes: number;
}

interface ProcessTable {
  all(): ProcessInfo[];
  one(pid: number): ProcessInfo | undefined;
  arguments(pid: number): string[];
  hasChildren(pid: number): boolean;
  /** Whether it has a CPU or waits for one. Never on macOS, where asking is slow. */
  isRunnable(pid: number): boolean;
  /** Those of a process and its children. None on macOS, where asking is slow. */
  openFiles(pid: number): string[];
  /** Empty if it cannot be told. */
  cwd(pid: number): string;
  /** A variable of the environment that a process started with. */
  variable(pid: number, name: string): string | undefined;
  /** All of that environment, or null if it cannot be told. */
  environment(pid: number): Record<string, string> | null;
}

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
const pageSize = () =>
  (pageBytes ||= 1024 * Number(/^KernelPageSize: +(\d+)/m.exec(procFile(process.pid, 'smaps'))?.[1] ?? 4));

const procFile = (pid: number, file: string) => orNothing(() => readFileSync(`/proc/${pid}/${file}`, 'utf8'));

const linux: ProcessTable = {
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
    return existsSync(`/proc/${pid}/${list}`) ? procFile(pid, list) !== '' : descendants(pid).length > 0;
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

const run = (program: string, args: string[]) =>
  orNothing(() => execFileSync(program, args, { encoding: 'utf8', env: {} }));
const ps = (...args: string[]) => run('/bin/ps', args);

function listWithPs(...selection: string[]): ProcessInfo[] {
  const rows = ps(...selection, '-o', 'pid=,ppid=,pgid=,state=,rss=,time=,lstart=,ucomm=');
  return [...rows.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(\d+) +(\d+):(\S+) +(.{24}) +(.*?) *$/gm)].map(
    ([, pid, parent, group, kilobytes, minutes, seconds, started = '', name = '']) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      session: 0,
      started,
      startedAt: Date.parse(started),
      name,
      cpuSeconds: 60 * Number(minutes) + Number(seconds),
      residentBytes: 1024 * Number(kilobytes),
    }),
  );
}

const darwin: ProcessTable = {
  all: () => listWithPs('-x'),
  one: (pid) => listWithPs('-p', `${pid}`)[0],
  cwd: (pid) => /^n(.*)$/m.exec(run('/usr/sbin/lsof', ['-a', '-d', 'cwd', '-Fn', '-p', `${pid}`]))?.[1] ?? '',
  hasChildren: (pid) => descendants(pid).length > 0,
  isRunnable: () => false,
  openFiles: () => [],
  arguments: (pid) => ps('-ww', '-o', 'command=', '-p', `${pid}`).trim().split(' '),
  variable: (pid, name) => new RegExp(` ${name}=(\\S*)`).exec(ps('-Eww', '-o', 'command=', '-p', `${pid}`))?.[1],
  environment: () => null,
};

export const processes = process.platform === 'darwin' ? darwin : linux;

/** Whether lowering a thread's priority leaves the rest of its process alone. */
export const THREADS_HAVE_PRIORITIES = process.platform === 'linux';

/** Whether the signal had somewhere to go. A negative `pid` names a process group. */
export function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

/** The process, its parent, and so on up. */
export function* ancestry(pid: number): Generator<ProcessInfo> {
  for (let info = processes.one(pid); info; info = processes.one(info.parent)) yield info;
}

export function descendants(pid: number): ProcessInfo[] {
  const all = processes.all();
  const found = all.filter(({ parent }) => parent === pid);
  for (const child of found) found.push(...all.filter(({ parent }) => parent === child.pid));
  return found;
}

/** A shell that was given nothing to run, and so takes what is typed for commands. */
export const isInteractiveShell = ([program = '', ...args]: string[]): boolean =>
  /(^-?|\/)(ba|da|z|k|mk|c|tc|fi|a)?sh$/.test(program) && args.every((arg) => arg.startsWith('-'));
