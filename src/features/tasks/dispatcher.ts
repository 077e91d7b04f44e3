import { existsSync } from 'node:fs';
import { requireBase, resolveBase } from '../../git/base.ts';
import { Git } from '../../git/git.ts';
import type { Pane } from '../../panes/pane.ts';
import { newPaneId } from '../../panes/panes.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { Sandboxes } from '../../sandboxes/sandboxes.ts';
import type { Lives } from './lives.ts';
import type { TaskRecord } from './record.ts';
import { hasWorktree, leftUncommitted } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { PaneRequest, TaskRunners } from './runner.ts';
import type { SandboxSpecs } from './sandbox-specs.ts';
import type { TaskSetups } from './setups.ts';
import type { TaskPanes } from './task-panes.ts';
import type { TaskWaits } from './waits.ts';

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
    private readonly setups: TaskSetups,
    private readonly waits: TaskWaits,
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
    const { records, specs, waits } = this;
    for (const id of records.due(specs.limit, (task) => waits.reasonOf(task) !== null)) void this.run(id);
  }

  /** Gives up a start that is waiting for its sandbox, and so holds the task's lock. The caller then stops the task. */
  interrupt(id: string): void {
    this.specs.starts.get(id)?.abort();
  }

  /** Starts it now. It gives its pane once that has started, and none if the task has failed. */
  async run(id: string, request: PaneRequest = {}): Promise<Pane | undefined> {
    const { lives, specs, setups } = this;
    const pane = request.grant?.pane ?? newPaneId();
    lives.store(id, { type: 'dispatched', pane, inGroup: request.grant !== undefined });
    const start = new AbortController();
    specs.starts.set(id, start);
    // The lock is free during a set-up, so the task may have been cancelled or taken over between two steps.
    const step = <T>(take: (task: TaskRecord) => Promise<T>) =>
      lives.locked(id, async () => {
        const task = this.records.get(id);
        return task?.own.step === 'starting' && task.pane === pane && !this.#halted ? take(task) : undefined;
      });
    try {
      if (await step((task) => this.#prepare(task))) await setups.ensure(id);
      await step((task) => this.#start(task, { ...request, id: pane }));
    } catch (error) {
      // Whoever starts a member of a group is told by that call.
      const failure = { type: 'start-failed', error: messageOf(error), forInbox: !request.grant } as const;
      if (!start.signal.aborted) await step(() => lives.apply(id, failure));
    }
    if (specs.starts.get(id) === start) specs.starts.delete(id);
    return this.panes.get(pane);
  }

  async #prepare(task: TaskRecord): Promise<TaskRecord> {
    const { records, panes, sandboxes, specs } = this;
    const { id, checkout, attended, own } = task;
    await panes.stopOwn(task, own.earlier);
    const enforced = attended ? null : await sandboxes.probe(await specs.kindOf(task));
    if (task.after.length > 0 && !task.enforced) await this.#followAwaited(task);
    else if (task.setup.state === 'failed') await this.#takeUpFix(task);
    await this.runners[checkout].prepare(records.find(id));
    return records.note(id, { enforced });
  }

  async #start(task: TaskRecord, pane: PaneRequest): Promise<void> {
    await this.runners[task.checkout].start(task, pane);
    crashPoint('task: pane made');
    await this.lives.apply(task.id, { type: 'started' });
  }

  /** Its branch was made before the tasks that it comes after were merged. */
  async #followAwaited(task: TaskRecord): Promise<void> {
    const { id, branch, base: name, own } = task;
    const git = Git.at(own.main, await this.specs.env(id));
    const [base, tip] = [await requireBase(git, name), await git.commit(`refs/heads/${branch}`)];
    // They may have been merged on a forge, and not pulled.
    const commit = base.twin && (await git.isAncestor(base.commit, base.twin.commit)) ? base.twin.commit : base.commit;
    if (tip && tip !== own.start && !(await git.isAncestor(tip, commit))) return;
    await this.#move(task, git, tip, commit);
  }

  /** What made its set-up fail may have been mended on the base. A task with anything of its own stays where it is. */
  async #takeUpFix(task: TaskRecord): Promise<void> {
    const { id, branch, base: name, attended, byproducts, own } = task;
    if (attended || leftUncommitted(task)) return;
    const git = Git.at(own.main, await this.specs.env(id));
    const [base, tip] = [await resolveBase(git, name), await git.commit(`refs/heads/${branch}`)];
    if (!base || tip !== own.start || tip === base.commit || !(await git.isAncestor(tip, base.commit))) return;
    // Git would refuse to overwrite a file that the set-up has left.
    const compare = ['--literal-pathspecs', 'diff-tree', '-r', '--name-only', tip, base.commit, '--', ...byproducts];
    if (byproducts.length > 0 && (await git.text(compare))) return;
    await this.#move(task, git, tip, base.commit);
  }

  async #move(task: TaskRecord, git: Git, tip: string | null, commit: string): Promise<void> {
    const { id, branch, files } = task;
    // It has a checkout already if the user has looked in on it.
    await (hasWorktree(task)
      ? git.in(files).run(['merge', '-q', '--ff-only', commit])
      : git.look(['update-ref', `refs/heads/${branch}`, commit, tip ?? '']));
    this.lives.store(id, { type: 'rebased', commit, hasFiles: existsSync(files) });
  }
}
