import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { figure } from '../figure.ts';
import { PARKED_AFTER_MS, stateFolder } from '../multiplexers/paddock.ts';
import { bytesOnDisk } from '../rig/files.ts';
import { pssBytes } from '../rig/processes.ts';
import { Session } from '../rig/session.ts';
import { atMostBetterPeer } from '../targets.ts';
import { plainLines } from '../workloads/output.ts';
import { overlap, pluck, type Row } from './row.ts';

export const memory: Row = {
  name: 'memory',

  async run(bench) {
    const [panes, quietMs] = bench.quick ? [5, PARKED_AFTER_MS] : [50, 30_000];
    const file = bench.scratch.path('scrollback');
    writeFileSync(file, plainLines(bench.seed));
    const saved: number[] = [];
    const results = await overlap(bench, async (multiplexer, scratch) => {
      const session = await Session.open(multiplexer, scratch, { hidden: panes - 1 });
      for (const pane of session.panes) await pane.cat(file);
      return async () => {
        await sleep(quietMs);
        if (multiplexer === bench.paddock) saved.push(bytesOnDisk(join(stateFolder(scratch), 'panes')) / 1e6);
        return { pss: pssBytes(session.ownPids()) / 1e6 };
      };
    });
    const work = `Memory (PSS), ${panes} panes of full scrollback, ${quietMs / 1000} s after the last output`;
    return [
      figure({ work, unit: 'MB', target: atMostBetterPeer(0.5) }, pluck(results, 'pss')),
      figure({ work: 'Their saved screens on disk', unit: 'MB' }, { paddock: saved }),
    ];
  },
};
