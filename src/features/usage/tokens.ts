import { existsSync } from 'node:fs';
import type { Worktrees } from '../../git/worktrees.ts';
import { isWithin } from '../../platform/paths.ts';
import type { Environment } from '../../platform/programs.ts';
import { projectRoot } from '../../platform/project.ts';
import type { OwnPrices } from '../../protocol/config.ts';
import type { Use } from '../../protocol/contract/usage.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { sumBy } from '../../protocol/tokens.ts';
import { type History, shortfallOf } from '../history/history.ts';
import type { Scope } from '../history/indexing/index.ts';
import { selectionsOf } from '../tasks/costs.ts';
import type { TaskRecord } from '../tasks/record.ts';

const DAY_MS = 86_400_000;

export interface TokensRequest {
  days: number;
  timeZone: string;
  wait: Scope['wait'];
  env?: Environment | undefined;
}

function todayIn(timeZone: string): string {
  try {
    return new Intl.DateTimeFormat('en-CA', { timeZone }).format();
  } catch {
    throw new PaddockError('invalid', `"${timeZone}" is not a time zone.`);
  }
}

/** Gives the project that each directory belongs to. A linked worktree belongs to its main checkout. */
function projectsOf(worktrees: Worktrees, open: string[], directories: Set<string | null>): Map<string | null, string> {
  const projectOf = (directory: string) =>
    worktrees.around(directory, 0)?.main ??
    (existsSync(directory) ? projectRoot(directory) : (open.find((path) => isWithin(path, directory)) ?? directory));
  return new Map(
    [...directories].flatMap((directory) => (directory === null ? [] : [[directory, projectOf(directory)]])),
  );
}

export async function tokensUsed(
  history: History,
  worktrees: Worktrees,
  feed: Feed,
  tasks: TaskRecord[],
  ownPrices: OwnPrices,
  { days, timeZone, wait, env }: TokensRequest,
) {
  const firstDay = new Date(Date.parse(todayIn(timeZone)) - (days - 1) * DAY_MS).toISOString().slice(0, 10);
  // No time zone is a day ahead of UTC.
  const since = Date.parse(firstDay) - DAY_MS;
  const homes = await history.homes.all(env);
  const open = Object.values(feed.state.workspaces)
    .map(({ path }) => path)
    .sort((a, b) => b.length - a.length);
  const selections = selectionsOf(tasks, homes);
  const [{ spent, status }] = await Promise.all([
    history.index.call('spending', { homes, selections, wait, since, timeZone, ownPrices }),
    worktrees.notice(open),
  ]);
  const projects = projectsOf(worktrees, open, new Set(spent.map(({ cwd }) => cwd)));
  const tasksById = new Map<string | null, Use['task']>(tasks.map(({ id, title }) => [id, { id, title }]));
  const all = spent
    .filter(({ day }) => day >= firstDay)
    .map(
      ({ cwd, selection, ...rest }): Use => ({
        ...rest,
        workspace: projects.get(cwd) ?? null,
        task: tasksById.get(selection) ?? null,
      }),
    );
  const uses = sumBy(all, ({ day, agent, workspace, task, model }) =>
    JSON.stringify([day, agent, workspace, task?.id, model]),
  );
  return {
    uses: [...uses.values()].sort((a, b) => a.day.localeCompare(b.day)),
    ...shortfallOf(status),
  };
}
