import { Check, CircleDashed, CircleX, Eye, Hand, LoaderCircle, type LucideIcon, ShieldOff } from 'lucide-react';
import type { Tone } from '../../../client/status.ts';
import type { Pane } from '../../../protocol/pane.ts';
import type { Task } from '../../../protocol/task.ts';
import { NO_ISOLATION, type SandboxKind, type TaskStatus } from '../../../protocol/task.ts';
import { useTask } from '../app/context.ts';
import { isIsolated } from './words.ts';

const MARKS: Record<TaskStatus, [LucideIcon, Tone]> = {
  queued: [CircleDashed, 'quiet'],
  running: [LoaderCircle, 'quiet'],
  held: [Hand, 'attention'],
  review: [Eye, 'success'],
  done: [Check, 'quiet'],
  failed: [CircleX, 'failure'],
};

export function TaskMark({ status }: { status: TaskStatus }) {
  const [Icon, tone] = MARKS[status];
  return <Icon data-tone={tone} />;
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
