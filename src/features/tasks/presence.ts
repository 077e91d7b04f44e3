import type { Agents } from '../../agents/agents.ts';
import type { Prompts } from '../prompts/prompts.ts';
import type { TaskRecord } from './record.ts';
import { hasAgent, type TaskPanes } from './task-panes.ts';

/** Handing a failure back starts a task's agent again, which must not happen under the user's hands. */
export class Presence {
  constructor(
    private readonly panes: TaskPanes,
    private readonly agents: Agents,
    private readonly prompts: Prompts,
  ) {}

  isUserAt(task: TaskRecord): boolean {
    const pane = this.panes.get(task.pane);
    if (!pane || !hasAgent(pane)) return false;
    return pane.activity.draft === true || !!pane.control.activeHolder || this.prompts.isPending(this.agents.of(pane));
  }
}
