import { existsSync } from 'node:fs';
import type { Pane } from '../../panes/pane.ts';
import { newPaneId, type Panes } from '../../panes/panes.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import { PROJECT_CONFIG } from '../../platform/project.ts';
import type { WorktreeSettings } from '../../protocol/config.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { EXIT_UNKNOWN } from '../../protocol/pane.ts';
import type { JobRole, Task } from '../../protocol/task.ts';
import { jobEnding, startedPane, withoutInput } from '../checkouts/jobs.ts';
import type { Setups } from '../checkouts/setup.ts';
import type { JobOutcome } from './events.ts';
import type { Lives } from './lives.ts';
import type { ProjectCheck, TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { Job, TaskRunners } from './runner.ts';
import type { SandboxSpecs } from './sandbox-specs.ts';
import type { TaskPanes } from './task-panes.ts';

/** What each of a task's jobs is called, by its pane. */
export function jobsOf({ setup, check, devServer }: Task): Map<string | null | undefined, string> {
  return new Map([
    [setup.pane, 'set-up'],
    [check.pane, 'check'],
    [devServer?.pane, 'dev server'],
  ]);
}

/** Runs the lines of a project's settings in its tasks' checkouts, and stops each pane once it is of no more use. */
export class TaskJobs {
  #running = new AbortController();

  constructor(
    private readonly records: TaskRecords,
    private readonly lives: Lives,
    private readonly runners: TaskRunners,
    private readonly panes: Panes,
    private readonly taskPanes: TaskPanes,
    private readonly setups: Setups,
    private readonly specs: SandboxSpecs,
  ) {
    records.on('changed', (id) => this.#sweep(id));
    records.on('removing', ({ own }) => void this.#stop(own.jobs).catch(console.error));
  }

  start(): void {
    for (const { id } of this.records.all) this.#sweep(id);
  }

  /** For a server that is stopping for good. The next one runs again what that cuts short. */
  halt(): void {
    this.#running.abort();
  }

  get isHalted(): boolean {
    return this.#running.signal.aborted;
  }

  /** Those that the user has trusted. Settings that cannot be read are shown as a problem elsewhere, and name nothing. */
  settingsOf({ project }: TaskRecord): WorktreeSettings {
    try {
      return this.setups.inForce(project);
    } catch {
      return {};
    }
  }

  checkOf({ project }: TaskRecord): ProjectCheck {
    try {
      const { settings, untrusted } = this.setups.of(project);
      return settings.check ? (untrusted ? 'untrusted' : 'trusted') : 'none';
    } catch {
      // Settings that cannot be read may have one.
      return 'untrusted';
    }
  }

  /** For what the user asks for by name, and so must be told the lack of. */
  lineOf({ project }: Pick<Task, 'project'>, role: JobRole): string {
    const { settings, untrusted } = this.setups.of(project);
    const line = settings[role];
    if (!line)
      throw new PaddockError(
        'refused',
        `This project has no \`${role}\`. Add one under [worktrees] in ${PROJECT_CONFIG}.`,
      );
    if (untrusted)
      throw new PaddockError(
        'refused',
        `You have not trusted the \`${role}\` in ${PROJECT_CONFIG}. Run \`paddock trust\`.`,
      );
    return line;
  }

  /** Call under the task's lock, once the task names the pane. */
  async launch(id: string, job: Job): Promise<Pane> {
    const task = this.records.find(id);
    const runner = this.runners[task.checkout];
    if (!existsSync(task.files)) await runner.prepare(task);
    return runner.startJob(task, job);
  }

  /** The pane that an earlier server started for it, or else a new one. Call under the task's lock. */
  async paneFor(id: string, role: 'setup' | 'check', known: string | null, line: () => string): Promise<Pane> {
    const started = startedPane(this.panes, known);
    if (started && started.record.exitCode !== EXIT_UNKNOWN) return started;
    const pane = newPaneId();
    this.lives.store(id, { type: 'job-started', role, pane });
    crashPoint(`task: ${role} recorded`);
    return this.launch(id, { role, pane, line: withoutInput(line()) });
  }

  async outcomeOf({ project }: TaskRecord, pane: Pane): Promise<JobOutcome> {
    const minutes = this.specs.settings(project).check_minutes;
    const ending = await jobEnding(this.panes, pane, minutes, this.#running.signal);
    return typeof ending === 'string' ? null : { passed: ending.exitCode === 0, summary: ending.output };
  }

  #spent(id: string): string[] {
    const task = this.records.get(id);
    return task?.own.jobs.filter((pane) => !jobsOf(task).has(pane)) ?? [];
  }

  #sweep(id: string): void {
    const { records, lives } = this;
    if (this.#spent(id).length === 0) return;
    lives
      .locked(id, async () => {
        const spent = this.#spent(id);
        await this.#stop(spent);
        const jobs = records.get(id)?.own.jobs.filter((pane) => !spent.includes(pane));
        if (jobs) records.note(id, { own: { jobs } });
      })
      .catch(console.error);
  }

  async #stop(panes: string[]): Promise<void> {
    for (const pane of panes) await this.taskPanes.stop(pane);
  }
}
