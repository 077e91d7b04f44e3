import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { V1Pod, V1PodList } from '@kubernetes/client-node';
import { messageOf } from '../../protocol/errors.ts';
import type { Api } from './api.ts';
import { type PodState, stateOf } from './status.ts';

/** It stays open this long after its last use, so an idle server has no connection. */
const LINGER_MS = 30_000;

const RETRY_MS = 2000;

/** A connection that died in silence is found out by outliving the time that the cluster was given. */
const WATCH_SECONDS = 120;

/** One watch on all the pods of an instance, whoever is waiting for them. */
export class PodWatch {
  readonly #states = new Map<string, PodState>();
  readonly #listeners = new Map<string, (state: PodState) => void>();
  #session: { listed: Promise<void>; closer: AbortController } | undefined;
  #linger: NodeJS.Timeout | undefined;

  constructor(
    private readonly api: Api,
    private readonly selector: string,
  ) {}

  get names(): string[] {
    return [...this.#states.keys()];
  }

  /** Throws if the pods cannot be listed. */
  open(): Promise<void> {
    clearTimeout(this.#linger);
    this.#linger = setTimeout(
      () => (this.#listeners.size > 0 ? this.open().catch(() => {}) : this.#close()),
      LINGER_MS,
    );
    if (!this.#session) {
      const closer = new AbortController();
      const listed = this.#list().then((version) => void this.#follow(version, closer.signal));
      listed.catch(() => this.#close());
      this.#session = { listed, closer };
    }
    return this.#session.listed;
  }

  /** Gives the first state of a pod that `wanted` takes. Call once that pod is known to exist. */
  async until(name: string, wanted: (state: PodState) => boolean, signal: AbortSignal): Promise<PodState> {
    await this.open();
    signal.throwIfAborted();
    const over = new AbortController();
    return new Promise<PodState>((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason), { signal: over.signal });
      const listener = (state: PodState) => wanted(state) && resolve(state);
      this.#listeners.set(name, listener);
      const known = this.#states.get(name);
      if (known) listener(known);
      // It is either too new for the watch, or already gone.
      else this.api.call('GET', `pods/${name}`).catch((error) => error.status === 404 && listener(stateOf(null)));
    }).finally(() => {
      over.abort();
      this.#listeners.delete(name);
    });
  }

  #close(): void {
    this.#session?.closer.abort();
    this.#session = undefined;
  }

  #set(name: string, state: PodState, { gone = false } = {}): void {
    if (gone) this.#states.delete(name);
    else this.#states.set(name, state);
    this.#listeners.get(name)?.(state);
  }

  async #list(): Promise<string> {
    const missing = new Set([...this.#states.keys(), ...this.#listeners.keys()]);
    const { items, metadata } = await this.api.call<V1PodList>('GET', `pods?labelSelector=${this.selector}`);
    for (const pod of items) {
      const name = pod.metadata?.name;
      if (!name) continue;
      missing.delete(name);
      this.#set(name, stateOf(pod));
    }
    for (const name of missing) this.#set(name, stateOf(null), { gone: true });
    // A watch from an empty version starts at the present.
    return metadata?.resourceVersion ?? '';
  }

  async #follow(from: string, closed: AbortSignal): Promise<void> {
    let version: string | null = from;
    while (!closed.aborted) {
      try {
        version = await this.#stream(version ?? (await this.#list()), closed);
      } catch (error) {
        if (closed.aborted) return;
        version = null;
        if (this.#listeners.size === 0) return this.#close();
        for (const listener of this.#listeners.values()) listener({ is: 'waiting', cause: messageOf(error) });
        await sleep(RETRY_MS);
      }
    }
  }

  /** Gives the version to go on from, or null if the cluster no longer has that. */
  async #stream(from: string, closed: AbortSignal): Promise<string | null> {
    const query = `watch=1&labelSelector=${this.selector}&resourceVersion=${from}&timeoutSeconds=${WATCH_SECONDS}`;
    const response = await this.api.follow(`pods?${query}`, closed);
    response.setTimeout(1.2 * WATCH_SECONDS * 1000, () => response.destroy(new Error('The cluster has gone silent.')));
    let version = from;
    try {
      for await (const line of createInterface({ input: response })) {
        const { type, object }: { type: string; object: V1Pod } = JSON.parse(line);
        if (type === 'ERROR') return null;
        version = object.metadata?.resourceVersion ?? version;
        const [state, gone] = [stateOf(object), type === 'DELETED'];
        const last = state.is === 'over' ? { ...state, stopped: true } : stateOf(null);
        if (object.metadata?.name) this.#set(object.metadata.name, gone ? last : state, { gone });
      }
      return version;
    } finally {
      response.destroy();
    }
  }
}
