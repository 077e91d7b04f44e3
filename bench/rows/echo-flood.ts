import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { figure } from '../figure.ts';
import { bytesWritten } from '../rig/processes.ts';
import { withSession } from '../rig/session.ts';
import { percentile } from '../statistics.ts';
import { atMostBetterPeer } from '../targets.ts';
import { generate, OUTPUT_KINDS } from '../workloads/output.ts';
import { START_MS, timeEchoes } from '../workloads/typing.ts';
import { interleave, pluck, type Row } from './row.ts';

const FLOODING = 8;

/** Over a minute of typing, so that each flooding pane's snapshots fall inside it, and one round is enough. */
const PASSES = 64;

export const echoFlood: Row = {
  name: 'echo-flood',

  async run(bench) {
    const file = bench.scratch.path('flood');
    writeFileSync(file, generate(OUTPUT_KINDS.plain, 4e6, bench.seed));
    const results = await interleave({ ...bench, rounds: 1 }, (multiplexer) =>
      withSession(multiplexer, { hidden: FLOODING }, async (session) => {
        const floods = session.hidden.map((pane) => pane.startCat(Array(2000).fill(file)));
        const written = () => bytesWritten(floods.map(({ pid }) => pid as number));
        await sleep(START_MS);
        const [start, before] = [performance.now(), written()];
        const echoes = await timeEchoes(session, bench.quick ? 1 : PASSES, bench.seed);
        return { echoes, rate: (written() - before) / 1000 / (performance.now() - start) };
      }),
    );
    const work = `Key to echo while ${FLOODING} other panes flood, typing without a break`;
    const echoes = pluck(results, 'echoes');
    return [
      figure({ work: `${work}, p50`, unit: 'ms', target: atMostBetterPeer(1 / 3, '1/3') }, echoes),
      figure({ work: `${work}, p99`, unit: 'ms', target: atMostBetterPeer(1) }, echoes, (all) => percentile(all, 99)),
      figure({ work: 'Flood taken in meanwhile', unit: 'MB/s' }, pluck(results, 'rate')),
    ];
  },
};
