// What differs between a task in a linked worktree and one in a sandbox, as far as starting its programs goes.

import type { LaunchRequest } from '../../launch/request.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Environment } from '../../platform/programs.ts';
import type { Task } from '../../protocol/task.ts';
import type { TaskRecord } from './record.ts';

/** What the caller has chosen for a task's pane. */
export type PaneRequest = Pick<LaunchRequest, 'id' | 'grant' | 'name' | 'size' | 'scheme'>;

export interface TaskRunner {
  /** Makes its checkout, unless that is there. */
  prepare(task: TaskRecord): Promise<unknown>;
  /** Starts its agent or its command, after `prepare`. */
  start(task: TaskRecord, pane: PaneRequest): Promise<Pane>;
  /** Starts a shell for the user to work in its files, after `prepare`. */
  startShell(task: TaskRecord, pane: PaneRequest): Promise<Pane>;
}

export type TaskRunners = Record<Task['checkout'], TaskRunner>;

export const CARRY_ON = 'Carry on with the task from where you were.';

/** What its agent is told: in a new conversation all that it has been asked, and in its own only what is new. */
export function promptFor({ prompt, branch, checkout, attended, own }: TaskRecord, how: 'new' | 'resumed'): string {
  // A member of a group is started again for the user or its main agent to prompt.
  if (how === 'resumed') return own.next ?? (own.inGroup ? '' : CARRY_ON);
  const place = checkout === 'clone' ? 'a private clone' : 'a checkout of your own';
  const briefing = `You are in ${place}, on the branch ${branch}. Commit your work there when you are done, and do not push.`;
  return [prompt, prompt && !attended && briefing, own.next].filter(Boolean).join('\n\n');
}

export const commandVariables = ({ prompt, own }: TaskRecord): Environment => ({
  PADDOCK_PROMPT: prompt,
  PADDOCK_REPLY: own.next ?? '',
});
