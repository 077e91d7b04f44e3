import { existsSync } from 'node:fs';
import { findProfile } from '../../agents/profiles.ts';
import { Git } from '../../git/git.ts';
import type { Worktree, Worktrees } from '../../git/worktrees.ts';
import { type LauncherParts, launch } from '../../launch/launcher.ts';
import { KeyedLock } from '../../platform/concurrency.ts';
import { isTaskFile } from '../../platform/paths.ts';
import type { Environment } from '../../platform/programs.ts';
import { checkoutRoot } from '../../platform/project.ts';
import type { ColorScheme } from '../../protocol/colors.ts';
import type { Resumed } from '../../protocol/contract/history.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Trash } from '../trash/trash.ts';
import type { History } from './history.ts';
import type { PinnedRow } from './indexing/index.ts';

export interface ResumeParts extends LauncherParts {
  history: History;
  worktrees: Worktrees;
  trash: Trash;
}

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
  /** Two panes in one conversation would write over each other, so requests take turns. */
  readonly #locks = new KeyedLock();

  constructor(private readonly parts: ResumeParts) {}

  resume(request: ResumeRequest): Promise<Resumed> {
    return this.#locks.hold('', () => this.#resume(request));
  }

  /** Where a conversation can go on: in its own directory, else in its main checkout, else once that is made again. */
  async destination(row: PinnedRow, { recreate: agreed = false, fork = false } = {}): Promise<Destination> {
    const { worktrees, settings, trash } = this.parts;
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

  async #resume({ conversation, fork, recreate, name, scheme, env }: ResumeRequest): Promise<Resumed> {
    const { history, panes, settings } = this.parts;
    const row = await history.get(conversation, env);
    const open = fork ? null : history.describer()(row).pane;
    if (open) return { pane: panes.find(open).info, already: true, notice: null };
    if (isTaskFile(row.home.env.HOME ?? '/'))
      throw new PaddockError(
        'refused',
        "That is a task's conversation, which goes on only in its sandbox. `paddock task reply` does that.",
      );
    const profile = findProfile(row.home.agent, settings.user);
    const continues = profile.adapter[fork ? 'fork' : 'resume'];
    if (!continues)
      throw new PaddockError('refused', `${profile.name} cannot ${fork ? 'fork' : 'resume'} a conversation.`);
    if (row.copyOnly) {
      const message = `${profile.name} has deleted that conversation. The pinned copy can be read, but not continued.`;
      throw new PaddockError('refused', message);
    }
    const destination = await this.destination(row, { recreate, fork });
    if ('pane' in destination) return destination;
    const { cwd, notice } = destination;
    const pane = await launch(this.parts, {
      agent: profile.id,
      cwd,
      name,
      scheme,
      env,
      args: [],
      private: false,
      variables: row.home.env,
      continues: {
        args: continues({ id: row.ownId, log: row.path, cwd }),
        conversation: fork ? undefined : row.ownId,
        forkOf: fork ? row.ownId : undefined,
      },
    });
    return { pane: pane.info, already: false, notice };
  }
}
