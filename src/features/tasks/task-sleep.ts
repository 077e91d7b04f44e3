import type { AgentPane } from '../../agents/agents.ts';
import type { Tracker } from '../../agents/tracker.ts';
import type { Launcher } from '../../launch/launcher.ts';
import type { Pane } from '../../panes/pane.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type {} from './record.ts';
import { cwdOf, isOnItsOwn } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { SandboxedAgents } from './sandboxed-agent.ts';

/** Someone who has woken an agent, or typed to it, may be about to say more. */
const VISIT_MS = 120_000;

/** When someone last woke it or typed to it, if no turn has followed. Otherwise 0. */
function visitedAt({ tracked: { turn, since }, followed, verdict, typedAt }: Tracker): number {
  const hasHadTurn = turn.acted || turn.endedAt > 0 || verdict?.state !== 'idle';
  if (!hasHadTurn) return Math.max(since, typedAt);
  return typedAt > (turn.endedAt || followed.state.since) ? typedAt : 0;
}

/** When a task's agent sleeps, and how one wakes in a sandbox. Its task keeps the pane, and knows nothing of either. */
export class TaskSleep {
  constructor(
    private readonly records: TaskRecords,
    private readonly agents: SandboxedAgents,
    private readonly launcher: Launcher,
  ) {}

  /** Nobody waits beside a queued task's agent, so it sleeps as soon as the task has nothing more for it. */
  bedtime({ pane, tracker }: AgentPane): number {
    const task = this.records.get(pane.marks.task?.id);
    if (task?.pane !== pane.id || !isOnItsOwn(task) || pane.control.holder) return Number.POSITIVE_INFINITY;
    const { status, own } = task;
    const hasNotedTurn = !own.step && tracker.tracked.turn.number <= own.turn;
    const isOver = status === 'review' || (status === 'failed' && own.gaveUp);
    return isOver && hasNotedTurn ? visitedAt(tracker) + VISIT_MS : Number.POSITIVE_INFINITY;
  }

  async wakeInSandbox(pane: Pane): Promise<Pane> {
    const task = this.records.get(pane.record.sandbox?.task);
    if (!task?.agent || task.pane !== pane.id) throw new PaddockError('refused', 'Its task has gone on without it.');
    const request = await this.agents.requestFor(task, task.agent, { prompted: false });
    if (!request.continues) throw new PaddockError('refused', 'No saved conversation of it was found.');
    return this.launcher.launch({ ...request, by: null, cwd: cwdOf(task), project: task.project, into: pane });
  }
}
