// A pane as clients see it.

import type { Pane as PaneInfo } from '../protocol/pane.ts';
import type { Pane } from './pane.ts';

/** What features add to a pane's `info`. None of it is stored with the pane. */
export interface Marks extends Pick<PaneInfo, 'task' | 'muted'> {
  /** Whether it is that task's agent or command, and not a shell or a server beside those. */
  leadsTask: boolean;
  /** What it does for that task, if it runs its set-up, its check or its dev server. */
  taskJob: string | null;
  /** How its turns end is told by its task's inbox item, and not by one of its own. */
  spokenFor: boolean;
  conversationTitle: string | null;
}

export const NO_MARKS: Marks = {
  task: null,
  leadsTask: false,
  taskJob: null,
  spokenFor: false,
  conversationTitle: null,
  muted: false,
};

function labelOf({ record, marks }: Pane): string {
  const { name, named, purpose } = record;
  const { task, leadsTask, taskJob, conversationTitle } = marks;
  if (purpose) return purpose;
  if (named) return name;
  if (task && taskJob) return `${task.title}: ${taskJob}`;
  return (task && leadsTask ? task.title : conversationTitle) ?? name;
}

export function infoOf(pane: Pane): PaneInfo {
  const { record, marks } = pane;
  const { id, name, pid, cwd, workspace, job, followedBy, title, exitCode, createdAt } = record;
  const command = (job === 'shell' && followedBy) || record.command;
  const { holder } = pane.control;
  return {
    id,
    name,
    label: labelOf(pane),
    task: marks.task,
    pid,
    cwd,
    ...pane.screen.size,
    ...pane.activity,
    exitCode,
    workspace,
    command,
    title,
    createdAt,
    restorable: record.restorable,
    assistant: record.assistant ?? null,
    killedForMemory: record.killedForMemory ?? false,
    paused: record.paused ?? false,
    asleep: pane.asleep,
    sandbox: record.sandbox ?? null,
    plainHost: record.plainHost ?? null,
    private: record.private,
    muted: marks.muted,
    control: holder && { client: holder.id, label: holder.label },
  };
}
