import type { Environment } from '../platform/programs.ts';
import { messageOf, PaddockError } from '../protocol/errors.ts';
import type { Agents } from './agents.ts';
import type { CliRunner } from './cli-runner.ts';

const TIMEOUT_MS = 120_000;

/** Asks an agent one question, outside any pane. */
export class OneShots {
  constructor(
    private readonly agents: Agents,
    private readonly cli: CliRunner,
  ) {}

  /** By default the first installed agent that can be asked. */
  async ask(prompt: string, { agent, env }: { agent?: string | undefined; env?: Environment | undefined }) {
    const id =
      agent ??
      (await this.agents.list(env)).find(({ path, visible, capabilities }) => path && visible && capabilities.oneShot)
        ?.id;
    if (!id)
      throw new PaddockError('refused', 'No installed agent can be asked for that. `paddock agents` lists them.');
    const profile = this.agents.profile(id);
    if (!profile.adapter.oneShot)
      throw new PaddockError('refused', `${profile.name} has no one-shot mode. Name another agent.`);
    const reply = await profile.adapter
      .oneShot(this.cli.runner(profile, { env, timeoutMs: TIMEOUT_MS }), prompt)
      .catch((error) => {
        throw new PaddockError('refused', `${profile.name} gave no answer: ${messageOf(error)}`);
      });
    return { reply, agent: profile.id };
  }
}
