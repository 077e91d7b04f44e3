import { existsSync, realpathSync } from 'node:fs';
import { relative } from 'node:path';
import type { Agents } from '../../agents/agents.ts';
import { branchIn } from '../../git/base.ts';
import { directoryOf } from '../../launch/trail.ts';
import { mapFewAtOnce } from '../../platform/concurrency.ts';
import { isWithin } from '../../platform/paths.ts';
import { checkoutRoot, inMainCheckout, realFolder } from '../../platform/project.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { CheckoutRecords } from '../checkouts/records.ts';
import type { CheckoutRef, Repositories } from '../checkouts/repositories.ts';
import { projectIn } from '../checkouts/repositories.ts';
import type { Lives } from './lives.ts';
import { newRecord } from './new-record.ts';
import type { TaskRecord } from './record.ts';
import { unusedTaskId } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { WorktreeMaker } from './worktree-maker.ts';

/** A task's checkout, ready for a pane. `isNew` says that this is its first, which must run `setup`. */
export interface Opened {
  task: TaskRecord;
  cwd: string;
  isNew: boolean;
  setup: string | undefined;
}

/** Gives a task to each linked worktree that Paddock makes, and to each that the user starts an agent in. */
export class WorktreeTasks {
  readonly #adoptions = new Set<Promise<unknown>>();

  constructor(
    private readonly records: TaskRecords,
    private readonly lives: Lives,
    private readonly maker: WorktreeMaker,
    private readonly repositories: Repositories,
    private readonly checkouts: CheckoutRecords,
    agents: Agents,
  ) {
    agents.on('watching', ({ pane, tracker }) => {
      let seen: string | undefined;
      const notice = () => {
        const { sandbox, plainHost, workspace } = pane.record;
        const directory = tracker.adapter && workspace && !sandbox && !plainHost ? directoryOf(pane) : undefined;
        if (directory && directory !== seen) this.#adoptAround(directory);
        seen = directory;
      };
      pane.on('changed', notice);
    });
  }

  /** Finds or makes the branch's checkout, and its task. */
  async open(...asked: Parameters<WorktreeMaker['prepare']>): Promise<Opened> {
    const { path, located, inside, project } = await this.maker.prepare(...asked);
    const [{ checkout, env }, { title }] = asked;
    const folder = relative(located.checkout.path, realFolder(checkout));
    const task =
      this.records.withWorktree(path) ?? (await this.#adopt({ checkout: path, env }, { inside, project, title }));
    const start = this.maker.startingPoint(path, inside, project, folder);
    if (start.isNew)
      this.records.note(task.id, { own: { lacksSetUp: !start.setup && !this.maker.isSetUpAsSpare(path) } });
    return { task, ...start };
  }

  /** Says that a pane has started in what `open` gave. */
  noteStarted(cwd: string): void {
    this.maker.noteStarted(cwd);
  }

  /** For those of Paddock's own worktrees that have no task: 0.1.0 made them, or a crash came between the two. */
  async adoptOwn(): Promise<void> {
    const { maker, records } = this;
    if (!existsSync(maker.folder)) return;
    const folder = realpathSync.native(maker.folder);
    const orphans = this.checkouts
      .all()
      .filter(
        ({ path, unfinished }) =>
          !unfinished && isWithin(folder, path) && !records.withWorktree(path) && existsSync(path),
      );
    // One that is on no branch, or has lost its repository, stays a plain worktree.
    await mapFewAtOnce(orphans, ({ path }) => this.#adopt({ checkout: path }).catch(() => {}));
  }

  /** Resolves once each agent that has started in a worktree has its task. */
  async settled(): Promise<void> {
    await Promise.all(this.#adoptions);
  }

  #adoptAround(directory: string): void {
    const root = checkoutRoot(directory);
    if (!root || this.records.withWorktree(root) || !inMainCheckout(root)) return;
    const adoption = this.#adopt({ checkout: directory })
      .catch(() => {})
      .finally(() => this.#adoptions.delete(adoption));
    this.#adoptions.add(adoption);
  }

  async #adopt(
    place: CheckoutRef,
    known?: { inside: string; project: string; title: string | undefined },
  ): Promise<TaskRecord> {
    const { repositories, records, checkouts, lives } = this;
    const located = await repositories.locate(place);
    const { path, head } = located.worktree;
    const branch = branchIn(located.worktree);
    if (!branch || !head) throw new PaddockError('refused', `${path} has no branch with a commit checked out.`);
    const { base: chosen, unfinished, batch = null } = checkouts.get(path);
    const base = chosen?.name ?? (await repositories.baseOf(located))?.name ?? head;
    const { inside, project } = known ?? projectIn(located, place.checkout);
    const adopted = records.withWorktree(path);
    if (adopted) return adopted;
    const id = unusedTaskId((id) => records.get(id) !== undefined);
    const [own, title] = [{ main: located.main.path, inside, batch }, known?.title ?? branch];
    const task = records.put(
      newRecord({ id, title, project, branch, base, head, sandbox: 'host', files: path, attended: true, own }),
    );
    // One that has been worked in may have commits and agents.
    if (!unfinished) void lives.locked(id, () => lives.save(id)).then(() => lives.emit('settled', id), console.error);
    return task;
  }
}
