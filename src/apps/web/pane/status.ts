import { programOf, type Status, shortLabel, statusOf } from '../../../client/status.ts';
import { stateOfTask, type TaskState } from '../../../client/tasks.ts';
import type { AgentInfo } from '../../../protocol/contract/agents.ts';
import type { Pane } from '../../../protocol/pane.ts';
import type { Task } from '../../../protocol/task.ts';

/** Null for an idle agent and for a program that reports nothing, which get no mark. */
export function markedStatus(pane: Pane): (Status & { label: string }) | null {
  const status = statusOf(pane);
  return status.kind === 'idle' || status.kind === 'running' ? null : { ...status, label: shortLabel(status) };
}

/** Once a task's agent has stopped, its row says what became of the task: a turn can be done while its check fails. */
export function taskStateFor(pane: Pane, task: Task | undefined): TaskState | undefined {
  if (task?.pane !== pane.id) return undefined;
  const { kind } = statusOf(pane);
  const isAtRest = kind === 'idle' || kind === 'asleep' || kind === 'lost';
  const stopped = kind === 'done' || kind === 'exited' || (isAtRest && task.status !== 'running');
  return stopped ? stateOfTask(task, pane) : undefined;
}

export const isAgent = ({ agent, state }: Pane): boolean => agent !== null || state !== null;

/** The agent's full name, or else that of the pane's command. */
export const programName = (pane: Pane, agents: AgentInfo[] | null): string =>
  agents?.find(({ id }) => id === (pane.agent ?? pane.crashed))?.name ?? programOf(pane);
