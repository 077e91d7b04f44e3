import type { RestorePlans } from '../../features/restore/plans.ts';
import { afterIdling, type Bedtime, SleepSchedule } from '../../features/sleep/schedule.ts';
import { Sleeper } from '../../features/sleep/sleeper.ts';
import { Waker } from '../../features/sleep/waker.ts';
import type { Core } from './core.ts';
import type { TaskServices } from './tasks.ts';

export function createSleepServices(core: Core, tasks: TaskServices, plans: RestorePlans) {
  const { feed, settings, login, panes, agents, prompts, history, launcher } = core;
  const sleeper = new Sleeper(panes, prompts, history);
  const bedtimes: Bedtime[] = [afterIdling(settings), (agentPane) => tasks.sleep.bedtime(agentPane)];
  return {
    sleeper,
    waker: new Waker(launcher, plans, (pane) => tasks.sleep.wakeInSandbox(pane), panes, agents, prompts, login, feed),
    schedule: new SleepSchedule(sleeper, bedtimes, panes, agents, feed),
  };
}
