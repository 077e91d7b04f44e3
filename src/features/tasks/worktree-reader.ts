import { existsSync } from 'node:fs';
import { mapFewAtOnce } from '../../platform/concurrency.ts';
import type { CheckoutRecords } from '../checkouts/records.ts';
import type { Repositories } from '../checkouts/repositories.ts';
import type { Survey } from '../checkouts/survey.ts';
import { surveyor } from '../checkouts/survey.ts';
import type { Saved } from './life.ts';
import { SHOWN_FILES } from './life.ts';
import type { TaskRecord } from './record.ts';

export const UNREADABLE = 'Its checkout could not be read.';

/** What a worktree holds, or why that cannot be told. `null` is for one that is not there, and that git does not know. */
export type Reading = Saved | Error | null;

/** Finds out how tasks in linked worktrees stand. Their commits are on their branches already, so nothing is fetched. */
export class WorktreeReader {
  /** By task. What has not changed since is not worked out again. */
  readonly #last = new Map<string, Survey>();

  constructor(
    private readonly repositories: Repositories,
    private readonly checkouts: CheckoutRecords,
    private readonly scratch: string,
  ) {}

  async read(task: TaskRecord): Promise<Saved | null> {
    const [reading = null] = await this.readAll(task.own.main, [task]);
    if (reading instanceof Error) throw reading;
    return reading;
  }

  /** For tasks of the repository whose main checkout is `main`. */
  async readAll(main: string, tasks: TaskRecord[]): Promise<Reading[]> {
    const located = await this.repositories.locateMain(main);
    const survey = surveyor(located, this.checkouts, this.scratch);
    const byPath = new Map(located.all.map((worktree) => [worktree.path, worktree]));
    return mapFewAtOnce(tasks, async ({ id, files }) => {
      const worktree = byPath.get(files);
      if (!worktree) return existsSync(files) ? new Error(`Git does not list ${files} as a checkout.`) : null;
      const found = await survey(worktree, this.#last.get(id), { brief: true });
      this.#last.set(id, found);
      const { head, ahead, branch, base, error } = found.info;
      if (error || !head) return new Error(error ?? 'It has no commit checked out.');
      const { changed } = found;
      return {
        head,
        agreed: head,
        commits: ahead,
        uncommitted:
          changed.length > 0 ? { count: changed.length, files: changed.slice(0, SHOWN_FILES), ref: null } : null,
        ignoredFolders: [],
        branch: branch ?? undefined,
        base: base ?? undefined,
      };
    });
  }
}
