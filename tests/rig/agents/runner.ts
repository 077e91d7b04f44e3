import { CliRunner } from '../../../src/agents/cli-runner.ts';
import { findProfile } from '../../../src/agents/profiles.ts';

/** An agent's adapter, and what it runs its CLI with, as in a server of that instance. */
export function runnerOf(id, { env, root }) {
  const profile = findProfile(id, { agents: {} });
  return {
    adapter: profile.adapter,
    run: new CliRunner({ get: async () => env }, root).runner(profile),
  };
}
