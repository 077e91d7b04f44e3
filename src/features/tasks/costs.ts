// Keeps each task's cost in step with the logs of the conversations that ran in its checkout.

import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Agents } from '../../agents/agents.ts';
import type { Settings } from '../../platform/config/settings.ts';
import { isTaskFile } from '../../platform/paths.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { History } from '../history/history.ts';
import type { Home } from '../history/indexing/log.ts';
import type { Selection } from '../history/indexing/selection.ts';
import { homeOf, type TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';

/** An agent saves its last words a moment after its turn has ended. Turns that end within this time share one look. */
const SAVED_MS = 2000;

/** A server may have ended just before it counted a merged task's last turn. After this long, one has counted it. */
const CATCH_UP_MS = 7 * 86_400_000;

const isOfSandbox = ({ env }: Home) => env.HOME !== undefined && isTaskFile(env.HOME);

/** The conversations of each task. A sandbox can write any folder into its logs, so they count for its own task alone. */
export function selectionsOf(tasks: TaskRecord[], homes: Home[]): Selection[] {
  const usersHomes = homes.filter((home) => !isOfSandbox(home));
  return tasks.map((task) => {
    const sandboxHome = task.checkout === 'clone' ? homeOf(task) : undefined;
    return {
      id: task.id,
      homes: sandboxHome ? homes.filter(({ env }) => env.HOME === sandboxHome) : usersHomes,
      folder: sandboxHome ? null : task.files,
      since: Date.parse(task.createdAt),
    };
  });
}

export class TaskCosts {
  readonly #due = new Set<string>();
  #counting = false;

  constructor(
    private readonly records: TaskRecords,
    private readonly history: History,
    private readonly settings: Settings,
    private readonly feed: Feed,
    agents: Agents,
  ) {
    agents.on('watching', ({ pane, tracker }) => {
      let last: string | undefined;
      const recount = () => this.#recount(records.get(pane.marks.task?.id));
      tracker.on('changed', () => {
        const { agent, turn } = tracker.tracked;
        if (last === undefined && agent === null) return;
        const moment = `${agent} ${turn.number} ${turn.running}`;
        if (moment !== last && (agent === null || (turn.number > 0 && !turn.running))) recount();
        last = moment;
      });
      pane.on('closed', () => last !== undefined && recount());
    });
  }

  /** Counts what was used while no server ran. */
  start(): void {
    const statuses = new Map(this.records.all.map(({ id, status }) => [id, status]));
    // A remote sandbox's logs come here with its commits, which its status waits for.
    let { prices } = this.settings.current;
    this.feed.subscribe(({ collection, id }) => {
      if (collection === 'settings' && !isDeepStrictEqual(prices, this.settings.current.prices)) {
        ({ prices } = this.settings.current);
        this.#recountRecent();
      }
      if (collection !== 'tasks') return;
      const task = this.records.get(id);
      if (!task) return void statuses.delete(id);
      if (task.agent !== null && statuses.get(id) === 'running' && task.status !== 'running') this.#recount(task);
      statuses.set(id, task.status);
    });
    this.#recountRecent();
  }

  #recountRecent(): void {
    for (const task of this.records.all) {
      const isLongDone = task.status === 'done' && Date.now() - Date.parse(task.statusSince) > CATCH_UP_MS;
      if (task.agent !== null && !isLongDone) this.#recount(task);
    }
  }

  #recount(task: TaskRecord | undefined): void {
    if (!task) return;
    this.#due.add(task.id);
    if (!this.#counting) void this.#countDue();
  }

  async #countDue(): Promise<void> {
    this.#counting = true;
    while (this.#due.size > 0) {
      await sleep(SAVED_MS);
      const ids = [...this.#due];
      this.#due.clear();
      const failure = await this.#count(ids).then(() => null, messageOf);
      this.feed.report('task-costs', failure && `The cost of tasks could not be worked out: ${failure}`);
    }
    this.#counting = false;
  }

  async #count(ids: string[]): Promise<void> {
    const { records, history, settings } = this;
    const homes = await history.homes.all();
    const tasks = ids.flatMap((id) => records.get(id) ?? []);
    if (tasks.length === 0) return;
    const totals = await history.index.call('totals', {
      selections: selectionsOf(tasks, homes),
      ownPrices: settings.user.prices,
    });
    for (const [index, { id }] of tasks.entries()) {
      const total = totals[index];
      // Agents delete old logs, and what was spent stays spent.
      if (!total || !records.get(id)) continue;
      const { costUsd, estimatedCostUsd, unpricedTokens } = total;
      records.note(id, { costUsd, estimatedCostUsd: unpricedTokens > 0 ? null : estimatedCostUsd });
    }
  }
}
