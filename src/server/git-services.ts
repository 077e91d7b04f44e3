import { join } from 'node:path';
import type { Agents } from '../agents/agents.ts';
import type { CheckoutRecords } from '../features/checkouts/records.ts';
import { Repositories } from '../features/checkouts/repositories.ts';
import { Setups } from '../features/checkouts/setup.ts';
import { WorktreeMaker } from '../features/checkouts/worktree-maker.ts';
import { Merger } from '../features/merging/merger.ts';
import { MergesUnderWay } from '../features/merging/under-way.ts';
import type { Prompts } from '../features/prompts/prompts.ts';
import { Comments } from '../features/review/comments.ts';
import { Review } from '../features/review/review.ts';
import { Remover } from '../features/trash/remover.ts';
import type { Trash } from '../features/trash/trash.ts';
import { Summaries } from '../git/summary.ts';
import { Watches } from '../git/watch.ts';
import type { Worktrees } from '../git/worktrees.ts';
import type { LauncherParts } from '../launch/launcher.ts';
import type { Paths } from '../platform/paths.ts';
import type { Store } from '../platform/store.ts';
import type { Feed } from '../protocol/feed.ts';

interface Parts extends LauncherParts {
  agents: Agents;
  prompts: Prompts;
  worktrees: Worktrees;
  records: CheckoutRecords;
  trash: Trash;
  feed: Feed;
}

export function createGitServices(parts: Parts, store: Store, paths: Paths) {
  const { scratch } = paths;
  const watches = new Watches();
  const repositories = new Repositories({ ...parts, watches, scratch });
  const shared = {
    ...parts,
    repositories,
    setups: new Setups(store.table('trust')),
  };
  const remover = new Remover(shared);
  return {
    ...shared,
    summaries: new Summaries(watches),
    review: new Review({ ...shared, looks: paths.looks }),
    worktreeMaker: new WorktreeMaker({ ...shared, remover, folder: join(paths.data, 'worktrees') }),
    merger: new Merger({ ...shared, attempts: store.table('landings'), scratch }),
    landings: new MergesUnderWay(parts.feed),
    comments: new Comments(parts.records, parts.prompts, parts.feed),
    remover,
  };
}
