import type { Agents } from '../../agents/agents.ts';
import type { CliRunner } from '../../agents/cli-runner.ts';
import type { Profile } from '../../agents/profiles.ts';
import type { Environment } from '../../platform/programs.ts';
import type { Table } from '../../platform/store.ts';
import type { Quota } from '../../protocol/contract/usage.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Pane } from '../../protocol/pane.ts';

/** The least time between two questions to a CLI. After failures the first doubles, up to the last. */
const INTERVAL_MS = { poll: 50_000, person: 5000, longest: 16 * 60_000 };

interface Attempt {
  at: number;
  failures: number;
  answer: Promise<Quota>;
  pending: boolean;
}

/** Asks agents' CLIs how much of their quota is left. It asks only when a client does. */
export class Quotas {
  readonly #attempts = new Map<string, Attempt>();
  /** By agent: when the quota that one of its turns ran into comes back. */
  readonly #exhausted = new Map<string, string>();
  /** The panes whose turn is running. */
  readonly #working = new Set<string>();
  #warmed = false;

  constructor(
    private readonly agents: Pick<Agents, 'list' | 'profile'>,
    private readonly cli: CliRunner,
    private readonly table: Table<Quota>,
  ) {}

  /** Learns from a pane, or from its end, what its CLI may be unable to tell when asked. */
  notice(id: string, pane: Pick<Pane, 'agent' | 'state' | 'resetsAt'> | null): void {
    const wasWorking = this.#working.delete(id);
    if (!pane?.agent) return;
    if (pane.state === 'working') this.#working.add(id);
    if (pane.resetsAt) this.#exhausted.set(pane.agent, pane.resetsAt);
    else if (wasWorking && pane.state === 'done') this.#exhausted.delete(pane.agent);
  }

  async known(env?: Environment): Promise<Quota[]> {
    const installed = (await this.agents.list(env)).filter(({ path }) => path).map(({ id }) => this.agents.profile(id));
    return installed
      .filter(({ adapter, settings }) => adapter.askQuota && settings.quota !== false)
      .map((profile) => this.#last(profile));
  }

  async ask(agent: string, refresh: boolean, env?: Environment): Promise<Quota> {
    const profile = this.agents.profile(agent);
    if (!(await this.known(env)).some((quota) => quota.agent === profile.id))
      throw new PaddockError(
        'refused',
        `${profile.name} is not asked for quota: it has none to tell, is not installed, or is switched off.`,
      );
    const last = this.#attempts.get(profile.id);
    const interval = refresh
      ? INTERVAL_MS.person
      : Math.min(INTERVAL_MS.longest, INTERVAL_MS.poll * 2 ** (last?.failures ?? 0));
    if (last && (last.pending || Date.now() - last.at < interval)) return this.#current(await last.answer);
    const attempt: Attempt = { at: Date.now(), failures: 0, pending: true, answer: this.#question(profile, env) };
    this.#attempts.set(profile.id, attempt);
    const quota = await attempt.answer;
    Object.assign(attempt, { pending: false, failures: quota.error ? (last?.failures ?? 0) + 1 : 0 });
    return this.#current(quota);
  }

  /** One after another, so that it is not felt. */
  async warmUp(): Promise<void> {
    if (this.#warmed) return;
    this.#warmed = true;
    for (const { agent } of await this.known()) await this.ask(agent, false);
  }

  #last({ id: agent, name }: Profile): Quota {
    const nothing = {
      status: 'unknown',
      plan: null,
      windows: [],
      reason: null,
      exhaustedUntil: null,
      checkedAt: null,
      error: null,
    } satisfies Partial<Quota>;
    return this.#current({ ...nothing, ...this.table.get(agent), agent, name });
  }

  #current(quota: Quota): Quota {
    const until = this.#exhausted.get(quota.agent);
    return { ...quota, exhaustedUntil: until && Date.parse(until) > Date.now() ? until : null };
  }

  async #question(profile: Profile, env: Environment | undefined): Promise<Quota> {
    const { id: agent, name, adapter } = profile;
    let quota: Quota;
    try {
      const answer = await (adapter.askQuota as NonNullable<typeof adapter.askQuota>)(
        this.cli.runner(profile, { env }),
      );
      quota = {
        agent,
        name,
        plan: null,
        windows: [],
        reason: null,
        exhaustedUntil: null,
        ...answer,
        checkedAt: new Date().toISOString(),
        error: null,
      };
    } catch (error) {
      quota = { ...this.#last(profile), error: messageOf(error) };
    }
    this.table.putOrRetry(agent, quota);
    return quota;
  }
}
