import {
  Check,
  CircleAlert,
  CircleDashed,
  Eye,
  GitMerge,
  LoaderCircle,
  type LucideIcon,
  ShieldOff,
} from 'lucide-react';
import type { Tone } from '../../../client/status.ts';
import { costOf, diffWord, type Stage, type TaskState } from '../../../client/tasks.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { describeDiff, NO_ISOLATION, type SandboxKind, type Task, type TaskCheck } from '../../../protocol/task.ts';
import { usePane, useTask } from '../app/context.ts';
import { isIsolated } from './words.ts';

const MARKS: Record<Stage, [LucideIcon, Tone]> = {
  queued: [CircleDashed, 'quiet'],
  working: [LoaderCircle, 'quiet'],
  'needs-you': [CircleAlert, 'attention'],
  ready: [Eye, 'success'],
  merging: [GitMerge, 'quiet'],
  done: [Check, 'quiet'],
};

export function StageMark({ stage }: { stage: Stage }) {
  const [Icon, tone] = MARKS[stage];
  return <Icon data-tone={tone} />;
}

export function StatePill({ state: { stage, word } }: { state: TaskState }) {
  return (
    <span className="pill" role="status">
      <StageMark stage={stage} />
      {word}
    </span>
  );
}

const CHECK_TONES: Partial<Record<TaskCheck['state'], Tone>> = { passed: 'success', failed: 'failure' };

/** Its check, the size of its diff and its cost, as far as it has them. */
export function TaskFacts({ task }: { task: Task }) {
  const { check, diff } = task;
  // A task's cost is counted from its logs after each turn. Until that gives one, its agent may have said.
  const reported = usePane(task.pane)?.facts?.costUsd;
  const cost = costOf(task) || costOf({ costUsd: reported || null, estimatedCostUsd: null });
  return (
    <span className="task-facts">
      {check.state !== 'none' && <span data-tone={CHECK_TONES[check.state] ?? 'quiet'}>check {check.state}</span>}
      {diff.files > 0 && <span title={describeDiff(diff)}>{diffWord(diff)}</span>}
      {cost && <span>{cost}</span>}
    </span>
  );
}

/** For a line that names a task or its pane. An isolated one gets nothing. */
export function IsolationMark({ kind }: { kind: SandboxKind | undefined }) {
  if (!kind || isIsolated(kind)) return null;
  return (
    <span className="no-isolation" data-tone="attention" title={NO_ISOLATION}>
      <ShieldOff />
      no isolation
    </span>
  );
}

/** An attended task is like any agent that the user starts, and gets nothing. */
export const TaskIsolationMark = ({ task }: { task: Task }) => (
  <IsolationMark kind={task.attended ? undefined : task.sandbox} />
);

/** The same for a pane. */
export function PaneIsolationMark({ pane }: { pane: Pane }) {
  const task = useTask(pane.task?.id);
  const runsUnattended = task?.pane === pane.id && !task.attended;
  return <IsolationMark kind={pane.sandbox?.kind ?? (runsUnattended ? task.sandbox : undefined)} />;
}

export function IsolationWarning({ kind }: { kind: SandboxKind | undefined }) {
  if (!kind || isIsolated(kind)) return null;
  return (
    <p className="problem" data-tone="plain">
      <ShieldOff data-tone="attention" />
      <span>{NO_ISOLATION}</span>
    </p>
  );
}
