import { Batcher } from '../../features/merging/batcher.ts';
import { Checks } from '../../features/merging/checks.ts';
import { Merges } from '../../features/merging/merges.ts';
import { MergeQueue } from '../../features/merging/queue.ts';
import { Scratches } from '../../features/merging/scratch.ts';
import { MergeEndings } from '../../features/tasks/merge-endings.ts';
import { MergeRequests } from '../../features/tasks/merge-requests.ts';
import { MergeSources } from '../../features/tasks/merge-sources.ts';
import type { Core } from './core.ts';
import type { GitServices } from './git.ts';
import type { TaskServices } from './tasks.ts';

export function createMergeServices(core: Core, git: GitServices, tasks: TaskServices) {
  const { paths, store, feed, panes, launcher, checkouts, specs } = core;
  const { repositories, setups, clones, authors } = git;
  const { records, lives, refresher, replies, removal } = tasks;
  const scratches = new Scratches(store.table('landings'), panes, feed, paths.scratch);
  const checks = new Checks(setups, scratches, launcher, panes, (project) => specs.settings(project).check_minutes);
  const sources = new MergeSources(records, lives, repositories, checkouts, clones, tasks.runners.clone);
  const endings = new MergeEndings(sources, records, lives, checkouts, clones, replies, authors, removal);
  const merges = new Merges(store.table('merges'), endings, feed);
  const batcher = new Batcher(merges, repositories, checkouts, checks, scratches);
  const queue = new MergeQueue(merges, store.table('batches'), batcher, checks, scratches, repositories, checkouts);
  const requests = new MergeRequests(
    records,
    lives,
    refresher,
    sources,
    merges,
    queue,
    scratches,
    repositories,
    checkouts,
    clones,
  );
  return { merges, queue, requests };
}
