import { Git } from '../../git/git.ts';
import type { Launcher } from '../../launch/launcher.ts';
import type { Pane } from '../../panes/pane.ts';
import { newPaneId, type Panes } from '../../panes/panes.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { TerminalMode } from '../../protocol/task.ts';
import { listed } from '../../protocol/text.ts';
import { DEFAULT_KIND, SANDBOXES } from '../../sandboxes/kinds.ts';
import type { Sandboxes } from '../../sandboxes/sandboxes.ts';
import { assertMay } from './actions.ts';
import { shellIn } from './clone-runner.ts';
import type { Lives } from './lives.ts';
import type { TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { PaneRequest, TaskRunners } from './runner.ts';
import type { SandboxSpecs } from './sandbox-specs.ts';

const TOLD_COMMITS = 30;

type Appearance = Pick<PaneRequest, 'size' | 'scheme'>;

/** Shells for looking in on tasks and taking them over. Each step of a take-over is stored first. */
export class TaskTerminals {
  #halted = true;

  constructor(
    private readonly records: TaskRecords,
    private readonly lives: Lives,
    private readonly panes: Panes,
    private readonly runners: TaskRunners,
    private readonly launcher: Launcher,
    private readonly specs: SandboxSpecs,
    private readonly sandboxes: Sandboxes,
  ) {
    panes.on('added', (pane) => {
      const task = pane.record.sandbox?.task ?? pane.record.task;
      if (task) pane.on('closed', () => this.#closeIfGone(task));
    });
  }

  start(): void {
    this.#halted = false;
    for (const { id, status } of this.records.all) if (status === 'held') this.#closeIfGone(id);
  }

  halt(): void {
    this.#halted = true;
  }

  open(id: string, mode: TerminalMode, appearance: Appearance): Promise<Pane> {
    return mode === 'inspect'
      ? this.#inspect(id, appearance)
      : this.lives.locked(id, () => this.#takeOver(id, appearance));
  }

  /** Gives what to tell the user. */
  close(id: string): Promise<string> {
    return this.lives.locked(id, () => this.#close(id));
  }

  async #inspect(id: string, appearance: Appearance): Promise<Pane> {
    const { records, lives, sandboxes, specs } = this;
    const task = records.find(id);
    if (!task.enforced) await lives.locked(id, () => this.runners[task.checkout].prepare(task));
    const box = await specs.bare(records.find(id), 'inspect', { writable: false });
    if (!SANDBOXES[box.kind].isolated) {
      box.kind = DEFAULT_KIND;
      await sandboxes.probe(box).catch((error) => {
        throw new PaddockError(
          'refused',
          `This task has no sandbox, and only one can make its files read-only. ${messageOf(error)}`,
        );
      });
    } else if (!task.enforced || SANDBOXES[box.kind].remote) await sandboxes.probe(box, { closed: true });
    return this.launcher.launch(shellIn(task, box, 'inspect', appearance));
  }

  async #takeOver(id: string, appearance: Appearance): Promise<Pane> {
    const { records, lives, panes, sandboxes, specs } = this;
    const task = records.find(id);
    const open = panes.get(task.takenOverIn);
    if (open?.running) {
      const { name } = open.record;
      throw new PaddockError(
        'refused',
        `It has already been taken over, in ${name}. \`paddock attach ${name}\` goes there, and \`paddock task close\` ends that.`,
      );
    }
    assertMay(task, 'take-over');
    const enforced = task.attended ? null : await sandboxes.probe(await specs.kindOf(task));

    const pane = newPaneId();
    const { own } = await lives.apply(id, { type: 'taken-over', pane });
    try {
      if (own.earlier.length > 0 || records.find(id).pane) throw new Error(own.saveError ?? 'It could not be stopped.');
      const runner = this.runners[task.checkout];
      await runner.prepare(task);
      await lives.save(id);
      const started = await runner.startShell(records.note(id, { enforced }), { ...appearance, id: pane });
      crashPoint('task: terminal made');
      lives.store(id, { type: 'terminal-opened' });
      return started;
    } catch (error) {
      lives.store(id, { type: 'terminal-failed', error: messageOf(error) });
      throw new PaddockError('refused', `${messageOf(error)} The task stays held until \`paddock task close\`.`);
    }
  }

  /** Only stopping its pane closes a take-over. A shell that exits, or a client that goes, does not. */
  #closeIfGone(id: string): void {
    const { records, lives, panes } = this;
    const isGone = (task: TaskRecord | undefined) =>
      !this.#halted && task?.takenOverIn && task.own.hold?.opened && !panes.get(task.takenOverIn);
    // A failure is shown on the task.
    lives.locked(id, async () => isGone(records.get(id)) && this.#close(id)).catch(() => {});
  }

  async #close(id: string): Promise<string> {
    const { records, lives, specs } = this;
    const { own } = records.find(id);
    if (!own.hold) throw new PaddockError('stale', 'That task is not held.');
    const task = await lives.apply(id, { type: 'closing' });
    if (task.unsaved) {
      lives.store(id, { type: 'terminal-failed', error: null });
      throw new PaddockError('refused', `${task.error}\nThe task stays held. Take it over again, or close it again.`);
    }
    const git = Git.at(own.main, await specs.env(id));
    const log = await git.ask(
      'log',
      '--no-show-signature',
      '--reverse',
      '--format=%h %s',
      `${own.hold.from ?? task.own.saved}..${task.own.saved}`,
      '--',
    );
    const commits = log?.split('\n').filter(Boolean) ?? [];
    const { uncommitted } = task;
    const told = [
      'I took over for a while.',
      commits.length > 0
        ? `I made these commits:\n${commits
            .slice(-TOLD_COMMITS)
            .map((line) => `- ${line}`)
            .join('\n')}`
        : 'I made no commits.',
      ...(uncommitted ? [`These files have uncommitted changes: ${listed(uncommitted.files, TOLD_COMMITS)}`] : []),
      'Look at where things stand, and carry on with the task.',
    ];
    await lives.apply(id, { type: 'closed', told: told.join('\n\n') });
    const kept =
      uncommitted &&
      ` Uncommitted changes did not go to the branch: ${listed(uncommitted.files)}. They stay in the task's files${uncommitted.ref ? `, and ${uncommitted.ref} has a copy` : ''}.`;
    return `Saved ${commits.length} commit${commits.length === 1 ? '' : 's'} to ${task.branch}.${kept || ''}`;
  }
}
