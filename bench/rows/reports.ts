import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '../../src/client/client.ts';
import { dialLocal } from '../../src/client/local.ts';
import type { Paths } from '../../src/platform/paths.ts';
import { figure } from '../figure.ts';
import { stateFolder } from '../multiplexers/paddock.ts';
import { eventually, inTime } from '../rig/waiting.ts';
import { percentile } from '../statistics.ts';
import { below } from '../targets.ts';
import { redrawFrame } from '../workloads/output.ts';
import { Random } from '../workloads/random.ts';
import type { Row } from './row.ts';

const PANES = 30;
const FRAME_MS = 50;
const WARM_UP_MS = 2000;

/** Resolves when the client's state has a pane with this message. */
const arrival = (client: Client, message: string) =>
  new Promise<number>((resolve) => {
    const stop = client.subscribe(() => {
      if (!Object.values(client.getSnapshot().state.panes).some((pane) => pane.message === message)) return;
      stop();
      resolve(performance.now());
    });
  });

export const reports: Row = {
  name: 'reports',

  async run({ paddock, scratch, seed, quick }) {
    const random = new Random(seed);
    const panes = await paddock.openDetached(scratch, PANES);
    const paths = { socket: join(stateFolder(scratch), 'server.sock') } as Paths;
    const client = new Client(() => eventually('the server', () => dialLocal(paths, 'the benchmark')));
    const frames = Array.from({ length: 64 }, () => redrawFrame(random));
    const redrawing = setInterval(() => {
      for (const pane of panes) pane.print(frames[random.below(frames.length)] as string);
    }, FRAME_MS);

    const times: number[] = [];
    try {
      await sleep(WARM_UP_MS);
      for (let round = 0; round < (quick ? 10 : 120); round++) {
        // Uneven gaps keep reports out of step with the server's own timer.
        await sleep(random.below(150));
        const arrived = arrival(client, `report ${round}`);
        const sentAt = performance.now();
        panes[round % PANES]?.print(`\x1b]7501;state=blocked:kind=question:msg=${btoa(`report ${round}`)}\x07`);
        times.push((await inTime('a report to arrive', arrived)) - sentAt);
      }
    } finally {
      clearInterval(redrawing);
      client.close();
    }
    const work = `From an agent's report to a client, with ${PANES} busy hidden panes, p95`;
    return [figure({ work, unit: 'ms', target: below(150) }, { paddock: times }, (all) => percentile(all, 95))];
  },
};
