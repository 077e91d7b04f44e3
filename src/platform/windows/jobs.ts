// A job holds a pane's processes, however they detach themselves, and Windows ends them all when the server dies.

import { checked, type Handle, win32 } from './win32.ts';

const [PROCESS_LIST, EXTENDED_LIMITS, KILL_ON_CLOSE] = [3, 9, 0x2000];

/** By the pid of each one's first process, whose handle keeps that number from being used again. */
const jobs = new Map<number, { job: Handle; leader: Handle }>();

/** Two counts, and then pids. */
const list = Buffer.alloc(8 + 8 * 8192);

/** Takes over the handle `leader`. */
export function startJob(pid: number, leader: Handle): void {
  const job = checked('CreateJobObject', win32.createJob(null, null));
  const limits = Buffer.alloc(144);
  limits.writeUInt32LE(KILL_ON_CLOSE, 16);
  checked('SetInformationJobObject', win32.setJob(job, EXTENDED_LIMITS, limits, limits.length));
  checked('AssignProcessToJobObject', win32.joinJob(job, leader));
  jobs.set(pid, { job, leader });
}

export function membersOf(leader: number): number[] {
  const job = jobs.get(leader)?.job;
  if (!job || !win32.jobFacts(job, PROCESS_LIST, list, list.length, null)) return [];
  return Array.from({ length: list.readUInt32LE(4) }, (_, index) => list.readUInt32LE(8 + 8 * index));
}

/** The leader of each process that is in a job. */
export const leadersByMember = (): Map<number, number> =>
  new Map([...jobs.keys()].flatMap((leader) => membersOf(leader).map((pid) => [pid, leader] as const)));

/** Ends whatever is left in it. */
export function endJob(leader: number): void {
  for (const handle of Object.values(jobs.get(leader) ?? {})) win32.close(handle);
  jobs.delete(leader);
}
