import { setTimeout as delay } from 'node:timers/promises';
import type { AgentPane } from '../../agents/agents.ts';
import { SLEEP } from '../../agents/sleep.ts';
import { trailOf } from '../../launch/trail.ts';
import type { Panes } from '../../panes/panes.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { printable } from '../../protocol/text.ts';
import type { History } from '../history/history.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { SETTLE_MS, whyNever, whyNotNow } from './hindrances.ts';

/** Ends finished agents, and keeps their panes as they are. */
export class Sleeper {
  constructor(
    private readonly panes: Panes,
    private readonly prompts: Prompts,
    private readonly history: History,
  ) {}

  /** Returns once its processes have gone. `isStillWanted` is asked at the last moment. */
  async sleep(agentPane: AgentPane, isStillWanted = () => true): Promise<void> {
    const { pane, tracker, listener } = agentPane;
    const refusal = (why: string) => new PaddockError('refused', printable(`${pane.mention} cannot sleep: ${why}.`));
    const assertMaySleep = () => {
      if (pane.closed) throw refusal('it has been stopped');
      listener.readSignals();
      const why = whyNever(agentPane) ?? whyNotNow(agentPane, this.prompts.countIn(agentPane));
      if (why) throw refusal(why);
    };

    await delay(Math.max(0, tracker.typedAt + SETTLE_MS - Date.now()));
    if (pane.asleep) return this.panes.sleep(pane);
    assertMaySleep();
    await delay(Math.max(0, tracker.followed.state.since + SETTLE_MS - Date.now()));
    const { adapter, tracked } = tracker;
    const saved = adapter && (await this.history.continuationOf(adapter, tracked.conversation?.id ?? null));
    if (pane.asleep) return this.panes.sleep(pane);
    assertMaySleep();
    const { agent } = trailOf(pane);
    if (!saved || agent?.conversation !== saved.id) throw refusal('its conversation has not been saved');
    if (tracker.tracked.turn.number !== tracked.turn.number) throw refusal('it has only just finished a turn');
    if (!isStillWanted()) return;
    const note = {
      agent,
      saved: { id: saved.id, log: saved.log },
      tracked: tracker.tracked,
      path: pane.environment?.PATH,
      drewBox: !!tracker.followed.hasDrawnBox,
    };
    SLEEP.set(pane, note);
    await this.panes.sleep(pane);
  }
}
