// What differs between a task in a linked worktree and one in a sandbox, as far as starting its programs goes.

import type { LaunchRequest } from '../../launch/request.ts';
import type { Pane } from '../../panes/pane.ts';
import type { JobRole, Task } from '../../protocol/task.ts';
import type { Ports } from '../checkouts/setup.ts';
import type { TaskRecord } from './record.ts';

/** What the caller has chosen for a task's pane. */
export type PaneRequest = Pick<LaunchRequest, 'id' | 'grant' | 'name' | 'size' | 'scheme'>;

export interface Job {
  role: JobRole;
  pane: string;
  line: string;
  /** For a dev server. */
  ports?: Ports;
}

export interface TaskRunner {
  /** Makes its checkout, unless that is there. */
  prepare(task: TaskRecord): Promise<unknown>;
  /** Starts its agent or its command, after `prepare`. */
  start(task: TaskRecord, pane: PaneRequest): Promise<Pane>;
  /** Starts a shell for the user to work in its files, after `prepare`. */
  startShell(task: TaskRecord, pane: PaneRequest): Promise<Pane>;
  startJob(task: TaskRecord, job: Job): Promise<Pane>;
}

export type TaskRunners = Record<Task['checkout'], TaskRunner>;
