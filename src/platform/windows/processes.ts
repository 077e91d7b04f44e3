import { basename } from 'node:path';
import type { ProcessInfo, ProcessTable } from '../process-table.ts';
import { leadersByMember } from './jobs.ts';
import { type Handle, outputOf, win32 } from './win32.ts';

const [QUERY_LIMITED, STILL_ACTIVE] = [0x1000, 259];

/** Times are in tenths of a microsecond, since 1601. */
const TICKS_A_MS = 10_000;
const MS_TO_1970 = 11_644_473_600_000;

/** Undefined if it has ended, or is another user's. */
function withProcess<T>(pid: number, read: (process: Handle) => T): T | undefined {
  const process = pid > 0 && win32.openProcess(QUERY_LIMITED, 0, pid);
  if (!process) return undefined;
  try {
    const code = [0];
    return win32.exitCode(process, code) && code[0] === STILL_ACTIVE ? read(process) : undefined;
  } finally {
    win32.close(process);
  }
}

function timesOf(process: Handle): { made: bigint; used: number } {
  const [made, kernel, user] = [[0n], [0n], [0n]];
  win32.processTimes(process, made, [0n], kernel, user);
  return { made: BigInt(made[0] ?? 0), used: Number(kernel[0]) + Number(user[0]) };
}

function imageOf(process: Handle): string {
  const [name, length] = [Buffer.alloc(2048), [1024] as [number]];
  return win32.processImage(process, 0, name, length) ? name.toString('utf16le', 0, 2 * length[0]) : '';
}

/** A pane's job stands for a session, and each process for a group of its own. */
export const describe = (pid: number, session: number): ProcessInfo | undefined =>
  withProcess(pid, (process) => {
    const [basics, memory] = [Buffer.alloc(48), Buffer.alloc(72)];
    win32.processFacts(process, 0, basics, basics.length, null);
    win32.processMemory(process, memory, memory.length);
    const { made, used } = timesOf(process);
    const parent = basics.readUInt32LE(40);
    // An orphan keeps its parent's number, which a later process may have been given.
    const isParent = withProcess(parent, (other) => timesOf(other).made <= made);
    return {
      pid,
      parent: isParent ? parent : 0,
      group: pid,
      session,
      started: `${made}`,
      startedAt: Number(made) / TICKS_A_MS - MS_TO_1970,
      name: basename(imageOf(process)).replace(/\.exe$/i, ''),
      cpuSeconds: used / TICKS_A_MS / 1000,
      residentBytes: Number(memory.readBigUInt64LE(16)),
    };
  });

export const windows: ProcessTable = {
  one: (pid) => describe(pid, leadersByMember().get(pid) ?? 0),
  all() {
    const [pids, leaders] = [new Uint32Array(65_536), leadersByMember()];
    const bytes = outputOf('EnumProcesses', (out) => win32.listProcesses(pids, pids.byteLength, out));
    return [...pids.subarray(0, bytes / 4)].flatMap((pid) => describe(pid, leaders.get(pid) ?? 0) ?? []);
  },
  hasChildren: (pid) => windows.all().some(({ parent }) => parent === pid),
  arguments: (pid) => withProcess(pid, (process) => [imageOf(process)]) ?? [],
  // The rest is in the process's own memory, in no documented form.
  isRunnable: () => false,
  openFiles: () => [],
  cwd: () => '',
  variable: () => undefined,
  environment: () => null,
};
