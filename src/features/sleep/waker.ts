import type { AgentPane, Agents } from '../../agents/agents.ts';
import type { Sleep } from '../../agents/sleep.ts';
import { SLEEP } from '../../agents/sleep.ts';
import type { Launcher } from '../../launch/launcher.ts';
import { TRAIL } from '../../launch/trail.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import type { LoginEnvironment } from '../../platform/login-environment.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { printable } from '../../protocol/text.ts';
import type { Prompts } from '../prompts/prompts.ts';
import type { RestorePlans } from '../restore/plans.ts';
import { Arrival } from './arrival.ts';

/** Makes a pane's sandbox again, and starts its agent there, in its conversation and with no prompt. */
export type WakeInSandbox = (pane: Pane) => Promise<unknown>;

/** Starts a sleeping agent again when its pane gets a key or a prompt. One that does not get to its prompt sleeps on. */
export class Waker {
  readonly #launching = new WeakSet<Pane>();

  constructor(
    private readonly launcher: Launcher,
    private readonly plans: RestorePlans,
    private readonly wakeInSandbox: WakeInSandbox,
    private readonly panes: Panes,
    agents: Agents,
    private readonly prompts: Prompts,
    private readonly login: LoginEnvironment,
    private readonly feed: Feed,
  ) {
    agents.on('watching', (agentPane) => this.#follow(agentPane));
  }

  #follow(agentPane: AgentPane): void {
    const { pane } = agentPane;
    pane.on('wanted', () => void this.#wake(agentPane));
    // It comes first, so that the pane is asleep again before anything takes this for a crash.
    pane.prependListener('job-ended', () => {
      const sleep = SLEEP.of(pane);
      if (!sleep || pane.asleep || pane.record.stopping) return;
      this.#sleepOn(agentPane, sleep, 'Its agent exited as it started. Its screen may say why.');
    });
    // The last server died while it was waking, or just before it was ended.
    pane.on('resumed', () => {
      const sleep = SLEEP.of(pane);
      if (!sleep || pane.asleep) return;
      pane.held.holding = true;
      setImmediate(() => void this.#arrive(agentPane, sleep));
    });
    pane.on('closed', () => this.#tell(pane, null));
  }

  async #wake(agentPane: AgentPane): Promise<void> {
    const { pane, listener } = agentPane;
    const sleep = SLEEP.of(pane);
    if (!sleep || !pane.asleep || this.#launching.has(pane)) return;
    this.#launching.add(pane);
    this.#tell(pane, null);
    SLEEP.set(pane, { ...sleep, failure: undefined });
    try {
      // Its processes may still be ending, and what they reported as they did is not about the next agent.
      await this.panes.sleep(pane);
      listener.readSignals();
      await this.#launch(pane, sleep);
    } catch (error) {
      if (!pane.closed) this.#sleepOn(agentPane, sleep, messageOf(error));
      return;
    } finally {
      this.#launching.delete(pane);
    }
    crashPoint('sleep: started again');
    await this.#arrive(agentPane, sleep);
  }

  async #launch(pane: Pane, { agent, saved, path }: Sleep): Promise<unknown> {
    const { cwd, workspace, sandbox, task } = pane.record;
    if (sandbox) return this.wakeInSandbox(pane);
    const request = await this.plans.resumptionIn(cwd, agent, saved);
    const env = pane.environment ?? {
      ...(await this.login.get()),
      ...(path && { PATH: path }),
      ...(task && { PADDOCK_TASK: task }),
    };
    return this.launcher.launch({ ...request, by: null, workspace: workspace ?? undefined, task, env, into: pane });
  }

  async #arrive(agentPane: AgentPane, { drewBox, tracked }: Sleep): Promise<void> {
    const { pane, tracker } = agentPane;
    const arrival = new Arrival(agentPane, drewBox, () => {
      const kept = pane.held.next ? ' What you typed is kept until its prompt box shows.' : '';
      this.#tell(pane, `${pane.mention} is awake, but not at its prompt. Look at the pane.${kept}`);
      tracker.commit();
    });
    if (!(await arrival.complete())) return;
    this.prompts.handOver(agentPane, tracked.since, undefined);
    SLEEP.set(pane, undefined);
    this.#tell(pane, null);
    tracker.commit();
  }

  #sleepOn(agentPane: AgentPane, sleep: Sleep, failure: string): void {
    const { pane, tracker } = agentPane;
    const { since } = tracker.tracked;
    SLEEP.set(pane, { ...sleep, failure });
    void this.panes.sleep(pane);
    if (since !== sleep.tracked.since) {
      tracker.followed.tracked = sleep.tracked;
      TRAIL.set(pane, { state: 'running', agent: sleep.agent });
      this.prompts.handOver(agentPane, since, undefined);
    }
    const kept = pane.held.next ? 'What you typed is kept, and another key' : 'A key or a prompt';
    this.#tell(pane, `${pane.mention} could not wake. ${failure} ${kept} tries again.`);
    tracker.commit();
  }

  #tell(pane: Pane, problem: string | null): void {
    this.feed.report(`wake ${pane.id}`, problem && printable(problem));
  }
}
