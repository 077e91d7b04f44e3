import type { Api } from '../../protocol/contract/index.ts';
import type { Quota } from '../../protocol/contract/usage.ts';
import type { Pane } from '../../protocol/pane.ts';

/** An answer may take a run of the agent's CLI. */
const FRESH_MS = 5 * 60_000;

/** The quotas of the agents that get selected. Only drawing asks, so nothing runs while nothing changes. */
export class Quotas {
  readonly #known = new Map<string, { askedAt: number; quota: Quota | undefined }>();

  constructor(private readonly changed: () => void) {}

  of(host: string, api: Api, { agent, facts }: Pane): Quota | undefined {
    if (!agent) return undefined;
    const key = `${host} ${agent}`;
    const known = this.#known.get(key) ?? { askedAt: Number.NEGATIVE_INFINITY, quota: undefined };
    this.#known.set(key, known);
    // Not before its first reply: two runs of Codex that start together contend for its database.
    if (facts?.contextUsed && Date.now() - known.askedAt > FRESH_MS) {
      known.askedAt = Date.now();
      // Most agents have none to tell.
      void api.usage
        .quota({ agent })
        .catch(() => undefined)
        .then((quota) => {
          known.quota = Array.isArray(quota?.windows) ? quota : undefined;
          this.changed();
        });
    }
    return known.quota;
  }
}
