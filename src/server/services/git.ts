import { join } from 'node:path';
import { Repositories } from '../../features/checkouts/repositories.ts';
import { Setups } from '../../features/checkouts/setup.ts';
import { SparePool } from '../../features/checkouts/spare-pool.ts';
import { Spares } from '../../features/checkouts/spares.ts';
import { Suggestions } from '../../features/checkouts/suggestions.ts';
import { Resumer } from '../../features/restore/resumer.ts';
import { Authors } from '../../features/review/authors.ts';
import { Comments } from '../../features/review/comments.ts';
import { Review } from '../../features/review/review.ts';
import { TaskChanges } from '../../features/tasks/changes.ts';
import { CloneRemoval } from '../../features/tasks/clone-removal.ts';
import { Clones } from '../../features/tasks/clones.ts';
import { release, worktreeOwners } from '../../features/tasks/trashed.ts';
import { Ages } from '../../features/trash/ages.ts';
import { Remover } from '../../features/trash/remover.ts';
import { Restoring } from '../../features/trash/restoring.ts';
import { Trash } from '../../features/trash/trash.ts';
import { Summaries } from '../../git/summary.ts';
import { Watches } from '../../git/watch.ts';
import type { Core } from './core.ts';

/** Checkouts, reviews and the trash, and what brings a conversation back to a checkout. */
export function createGitServices(core: Core) {
  const { paths, store, feed, settings, login, panes, agents, prompts, history, launcher } = core;
  const { worktrees, checkouts, taskRecords, specs, sandboxes } = core;
  const watches = new Watches();
  const repositories = new Repositories(worktrees, checkouts, watches, login, feed, paths.scratch, agents);
  const setups = new Setups(store.table('trust'), join(paths.scratch, 'setup-times'));
  const spares = new SparePool(
    new Spares(checkouts, repositories, launcher, panes, paths.worktrees),
    setups,
    repositories,
    core.workspaces,
    feed,
    (project) => specs.settings(project).check_minutes,
  );
  const clones = new Clones(taskRecords, sandboxes, specs, worktrees);
  const trash = new Trash(
    paths.trash,
    new Ages(store.value('trash-ages')),
    (problem) => feed.report('trash', problem),
    (entry) => release(entry, clones, checkouts),
  );
  const remover = new Remover(repositories, checkouts, setups, trash, panes, worktreeOwners(taskRecords, specs));
  const cloneRemoval = new CloneRemoval(taskRecords, trash, repositories, worktrees, setups, specs);
  const resumer = new Resumer(launcher, history, worktrees, trash, settings);
  const taskChanges = new TaskChanges(taskRecords, repositories);
  const review = new Review(repositories, checkouts, taskChanges, paths.looks);
  const comments = new Comments(checkouts, prompts, feed);
  return {
    repositories,
    setups,
    spares,
    suggestions: new Suggestions(setups, store.table('trust')),
    clones,
    trash,
    remover,
    cloneRemoval,
    resumer,
    taskChanges,
    summaries: new Summaries(watches),
    restoring: new Restoring(trash, repositories, feed, remover, cloneRemoval),
    review,
    comments,
    authors: new Authors(repositories, panes, prompts, history, resumer),
  };
}

export type GitServices = ReturnType<typeof createGitServices>;
