import { join } from 'node:path';
import { CliTools } from '../../../src/agents/cli-tools.ts';
import { findProfile } from '../../../src/agents/profiles.ts';

/** An agent's adapter, and what it runs its CLI with, as in a server of that instance. */
export function runnerOf(id, { env, root }) {
  const profile = findProfile(id, { agents: {} });
  return {
    adapter: profile.adapter,
    run: new CliTools({ get: async () => env }, null, join(root, 'integrations')).runner(profile),
  };
}
