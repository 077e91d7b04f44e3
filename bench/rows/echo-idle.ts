import { setTimeout as sleep } from 'node:timers/promises';
import { figure } from '../figure.ts';
import { withSession } from '../rig/session.ts';
import { atMost } from '../targets.ts';
import { START_MS, timeEchoes } from '../workloads/typing.ts';
import { interleave, pluck, type Row } from './row.ts';

export const echoIdle: Row = {
  name: 'echo-idle',

  async run(bench) {
    const results = await interleave(bench, (multiplexer) =>
      withSession(multiplexer, { hidden: 0 }, async (session) => {
        await sleep(START_MS);
        return { echoes: await timeEchoes(session, bench.quick ? 1 : 3, bench.seed) };
      }),
    );
    const target = atMost(1.5, 'tmux');
    return [figure({ work: 'Key to echo when idle, p50', unit: 'ms', target }, pluck(results, 'echoes'))];
  },
};
