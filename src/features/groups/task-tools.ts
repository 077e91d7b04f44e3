import type { Pane } from '../../panes/pane.ts';
import type { TaskSummary } from '../../protocol/contract/agent-tools.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { allNamed, severalTasks } from '../../protocol/names.ts';
import type { TaskCheck } from '../../protocol/task.ts';
import { USUAL_ATTEMPTS } from '../../protocol/task.ts';
import type { TaskChecks } from '../tasks/checks.ts';
import type { Draft } from '../tasks/drafts.ts';
import type { NewTasks } from '../tasks/new-tasks.ts';
import type { TaskRecord } from '../tasks/record.ts';
import type { TaskRecords } from '../tasks/records.ts';
import type { AgentTools, Asker } from './tools.ts';

function summaryOf(task: TaskRecord): TaskSummary {
  const { id, title, branch, agent, status, waiting = null, error, message, check, diff, merged, pullRequest } = task;
  return { id, title, branch, agent, status, waiting, error, message, check: check.state, diff, merged, pullRequest };
}

/** What an agent may do with tasks. Merging, and what goes to a forge, stay with the user. */
export class TaskTools {
  constructor(
    private readonly tools: AgentTools,
    private readonly records: TaskRecords,
    private readonly newTasks: NewTasks,
    private readonly checks: TaskChecks,
  ) {}

  list(asker: Asker): TaskSummary[] {
    return this.#visibleTo(asker).map(summaryOf);
  }

  /** It runs the caller's own agent, unless another is named. */
  async queue(pane: Pane, order: Pick<Draft, 'prompt' | 'agent' | 'model' | 'after' | 'key'>): Promise<TaskSummary> {
    if (pane.record.sandbox && !this.tools.summaryOf(pane).role)
      throw new PaddockError('refused', 'No task can be queued from a sandbox.');
    const after = order.after?.map((reference) => this.#find(pane, reference).id) ?? [];
    const agent = order.agent ?? pane.record.launched?.agent;
    const request = {
      ...order,
      agent,
      after,
      path: this.tools.placeOf({ pane }).root,
      args: [],
      attempts: USUAL_ATTEMPTS,
    };
    return summaryOf(await this.newTasks.queue(request, pane));
  }

  async check(pane: Pane, reference: string | undefined, signal: AbortSignal): Promise<TaskCheck | null> {
    const own = reference ?? pane.marks.task?.id;
    if (!own) throw new PaddockError('refused', 'You work in no task. Name one.');
    return this.checks.run(this.#find(pane, own).id, signal).then(
      ({ check }) => check,
      (error) => (signal.aborted ? null : Promise.reject(error)),
    );
  }

  #visibleTo(asker: Asker): TaskRecord[] {
    const { root } = this.tools.placeOf(asker);
    const sandbox = asker.pane?.record.sandbox;
    return this.records.all.filter(({ id, project }) => (sandbox ? id === sandbox.task : project === root));
  }

  #find(pane: Pane, reference: string): TaskRecord {
    const [task, ...others] = allNamed(reference, this.#visibleTo({ pane }), ({ id, title, branch }) => [
      [id, title, branch],
      undefined,
    ]);
    if (!task) throw new PaddockError('not-found', `There is no task "${reference}" here.`);
    if (others.length > 0)
      throw severalTasks(
        reference,
        [task, ...others].map(({ id }) => id),
      );
    return task;
  }
}
