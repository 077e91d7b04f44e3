import type { ProcessInfo } from '../process-table.ts';

const SHELL = /^(pwsh|powershell|cmd)$/i;

/** A console has no foreground job. What stands for it is the latest program that the wrapper's shells have started. */
export function foregroundAmong(members: ProcessInfo[], leader: number): number {
  const [latest] = members
    .filter(({ parent, name }) => parent === leader && name !== 'conhost')
    .sort((a, b) => b.startedAt - a.startedAt);
  if (!latest) return leader;
  return SHELL.test(latest.name) ? foregroundAmong(members, latest.pid) : latest.pid;
}
