import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { dialLocal } from '../../src/client/local.ts';
import type { Paths } from '../../src/platform/paths.ts';
import { BARE_NODE, figure } from '../figure.ts';
import { PARKED_AFTER_MS, paneName, stateFolder } from '../multiplexers/paddock.ts';
import { eventually, inTime } from '../rig/waiting.ts';
import { atMost } from '../targets.ts';
import { plainLines } from '../workloads/output.ts';
import type { Bench, Row } from './row.ts';

const LINES = 1000;
const REDIAL_MS = 5;

/** From SIGKILL until the server shows, in every pane, the program's echo of a text that was typed afterwards. */
async function timeRecovery({ paddock, scratch }: Bench, panes: number, probe: string): Promise<number> {
  const { pid } = JSON.parse(await scratch.run(paddock.cli, 'server', 'status', '--json'));
  const paths = { socket: join(stateFolder(scratch), 'server.sock') } as Paths;
  const start = performance.now();
  process.kill(pid, 'SIGKILL');
  const connection = await eventually('a new server', () => dialLocal(paths, 'the benchmark'), REDIAL_MS);
  try {
    const answers = Array.from({ length: panes }, async (_, index) => {
      const pane = paneName(index);
      await connection.api.panes.send({ pane, bytes: Buffer.from(probe) });
      await connection.api.panes.wait({ pane, until: { text: probe } });
    });
    await inTime('every pane to answer', Promise.all(answers));
    return performance.now() - start;
  } finally {
    connection.close();
  }
}

export const recovery: Row = {
  name: 'recovery',

  async run(bench) {
    const { paddock, scratch } = bench;
    const file = scratch.path('lines');
    writeFileSync(file, plainLines(bench.seed, LINES));
    const panes = await paddock.openDetached(scratch, bench.quick ? 10 : 100);
    const times: Record<'node' | 'live' | 'parked', number[]> = { node: [], live: [], parked: [] };
    for (let round = 0; round < bench.rounds; round++) {
      for (const pane of panes) await pane.cat(file);
      await sleep(500);
      times.live.push(await timeRecovery(bench, panes.length, `live-${round}.`));
      await sleep(PARKED_AFTER_MS);
      for (let run = 0; run < 5; run++) times.node.push(await paddock.timeBareNode(scratch));
      times.parked.push(await timeRecovery(bench, panes.length, `parked-${round}.`));
    }

    const versusNode = (state: string, samples: number[]) =>
      figure(
        {
          work: `Server killed, to all of ${panes.length} panes answering, ${state}`,
          unit: 'ms',
          target: atMost(15, BARE_NODE),
        },
        { paddock: samples, [BARE_NODE]: times.node },
      );
    return [versusNode(`each just after ${LINES} lines`, times.live), versusNode('parked', times.parked)];
  },
};
