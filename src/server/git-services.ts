import { join } from 'node:path';
import type { Agents } from '../agents/agents.ts';
import { Isolation } from '../features/checkouts/isolation.ts';
import { Repositories } from '../features/checkouts/repositories.ts';
import { Setups } from '../features/checkouts/setup.ts';
import { Lander } from '../features/merging/lander.ts';
import { LandingsUnderWay } from '../features/merging/under-way.ts';
import type { CheckoutRecords } from '../features/checkouts/records.ts';
import { Comments } from '../features/review/comments.ts';
import { Review } from '../features/review/review.ts';
import { Summaries } from '../git/summary.ts';
import { Remover } from '../features/trash/remover.ts';
import type { Trash } from '../features/trash/trash.ts';
import { Watches } from '../git/watch.ts';
import type { Worktrees } from '../git/worktrees.ts';
import type { Prompts } from '../features/prompts/prompts.ts';
import type { Paths } from '../platform/paths.ts';
import type { Store } from '../platform/store.ts';
import type { Feed } from '../protocol/feed.ts';
import type { LauncherParts } from '../launch/launcher.ts';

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
    isolation: new Isolation({ ...shared, remover, folder: join(paths.data, 'worktrees') }),
    lander: new Lander({ ...shared, attempts: store.table('landings'), scratch }),
    landings: new LandingsUnderWay(parts.feed),
    comments: new Comments(parts.records, parts.prompts, parts.feed),
    remover,
  };
}
