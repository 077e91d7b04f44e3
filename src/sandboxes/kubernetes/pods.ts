import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PaddockError } from '../../protocol/errors.ts';
import type { Site } from '../remote/engine.ts';
import type { SandboxSpec } from '../sandbox.ts';
import { Api, type Cluster, unless } from './api.ts';
import { type Network, podFor } from './objects.ts';
import { PodWatch } from './watch.ts';

/** For a start that nobody can cancel. */
const START_MS = 10 * 60_000;
const STOP_MS = 60_000;

const known = new Map<string, Pods>();

/** One instance's pods in one namespace. */
export class Pods {
  readonly api: Api;
  readonly watch: PodWatch;
  #swept = false;

  static at({ place, instance }: Site<Cluster>): Pods {
    const key = JSON.stringify([place.files, place.context, place.namespace, place.env.AWS_PROFILE, instance]);
    const pods = known.get(key) ?? new Pods(place, instance);
    known.set(key, pods);
    return pods;
  }

  private constructor(place: Cluster, instance: string) {
    this.api = new Api(place);
    this.watch = new PodWatch(this.api, encodeURIComponent(`paddock.instance=${instance}`));
  }

  async start(site: Site, box: SandboxSpec, network: Network): Promise<void> {
    this.#sweep(dirname(box.folder));
    await this.api.call('POST', 'pods', podFor(site, box, network));
    const signal = box.signal ?? AbortSignal.timeout(START_MS);
    let cause = '';
    const state = await this.watch
      .until(
        site.name,
        (state) => {
          if (state.is !== 'waiting') return true;
          if (state.cause !== cause) box.waiting?.(state.cause);
          cause = state.cause;
          return false;
        },
        signal,
      )
      .catch((error) => {
        throw signal.aborted && !box.signal ? new PaddockError('timeout', `It did not start in time. ${cause}`) : error;
      });
    if (state.is === 'over') throw new PaddockError('refused', state.cause);
  }

  async remove({ name, helper }: Pick<Site, 'name' | 'helper'>): Promise<void> {
    if (!(await this.api.call('DELETE', `pods/${name}`).catch(unless(404))) || helper) return;
    const signal = AbortSignal.timeout(STOP_MS);
    await this.watch
      .until(name, (state) => state.is === 'over' && state.stopped, signal)
      .catch((error) => {
        throw signal.aborted ? new PaddockError('timeout', `The pod ${name} has not stopped. Is its node up?`) : error;
      });
  }

  /** A sandbox's folder is made before its pods and goes after them, so a pod that has none is a leftover. */
  #sweep(boxes: string): void {
    if (this.#swept) return;
    this.#swept = true;
    for (const name of this.watch.names)
      if (!existsSync(join(boxes, name.split('-')[2] ?? name))) this.remove({ name, helper: true }).catch(() => {});
  }
}
