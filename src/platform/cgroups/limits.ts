// Reads limits back. One counts only once it has been, since systemd and the kernel both accept limits that they do not
// enforce.

import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Enforced } from '../../protocol/task.ts';

export const ROOT = '/sys/fs/cgroup';
export const CPU_PERIOD_US = 100_000;

export interface Limits {
  memoryMb: number;
  pids: number;
  cpus?: number | null;
  /** Limits that it shares with all others that name them. */
  within?: { name: string; limits: Limits } | undefined;
}

export const read = (path: string): string => (existsSync(path) ? readFileSync(path, 'utf8').trim() : '');

/** The folder of a process's cgroup. No controller means version 2. */
export function folderOf(pid: number | 'self', controller = ''): string | null {
  const lines = read(`/proc/${pid}/cgroup`)
    .split('\n')
    .map((line) => /^\d+:([^:]*):(.*)$/.exec(line));
  const path = lines.find((line) => line?.[1]?.split(',').includes(controller))?.[2];
  return path === undefined ? null : join(ROOT, controller, path);
}

/** The limit of a process's cgroup, and of each one above that. */
function limitsUpFrom(pid: number, controller: string, files: string[]): number[] {
  const limits: number[] = [];
  const own = folderOf(pid, controller) ?? folderOf(pid);
  if (own === null) return limits;
  for (let folder = own; folder.startsWith(ROOT); folder = dirname(folder)) {
    const limit = Number.parseInt(files.map((file) => read(join(folder, file))).join(''), 10);
    limits.push(limit > 0 ? limit : Number.POSITIVE_INFINITY);
  }
  return limits;
}

/** Which of these are in force on a process, the shared ones too. */
export function enforcedOn(pid: number, limits: Limits): Enforced & { cpu: boolean } {
  const levels = [limits, ...(limits.within ? [limits.within.limits] : [])];
  const holds = (found: number[], wanted: (level: Limits) => number) =>
    levels.every((level, depth) => Math.min(...found.slice(depth)) <= wanted(level));
  const quota = Math.min(...limitsUpFrom(pid, 'cpu', ['cpu.cfs_quota_us', 'cpu.max']));
  return {
    memory: holds(
      limitsUpFrom(pid, 'memory', ['memory.limit_in_bytes', 'memory.max']),
      ({ memoryMb }) => memoryMb * 2 ** 20,
    ),
    pids: holds(limitsUpFrom(pid, 'pids', ['pids.max']), ({ pids }) => pids),
    cpu: levels.every(({ cpus }) => !cpus || quota <= Math.ceil(cpus * CPU_PERIOD_US)),
  };
}

const MEMBERSHIP = `at() { while IFS=: read -r _ names path; do case ",$names," in *",$1,"*) echo "$path";; esac; done </proc/self/cgroup; }`;

/** For where this process cannot look: shell that prints the limits on itself, a line for memory and one for processes. */
export const READ_LIMITS = `
${MEMBERSHIP}
limit() { cat "${ROOT}/$1$(at $1)/$2" || cat "${ROOT}/$1/$2" || cat "${ROOT}$(at '')/$1.max" || echo none; } 2>/dev/null
limit memory memory.limit_in_bytes; limit pids pids.max`;

export function enforcedBy(printed: string, { memoryMb, pids }: Limits): Enforced {
  const [bytes = Number.NaN, count = Number.NaN] = printed.trim().split('\n').slice(-2).map(Number);
  return { memory: bytes <= memoryMb * 2 ** 20, pids: count <= pids };
}

/** Shell that succeeds if a process of its own cgroup has been killed for memory. A scope's count goes with the scope. */
export const HAS_STARVED = `${MEMBERSHIP}
command -p grep -qs '^oom_kill [1-9]' "${ROOT}/memory$(at memory)/memory.oom_control" "${ROOT}$(at '')/memory.events"`;

/** How many of a cgroup's processes have been killed for memory. */
export const memoryKillsIn = (folder: string): number =>
  Number(
    /^oom_kill (\d+)/m.exec(read(join(folder, 'memory.oom_control')) + read(join(folder, 'memory.events')))?.[1] ?? 0,
  );

export function memoryKillsAround(pid: number): number {
  const folder = folderOf(pid, 'memory') ?? folderOf(pid);
  return folder ? memoryKillsIn(folder) : 0;
}
