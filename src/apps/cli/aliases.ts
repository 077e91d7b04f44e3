import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '../../protocol/contract/index.ts';
import { warn } from './output.ts';

/** The first answer waits for the user's shell to start. A slower one does not hold the command up. */
const SHELL_MS = 2000;

/** Says so if any of the agents that were started would have run differently in the user's shell. */
export async function warnOfAliases(api: Api, started: (string | null | undefined)[]): Promise<void> {
  if (!started.some(Boolean)) return;
  const agents = await Promise.race([api.agents.list({}), sleep(SHELL_MS, [])]);
  for (const { id, warning } of agents) if (warning && started.includes(id)) warn(warning);
}
