import { setTimeout as sleep } from 'node:timers/promises';
import { figure } from '../figure.ts';
import { filesChangedSince } from '../rig/files.ts';
import { bytesWrittenToDisk, startCpuMeter } from '../rig/processes.ts';
import { Session } from '../rig/session.ts';
import { below, none } from '../targets.ts';
import { plainLines } from '../workloads/output.ts';
import { overlap, pluck, type Row } from './row.ts';

/** Long enough for Paddock to park every pane, and for the garbage collection that follows. */
const SETTLE_MS = 20_000;

export const idle: Row = {
  name: 'idle',

  async run(bench) {
    const [panes, windowMs] = bench.quick ? [10, 2000] : [100, 15_000];
    const text = plainLines(bench.seed, 20);
    const results = await overlap(bench, async (multiplexer, scratch) => {
      const session = await Session.open(multiplexer, scratch, { hidden: panes - 1 });
      for (const pane of session.panes) pane.print(text);
      return async () => {
        await sleep(SETTLE_MS);
        const pids = session.ownPids();
        const [since, before, meter] = [Date.now(), bytesWrittenToDisk(pids), startCpuMeter(pids)];
        await sleep(windowMs);
        // The byte count misses a write to a page that is already dirty, or to a folder held in memory.
        return {
          cpu: meter(),
          bytes: bytesWrittenToDisk(pids) - before,
          files: filesChangedSince(scratch.home, since),
        };
      };
    });
    const work = `${panes} idle panes for ${windowMs / 1000} s`;
    return [
      figure({ work: `${work}: CPU`, unit: '% of a core', target: below(0.5) }, pluck(results, 'cpu')),
      figure({ work: `${work}: disk writes`, unit: 'bytes', target: none }, pluck(results, 'bytes')),
      figure({ work: `${work}: changes on disk`, unit: 'files', target: none }, pluck(results, 'files')),
    ];
  },
};
