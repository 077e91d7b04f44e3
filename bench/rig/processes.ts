// What Linux knows about a process.

import { readdirSync, readFileSync } from 'node:fs';
import koffi from 'koffi';
import { sum } from '../statistics.ts';

const clockGettime = koffi.load(null).func('int clock_gettime(int clock, _Out_ void *time)');
const MS_PER_TICK = 10;

function environmentOf(pid: string): string[] {
  try {
    return readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
  } catch {
    return [];
  }
}

/** Daemons leave their parents, so a multiplexer's processes are known by the scratch HOME that they inherit. */
export const processesWithHome = (home: string): number[] =>
  readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && environmentOf(name).includes(`HOME=${home}`))
    .map(Number);

export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has ended already.
  }
}

/** Its CPU clock, which is exact and includes threads that have ended, plus the children that it has waited for. */
function cpuMsOf(pid: number): number {
  const time = new BigInt64Array(2);
  if (clockGettime((~pid << 3) | 2, time) !== 0) throw new Error(`Process ${pid} ended while it was being measured.`);
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const childTicks = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .slice(13, 15);
  return Number(time[0]) * 1e3 + Number(time[1]) / 1e6 + sum(childTicks.map(Number)) * MS_PER_TICK;
}

function total(pids: number[], file: string, field: string): number {
  const line = new RegExp(`^${field}:\\s+(\\d+)`, 'm');
  return sum(pids.map((pid) => Number(line.exec(readFileSync(`/proc/${pid}/${file}`, 'utf8'))?.[1])));
}

export const pssBytes = (pids: number[]) => total(pids, 'smaps_rollup', 'Pss') * 1024;
export const bytesWrittenToDisk = (pids: number[]) => total(pids, 'io', 'write_bytes');
export const bytesWritten = (pids: number[]) => total(pids, 'io', 'wchar');

/** The function that it returns gives the percentage of one core that the processes have used since. */
export function startCpuMeter(pids: number[]): () => number {
  const before = sum(pids.map(cpuMsOf));
  const start = performance.now();
  return () => (100 * (sum(pids.map(cpuMsOf)) - before)) / (performance.now() - start);
}
