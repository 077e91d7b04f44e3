import { existsSync } from 'node:fs';
import { findProfile } from '../../agents/profiles.ts';
import { Git } from '../../git/git.ts';
import type { Worktree, Worktrees } from '../../git/worktrees.ts';
import type { Launcher } from '../../launch/launcher.ts';
import { AlreadyOpen } from '../../launch/launcher.ts';
import type { Pane } from '../../panes/pane.ts';
import { KeyedLock } from '../../platform/concurrency.ts';
import type { Settings } from '../../platform/config/settings.ts';
import { isTaskFile } from '../../platform/paths.ts';
import type { Environment } from '../../platform/programs.ts';
import { checkoutRoot } from '../../platform/project.ts';
import type { ColorScheme } from '../../protocol/colors.ts';
import type { Resumed } from '../../protocol/contract/history.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { History } from '../history/history.ts';
import { continuing } from '../history/history.ts';
import type { PinnedRow } from '../history/indexing/index.ts';
import type { Trash } from '../trash/trash.ts';

export interface ResumeRequest {
  conversation: string;
  fork: boolean;
  recreate: boolean;
  name?: string | undefined;
  scheme: ColorScheme;
  env?: Environment | undefined;
}

type Destination = { cwd: string; notice: string | null } | Extract<Resumed, { pane: null }>;

async function recreate({ main, path, branch }: Worktree & { branch: string }): Promise<void> {
  // Git still counts a worktree whose folder was deleted by hand.
  await Git.at(main)
    .run(['worktree', 'remove', '--', path])
    .catch(() => {});
  await Git.at(main).run(['worktree', 'add', '--', path, branch]);
}

/** Continues saved conversations in panes. */
export class Resumer {
  /** A checkout is made again only once. */
  readonly #locks = new KeyedLock();

  constructor(
    private readonly launcher: Launcher,
    private readonly history: History,
    private readonly worktrees: Worktrees,
    private readonly trash: Trash,
    private readonly settings: Settings,
  ) {}

  /** `by` is the pane whose agent asks, if one does. */
  async resume(request: ResumeRequest, by: Pane | null): Promise<Resumed> {
    try {
      return await this.#locks.hold('resume', () => this.#resume(request, by));
    } catch (error) {
      if (error instanceof AlreadyOpen) return { pane: error.pane.info, already: true, notice: null };
      throw error;
    }
  }

  /** Where a conversation can go on: in its own directory, else in its main checkout, else once that is made again. */
  async destination(row: PinnedRow, { recreate: agreed = false, fork = false } = {}): Promise<Destination> {
    const { worktrees, settings, trash } = this;
    const { name, adapter } = findProfile(row.home.agent, settings.user);
    const { cwd, createdAt, updatedAt } = row;
    if (cwd === null) throw new PaddockError('refused', `${name} did not record where that conversation ran.`);
    if (existsSync(cwd)) return { cwd, notice: null };

    const worktree = worktrees.around(cwd, createdAt || updatedAt);
    const gone = worktree && !existsSync(worktree.path) ? worktree : undefined;
    const elsewhere = gone ? gone.main : checkoutRoot(cwd);
    const movable = adapter.movable?.includes(fork ? 'fork' : 'resume');
    const trashed = trash.holding(cwd);
    const fate = trashed ? `${trashed.path} is in the trash` : `${cwd} is gone`;
    const remedy = trashed ? ` \`paddock trash restore ${trashed.id}\` brings that checkout back.` : '';
    if (movable && elsewhere && existsSync(elsewhere) && !(agreed && gone))
      return { cwd: elsewhere, notice: `${fate}, so the conversation goes on in ${elsewhere}.${remedy}` };
    // A fresh checkout would lack its uncommitted work, and take its place.
    if (trashed && !agreed)
      throw new PaddockError('refused', `${fate}, and ${name} cannot continue that conversation elsewhere.${remedy}`);

    const branch = gone?.branch;
    if (!gone || !branch || !(await Git.at(gone.main).commit(`refs/heads/${branch}`))) {
      const why = branch ? `its branch ${branch} is gone too` : 'Paddock knows no branch to make it from';
      const stuck = movable ? '' : `, ${name} cannot continue it elsewhere`;
      throw new PaddockError(
        'refused',
        `${fate}${stuck}, and ${why}.${remedy || ' Create that directory, and try again.'}`,
      );
    }
    if (!agreed) return { pane: null, recreatable: { path: gone.path, branch } };
    await recreate({ ...gone, branch });
    await worktrees.of(gone.main);
    return { cwd, notice: `${gone.path} was checked out again from ${branch}.` };
  }

  async #resume({ conversation, fork, recreate, name, scheme, env }: ResumeRequest, by: Pane | null): Promise<Resumed> {
    const { history, launcher, settings } = this;
    const row = await history.get(conversation, env);
    const how = fork ? 'fork' : 'resume';
    // Before its checkout is looked for, or made again.
    if (!fork) launcher.assertNotOpen(row.ownId);
    if (row.home.env.HOME && isTaskFile(row.home.env.HOME))
      throw new PaddockError(
        'refused',
        "That is a task's conversation, which goes on only in its sandbox. `paddock task reply` does that.",
      );
    const profile = findProfile(row.home.agent, settings.user);
    if (!profile.adapter[how]) throw new PaddockError('refused', `${profile.name} cannot ${how} a conversation.`);
    if (row.copyOnly) {
      const message = `${profile.name} has deleted that conversation. The pinned copy can be read, but not continued.`;
      throw new PaddockError('refused', message);
    }
    const destination = await this.destination(row, { recreate, fork });
    if ('pane' in destination) return destination;
    const { cwd, notice } = destination;
    const pane = await launcher.launch({
      by,
      agent: profile.id,
      cwd,
      name,
      scheme,
      env,
      continues: continuing(row, how),
    });
    return { pane: pane.info, already: false, notice };
  }
}
