import { join } from 'shlex';
import type { Stage } from '../../../client/tasks.ts';
import type { Enforced, PaneSandbox, SandboxKind, Task } from '../../../protocol/task.ts';

/** In the order of the board's columns. */
export const STAGE_NAMES: Record<Stage, string> = {
  queued: 'Queued',
  working: 'Working',
  'needs-you': 'Needs you',
  ready: 'Ready',
  merging: 'Merging',
  done: 'Done',
};

export const ROLE_NAMES: Record<PaneSandbox['role'], string> = {
  agent: 'Agent',
  setup: 'Set-up',
  check: 'Check',
  run: 'Dev server',
  login: 'Sign-in',
  inspect: 'Inspect',
  'take-over': 'Take over',
};

export const isIsolated = (kind: SandboxKind): boolean => kind !== 'host';

export const kindName = (kind: SandboxKind): string => (isIsolated(kind) ? kind : `${kind} (no isolation)`);

export const projectName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const workspaceName = (name: string, host: string | null): string => (host ? `${name} on ${host}` : name);

export const hasChanges = ({ commits, uncommitted }: Task): boolean => commits > 0 || uncommitted !== null;

export function runnerOf({ agent, command }: Task, agentName: (id: string) => string): string {
  if (agent) return agentName(agent);
  const [program, flag, line] = command;
  return command.length === 3 && program === 'sh' && flag === '-c' && line ? line : join(command);
}

/** Null while every limit holds, or none has been tried. */
export function unenforcedLimits(enforced: Enforced | null): string | null {
  const limits = [
    enforced?.memory === false && 'memory',
    enforced?.pids === false && 'processes',
    enforced?.network === false && 'the network',
  ].filter(Boolean);
  if (limits.length === 0) return null;
  return `The ${limits.length > 1 ? 'limits' : 'limit'} on ${limits.join(' and ')} ${limits.length > 1 ? 'are' : 'is'} not enforced on this host.`;
}
