import type { Pane } from '../../panes/pane.ts';
import { type NewPane, newPaneId, type Panes } from '../../panes/panes.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { TerminalMode } from '../../protocol/task.ts';
import { listed } from '../../protocol/text.ts';
import { DEFAULT_KIND, SANDBOXES } from '../../sandboxes/kinds.ts';
import type { Dispatcher, DispatcherParts } from './dispatcher.ts';
import { whyNot } from './life.ts';
import type { TaskRecord } from './record.ts';
import { plainly, SHELL } from './sandbox-panes.ts';

const TOLD_COMMITS = 30;

export interface TerminalsParts extends DispatcherParts {
  panes: Panes;
  dispatcher: Dispatcher;
}

type Appearance = Pick<NewPane, 'size' | 'scheme'>;

const shell = (appearance: Appearance) => (entrance: Parameters<ReturnType<typeof plainly>>[0]) => ({
  ...plainly(SHELL, ['sh'])(entrance),
  ...appearance,
});

/** Shells in tasks' sandboxes. Each step of a take-over is stored first, and the clone itself is never touched. */
export class Terminals {
  #halted = true;

  constructor(private readonly parts: TerminalsParts) {
    parts.panes.on('added', (pane) => {
      const { sandbox } = pane.record;
      if (sandbox?.role === 'take-over') pane.on('closed', () => this.#closeIfGone(sandbox.task));
    });
  }

  /** Call once the dispatcher has started. */
  start(): void {
    this.#halted = false;
    for (const { id, status } of this.parts.records.all) if (status === 'held') this.#closeIfGone(id);
  }

  halt(): void {
    this.#halted = true;
  }

  open(id: string, mode: TerminalMode, appearance: Appearance): Promise<Pane> {
    return mode === 'inspect'
      ? this.#inspect(id, appearance)
      : this.parts.locks.hold(id, () => this.#takeOver(id, appearance));
  }

  /** Gives what to tell the user. */
  close(id: string): Promise<string> {
    return this.parts.locks.hold(id, () => this.#close(id));
  }

  async #inspect(id: string, appearance: Appearance): Promise<Pane> {
    const { records, locks, clones, sandboxes, sandboxPanes, specs } = this.parts;
    const task = records.find(id);
    if (!task.enforced) await locks.hold(id, () => clones.prepare(task));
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
    return sandboxPanes.start(
      { id: newPaneId(), project: task.project, box, role: 'inspect', task: id },
      shell(appearance),
    );
  }

  async #takeOver(id: string, appearance: Appearance): Promise<Pane> {
    const { records, lives, clones, sandboxes, sandboxPanes, specs } = this.parts;
    const task = records.find(id);
    const open = sandboxPanes.get(task.takenOverIn);
    if (open?.running) {
      const { name } = open.record;
      throw new PaddockError(
        'refused',
        `It has already been taken over, in ${name}. \`paddock attach ${name}\` goes there, and \`paddock task close\` ends that.`,
      );
    }
    const refusal = whyNot(task, 'take-over');
    if (refusal) throw new PaddockError('refused', refusal);
    const enforced = await sandboxes.probe(await specs.kindOf(task));

    const pane = newPaneId();
    const { own } = await lives.apply(id, { type: 'taken-over', pane });
    try {
      if (own.earlier.length > 0 || records.find(id).pane) throw new Error(own.saveError ?? 'It could not be stopped.');
      await clones.prepare(task);
      // The user may have come to mend whatever makes these fail.
      await clones.update(await lives.save(id)).catch(() => {});
      const box = await specs.furnished(records.note(id, { enforced }), 'take-over');
      const started = await sandboxPanes.start(
        { id: pane, project: task.project, box, role: 'take-over', task: id },
        shell(appearance),
      );
      crashPoint('task: terminal made');
      lives.store(id, { type: 'terminal-opened' });
      return started;
    } catch (error) {
      lives.store(id, { type: 'terminal-failed', error: messageOf(error) });
      throw new PaddockError('refused', `${messageOf(error)} The task stays held until \`paddock task close\`.`);
    }
  }

  /** Only stopping its pane closes a take-over. A shell that exits, or a client that goes, does not. */
  #closeIfGone(id: string | null): void {
    const { records, locks, sandboxPanes } = this.parts;
    const isGone = (task: TaskRecord | undefined) =>
      !this.#halted && task?.takenOverIn && task.own.hold?.opened && !sandboxPanes.get(task.takenOverIn);
    // A failure is shown on the task.
    if (id) locks.hold(id, async () => isGone(records.get(id)) && this.#close(id)).catch(() => {});
  }

  async #close(id: string): Promise<string> {
    const { records, lives, clones } = this.parts;
    const { own } = records.find(id);
    if (!own.hold) throw new PaddockError('stale', 'That task is not held.');
    const task = await lives.apply(id, { type: 'closing' });
    if (task.unsaved) {
      lives.store(id, { type: 'terminal-failed', error: null });
      throw new PaddockError('refused', `${task.error}\nThe task stays held. Take it over again, or close it again.`);
    }
    const git = await clones.git(task);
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
      ` Uncommitted changes did not go to the branch: ${listed(uncommitted.files)}. They stay in the task's files, and ${uncommitted.ref} has a copy.`;
    return `Saved ${commits.length} commit${commits.length === 1 ? '' : 's'} to ${task.branch}.${kept || ''}`;
  }
}
