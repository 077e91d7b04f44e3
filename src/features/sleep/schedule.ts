import type { AgentPane, Agents } from '../../agents/agents.ts';
import type { Panes } from '../../panes/panes.ts';
import type { Settings } from '../../platform/config/settings.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { isAtRest } from '../../protocol/pane.ts';
import type { Sleeper } from './sleeper.ts';

/** What kept an agent awake, such as a job, may end with no event. It is tried again after twice as long each time. */
const RETRY_MS = { first: 2000, longest: 60_000 };

const LONGEST_TIMER_MS = 3_600_000;

/** When a finished agent should sleep, in milliseconds since the epoch. Infinity is never. */
export type Bedtime = (agentPane: AgentPane) => number;

/** By `sleep_after_minutes`. */
export const afterIdling =
  (settings: Settings): Bedtime =>
  ({ tracker: { followed, typedAt } }) => {
    const minutes = settings.current.sleep_after_minutes;
    return minutes > 0 ? Math.max(followed.state.since, typedAt) + 60_000 * minutes : Number.POSITIVE_INFINITY;
  };

/** Puts agents to sleep unasked, each at the earliest of its bedtimes. */
export class SleepSchedule {
  readonly #plans = new WeakMap<AgentPane, () => void>();

  constructor(
    private readonly sleeper: Sleeper,
    private readonly bedtimes: Bedtime[],
    panes: Panes,
    agents: Agents,
    feed: Feed,
  ) {
    agents.on('watching', (agentPane) => this.#follow(agentPane));
    feed.subscribe(({ collection, id }) => {
      if (collection !== 'settings' && collection !== 'tasks') return;
      const affected = panes.all.filter(({ marks }) => collection === 'settings' || marks.task?.id === id);
      // Whoever publishes a change may not have finished making it.
      queueMicrotask(() => {
        for (const pane of affected) this.#plans.get(agents.of(pane))?.();
      });
    });
  }

  #dueAt(agentPane: AgentPane): number {
    const { pane, tracker } = agentPane;
    const isCandidate = !pane.closed && !pane.asleep && pane.record.job === 'agent' && isAtRest(tracker.verdict?.state);
    return Math.min(...(isCandidate ? this.bedtimes.map((bedtime) => bedtime(agentPane)) : []));
  }

  #follow(agentPane: AgentPane): void {
    const { pane } = agentPane;
    let timer: NodeJS.Timeout | undefined;
    let isTrying = false;
    let retry = { at: 0, afterMs: RETRY_MS.first };
    const isDue = () => this.#dueAt(agentPane) <= Date.now();

    const plan = () => {
      clearTimeout(timer);
      const dueAt = this.#dueAt(agentPane);
      if (dueAt > Date.now()) retry = { at: 0, afterMs: RETRY_MS.first };
      if (isTrying || !Number.isFinite(dueAt)) return;
      timer = setTimeout(attempt, Math.min(Math.max(dueAt, retry.at, Date.now()) - Date.now(), LONGEST_TIMER_MS));
    };
    const attempt = async () => {
      isTrying = true;
      try {
        if (isDue()) await this.sleeper.sleep(agentPane, isDue);
      } catch (error) {
        if (!(error instanceof PaddockError)) console.error(error);
        retry = { at: Date.now() + retry.afterMs, afterMs: Math.min(2 * retry.afterMs, RETRY_MS.longest) };
      }
      isTrying = false;
      plan();
    };

    this.#plans.set(agentPane, plan);
    pane.on('changed', plan).on('closed', plan);
  }
}
