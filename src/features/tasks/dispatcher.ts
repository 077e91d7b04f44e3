import type { Pane } from '../../panes/pane.ts';
import { newPaneId } from '../../panes/panes.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { Sandboxes } from '../../sandboxes/sandboxes.ts';
import type { Lives } from './lives.ts';
import type { TaskRecords } from './record.ts';
import type { PaneRequest, TaskRunners } from './runner.ts';
import type { SandboxSpecs } from './sandbox-specs.ts';
import type { TaskPanes } from './task-panes.ts';

/**
 * Starts queued tasks. A task names its pane before that is made, so whenever a server dies, the next can tell whether it
 * started.
 */
export class Dispatcher {
  #halted = true;

  constructor(
    private readonly records: TaskRecords,
    private readonly lives: Lives,
    private readonly panes: TaskPanes,
    private readonly runners: TaskRunners,
    private readonly specs: SandboxSpecs,
    private readonly sandboxes: Sandboxes,
    feed: Feed,
  ) {
    lives.on('dispatch', () => this.dispatch());
    feed.subscribe(({ collection }) => collection === 'settings' && queueMicrotask(() => this.dispatch()));
  }

  /** Goes on from whatever step each task was in. */
  start(): void {
    const { records, panes, lives } = this;
    this.#halted = false;
    for (const { id, pane, takenOverIn, own } of records.all.filter(({ own }) => own.step || own.hold)) {
      const hasStarted = !!panes.get(own.hold ? takenOverIn : pane)?.record.pid;
      lives
        .locked(id, () => lives.apply(id, { type: 'recovered', hasStarted }))
        .then(() => this.dispatch(), console.error);
    }
    this.dispatch();
  }

  /** For a server that is stopping for good. The next one finds what became of each task. */
  halt(): void {
    this.#halted = true;
    for (const start of this.specs.starts.values()) start.abort();
  }

  dispatch(): void {
    if (this.#halted) return;
    for (const id of this.records.due(this.specs.limit)) void this.run(id);
  }

  /** Gives up a start that is waiting for its sandbox, and so holds the task's lock. The caller then stops the task. */
  interrupt(id: string): void {
    this.specs.starts.get(id)?.abort();
  }

  /** Starts it now. It gives its pane once that has started, and none if the task has failed. */
  run(id: string, request: PaneRequest = {}): Promise<Pane | undefined> {
    const { lives, specs } = this;
    const pane = request.grant?.pane ?? newPaneId();
    lives.store(id, { type: 'dispatched', pane, inGroup: request.grant !== undefined });
    const start = new AbortController();
    specs.starts.set(id, start);
    return lives.locked(id, async () => {
      await this.#launch(id, { ...request, id: pane }, start.signal);
      if (specs.starts.get(id) === start) specs.starts.delete(id);
      return this.panes.get(pane);
    });
  }

  async #launch(id: string, pane: PaneRequest, signal: AbortSignal): Promise<void> {
    const { records, lives, panes, sandboxes, specs } = this;
    const task = records.get(id);
    if (task?.own.step !== 'starting' || task.pane !== pane.id) return;
    try {
      await panes.stopOwn(task, task.own.earlier);
      const enforced = task.attended ? null : await sandboxes.probe(await specs.kindOf(task));
      const runner = this.runners[task.checkout];
      await runner.prepare(task);
      await runner.start(records.note(id, { enforced }), pane);
      crashPoint('task: pane made');
      await lives.apply(id, { type: 'started' });
    } catch (error) {
      if (signal.aborted) return;
      // Whoever starts a member of a group is told by that call.
      await lives.apply(id, { type: 'start-failed', error: messageOf(error), forInbox: !pane.grant });
    }
  }
}
