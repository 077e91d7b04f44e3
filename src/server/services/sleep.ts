import type { RestorePlans } from '../../features/restore/plans.ts';
import { afterIdling, SleepSchedule } from '../../features/sleep/schedule.ts';
import { Sleeper } from '../../features/sleep/sleeper.ts';
import { Waker } from '../../features/sleep/waker.ts';
import type { Core } from './core.ts';

export function createSleepServices(core: Core, plans: RestorePlans) {
  const { feed, settings, login, panes, agents, prompts, history, launcher } = core;
  const sleeper = new Sleeper(panes, prompts, history);
  return {
    sleeper,
    waker: new Waker(launcher, plans, async () => {}, panes, agents, prompts, login, feed),
    schedule: new SleepSchedule(sleeper, [afterIdling(settings)], panes, agents, feed),
  };
}
