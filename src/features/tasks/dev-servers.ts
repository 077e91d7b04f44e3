import { existsSync } from 'node:fs';
import { newPaneId, type Panes } from '../../panes/panes.ts';
import { KeyedLock } from '../../platform/concurrency.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { CheckoutRecords } from '../checkouts/records.ts';
import type { Ports } from '../checkouts/setup.ts';
import { freePorts } from '../checkouts/setup.ts';
import type { TaskJobs } from './jobs.ts';
import type { Lives } from './lives.ts';
import type { TaskRecord } from './record.ts';
import { reviewKeyOf } from './record.ts';
import type { TaskRecords } from './records.ts';

/** Runs a project's `run` line for a task, on that task's ports. */
export class TaskDevServers {
  /** Two tasks must not be given the same block of ports. */
  readonly #choosing = new KeyedLock();

  constructor(
    private readonly records: TaskRecords,
    private readonly lives: Lives,
    private readonly jobs: TaskJobs,
    private readonly checkouts: CheckoutRecords,
    private readonly panes: Panes,
  ) {
    panes.on('added', (pane) => {
      const task = pane.record.sandbox?.task ?? pane.record.task;
      pane.on('closed', () => task && records.get(task)?.devServer?.pane === pane.id && this.#forget(task));
    });
  }

  /** One that runs already is left as it is. */
  start(id: string): Promise<TaskRecord> {
    const { records, lives, jobs, panes } = this;
    return lives.locked(id, async () => {
      const task = records.find(id);
      if (panes.get(task.devServer?.pane)?.running) return task;
      const line = jobs.lineOf(task, 'run');
      if (!existsSync(task.files) || task.own.step === 'starting')
        throw new PaddockError('refused', 'That task has not been set up yet. Try again once it has started.');
      const [pane, ports] = [newPaneId(), await this.#portsOf(task)];
      lives.store(id, { type: 'serving', devServer: { pane, port: ports.first } });
      await jobs.launch(id, { role: 'run', pane, line, ports }).catch((error) => {
        this.#forget(id);
        throw error;
      });
      return records.find(id);
    });
  }

  async stop(id: string): Promise<TaskRecord> {
    this.#forget(id);
    // Its pane is stopped under the lock.
    return this.lives.locked(id, async () => this.records.find(id));
  }

  #forget(id: string): void {
    this.lives.store(id, { type: 'serving', devServer: null });
  }

  #portsOf(task: TaskRecord): Promise<Ports> {
    const { checkouts, jobs } = this;
    const key = reviewKeyOf(task);
    return this.#choosing.hold('ports', async () => {
      const ports = checkouts.get(key).ports ?? (await freePorts(jobs.settingsOf(task).ports ?? 1, checkouts));
      checkouts.update(key, { ports });
      return ports;
    });
  }
}
