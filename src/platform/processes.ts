import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../protocol/errors.ts';
import { linux } from './linux/processes.ts';
import type { ProcessInfo, ProcessTable } from './process-table.ts';
import { SYSTEM } from './system.ts';

export type { ProcessInfo };

async function tableOf(platform: NodeJS.Platform): Promise<ProcessTable> {
  if (platform === 'win32') return (await import('./windows/processes.ts')).windows;
  if (platform !== 'darwin') return linux;
  return (await import('./darwin/processes.ts')).darwinProcesses((await import('./darwin/libproc.ts')).kernel);
}

export const processes = await tableOf(process.platform);

/** Whether the signal had somewhere to go. A negative `pid` names a process group, or on Windows a tree. */
export function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  if (pid < 0 && !SYSTEM.posix) {
    if (name !== 0) for (const child of descendants(-pid)) signal(child.pid, name);
    return signal(-pid, name);
  }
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

/** Returns once no process has that text in an argument. It is for programs that have outlived the last server. */
export async function processesEnded(text: string): Promise<void> {
  let running = processes.all().map(({ pid }) => pid);
  for (;;) {
    running = running.filter((pid) => processes.arguments(pid).some((argument) => argument.includes(text)));
    if (running.length === 0) return;
    await sleep(50);
  }
}
