import { useEffect } from 'react';
import type { Client } from '../../../client/client.ts';
import type { Load } from '../../../protocol/group.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { useDevice, useHostSession, useOnline } from '../app/context.ts';
import { Store, useSource } from '../app/store.ts';

/** A sample reads every process of the host. The first waits, so that passing through a pane costs nothing. */
const SAMPLE_MS = { first: 700, later: 4000 };

/** Asks once for all the panes on screen, and only while there is one. */
class Sampler extends Store<{ loads: Record<string, Load> }> {
  #watchers = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly client: Client) {
    super({ loads: {} });
  }

  watch(): () => void {
    this.#watchers++;
    if (this.#timer === undefined) this.#timer = setTimeout(() => this.#sample(), SAMPLE_MS.first);
    return () => void this.#watchers--;
  }

  async #sample(): Promise<void> {
    const watched = this.#watchers > 0;
    this.update({ loads: watched ? await this.client.api.panes.loads({}).catch(() => ({})) : {} });
    const wait = watched ? SAMPLE_MS.later : SAMPLE_MS.first;
    this.#timer = this.#watchers > 0 ? setTimeout(() => this.#sample(), wait) : undefined;
  }
}

const samplers = new WeakMap<Client, Sampler>();

/** What a pane's processes use. Call it only from what is on screen. */
export function useLoad({ id, exitCode }: Pane): Load | undefined {
  const { client } = useHostSession();
  const sampler = samplers.get(client) ?? new Sampler(client);
  samplers.set(client, sampler);
  const visible = useDevice(({ visible }) => visible);
  const asking = useOnline() && visible && exitCode === null;
  useEffect(() => (asking ? sampler.watch() : undefined), [sampler, asking]);
  return useSource(sampler, ({ loads }) => (asking ? loads[id] : undefined));
}
