import type { Enforced } from '../protocol/task.ts';
import { ownSettings, SANDBOXES } from './kinds.ts';
import type { KindRequest } from './sandboxes.ts';

/** A kind that has started this lately is not probed again. A remote one takes several containers to probe. */
const KEPT_MS = { local: 60_000, remote: 15 * 60_000 };

interface Probe {
  result: Promise<Enforced>;
  cause: string | null;
  askers: Set<KindRequest>;
}

/** Tasks that start together share one probe, and each is told what that is waiting for. */
export class Probes {
  readonly #probes = new Map<string, Probe>();

  constructor(private readonly run: (request: KindRequest) => Promise<Enforced>) {}

  async get(request: KindRequest): Promise<Enforced> {
    const { kind, limits, image, settings, hostEnv, signal, waiting } = request;
    const engine = await SANDBOXES[kind].remote?.();
    const place = engine && (request.place ?? engine.locate(settings, hostEnv));
    const own = ownSettings(kind, settings);
    const key = JSON.stringify([kind, limits, image, hostEnv.PATH, hostEnv.DOCKER_HOST, place, own]);
    const probe = this.#probes.get(key) ?? this.#start(key, { ...request, place });
    const over = new AbortController();
    probe.askers.add(request);
    if (probe.cause) waiting?.(probe.cause);
    return new Promise<Enforced>((resolve, reject) => {
      signal?.throwIfAborted();
      signal?.addEventListener('abort', () => reject(signal.reason), { signal: over.signal });
      probe.result.then(resolve, reject);
    }).finally(() => {
      over.abort();
      probe.askers.delete(request);
      waiting?.(null);
    });
  }

  /** For a probe whose answer the user is about to change. */
  forget(enforced: Enforced): void {
    for (const [key, { result }] of this.#probes)
      result.then((found) => found === enforced && this.#probes.delete(key)).catch(() => {});
  }

  #start(key: string, { kind, limits, image, settings, hostEnv, place }: KindRequest): Probe {
    const waiting = (cause: string | null) => {
      probe.cause = cause;
      for (const asker of probe.askers) asker.waiting?.(cause);
    };
    const result = this.run({ kind, limits, image, settings, hostEnv, place, waiting });
    const probe: Probe = { result, cause: null, askers: new Set() };
    const forget = () => this.#probes.get(key) === probe && this.#probes.delete(key);
    result.then(() => setTimeout(forget, place ? KEPT_MS.remote : KEPT_MS.local), forget);
    this.#probes.set(key, probe);
    return probe;
  }
}
