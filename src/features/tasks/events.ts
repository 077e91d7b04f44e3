// What can happen to a task, and the form of what follows from that. `life.ts` has the rules.

import type { MergeResult } from '../../protocol/merge.ts';
import type { JobRole, PullRequest, Task } from '../../protocol/task.ts';
import type { FileVersion, Fingerprint, ProjectCheck, TaskRecord } from './record.ts';

/** Of a task's uncommitted files, this many are named. */
export const SHOWN_FILES = 100;

/** What a save found. */
export interface Saved extends Pick<Task, 'head' | 'commits' | 'uncommitted' | 'diff'> {
  /** The commit that the clone and the branch agree on. */
  agreed: string;
  /** What its own changes are measured from. */
  from: string;
  fingerprint: Fingerprint;
  ignoredFolders: string[];
  /** For a worktree, which the user may move, switch to another branch and give another base. */
  files?: string;
  branch?: string | undefined;
  base?: string | undefined;
}

/** How a set-up or a check ended. Null if it was stopped. */
export type JobOutcome = { passed: boolean; summary: string } | null;

export type TaskEvent =
  // What the user does.
  | { type: 'replied'; text: string | undefined }
  | { type: 'hurried' }
  | { type: 'cancelled' }
  | { type: 'taken-over'; pane: string }
  | { type: 'closing' }
  | { type: 'check-wanted' }
  | { type: 'merging'; into: string }
  | { type: 'removing'; force: boolean }
  | { type: 'seen' }
  | { type: 'feedback-sent' }
  // Its agent or its command.
  | { type: 'dispatched'; pane: string; inGroup?: boolean }
  | ({ type: 'joined'; pane: string; isBusy: boolean } & Partial<Pick<Task, 'agent' | 'command' | 'prompt'>>)
  | { type: 'started' }
  | { type: 'start-failed'; error: string; forInbox: boolean }
  | { type: 'prompted' }
  | { type: 'heard' }
  | { type: 'blocked'; isBlocked: boolean }
  | {
      type: 'ended';
      failure: string | null;
      message?: string | null;
      turn?: number;
      /** For a turn that ran out of quota: when to try again. */
      retryAt?: string;
      projectCheck?: ProjectCheck;
      userIsThere?: boolean;
    }
  | { type: 'pane-closed' }
  // Its set-up, its check and its dev server.
  | { type: 'job-started'; role: Exclude<JobRole, 'run'>; pane: string }
  /** With no `pane`, it was done in a spare checkout. */
  | { type: 'set-up'; pane: string | null; outcome: JobOutcome; before: FileVersion[] }
  | { type: 'checked'; pane: string; outcome: JobOutcome; userIsThere: boolean }
  | { type: 'serving'; devServer: Task['devServer'] }
  // How an effect, or the rest of what the user asked for, went.
  | { type: 'stopped' }
  | { type: 'saved'; saved: Saved | null }
  | { type: 'save-failed'; error: string; leftCommits: boolean }
  | { type: 'terminal-opened' }
  | { type: 'terminal-failed'; error: string | null }
  | { type: 'closed'; told: string }
  | { type: 'merged'; merged: Task['merged']; wasChecked?: boolean | undefined }
  | {
      type: 'not-merged';
      /** With none, it was cancelled or never queued. */
      cause?:
        | Extract<MergeResult, { outcome: 'conflict' | 'check-failed' }>
        | { outcome: 'refused'; message: string }
        | undefined;
      handsBack?: boolean;
      /** Nobody waits for the outcome. */
      alerts?: boolean;
    }
  | { type: 'merge-lost' }
  | { type: 'not-removed' }
  // What the server finds.
  | { type: 'save-wanted' }
  | { type: 'awaiting'; awaits: string[]; lost?: string }
  | { type: 'rebased'; commit: string; hasFiles: boolean }
  | { type: 'compared'; head: string; merged: Task['merged']; commits: number }
  /** `feedback` is what is new for its agent to see to, and `merged` says that the forge has merged its head. */
  | {
      type: 'pull-request';
      pullRequest: PullRequest;
      feedback?: string | undefined;
      merged?: Task['merged'];
      followed?: TaskRecord['own']['followed'];
    }
  | { type: 'recovered'; hasStarted: boolean };

export type EventOf<Type extends TaskEvent['type']> = Extract<TaskEvent, { type: Type }>;

/** `stop` and `save` are answered by an event, and `dispatch` fills free places. */
export type Effect = 'stop' | 'save' | 'dispatch';

/** `alerts` says that the task has news for the user. */
export type Change = Partial<Omit<TaskRecord, 'own'>> & {
  own?: Partial<TaskRecord['own']>;
  effects?: Effect[];
  alerts?: boolean;
};

/** One change and then another. */
export const both = (first: Change, second: Change): Change => ({
  ...first,
  ...second,
  own: { ...first.own, ...second.own },
  effects: [...(first.effects ?? []), ...(second.effects ?? [])],
});

/** For a rule that looks at what an earlier one has made of a task. */
export function withChange(task: TaskRecord, { own, effects: _, alerts: __, ...fields }: Change): TaskRecord {
  return { ...task, ...fields, own: { ...task.own, ...own } };
}
