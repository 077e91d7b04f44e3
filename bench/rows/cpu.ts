import { closeSync, constants } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeSome } from '../../src/platform/syscalls.ts';
import { figure } from '../figure.ts';
import type { Pane } from '../rig/pane.ts';
import { startCpuMeter } from '../rig/processes.ts';
import { withSession } from '../rig/session.ts';
import { sum } from '../statistics.ts';
import { atMostBetterPeer } from '../targets.ts';
import { redrawFrame } from '../workloads/output.ts';
import { Random } from '../workloads/random.ts';
import { interleave, pluck, type Row } from './row.ts';

const PANES = 30;
const FRAME_MS = 50;
/** Long enough for a JIT compiler to have finished, as it has in a server that runs all day. */
const WARM_UP_MS = 10_000;

/** Writes a frame at each tick until `end`. A full pty loses it ticks, as it would an agent. Gives the frames' times. */
async function redraw(pane: Pane, frames: Buffer[], start: number, end: number): Promise<number[]> {
  const fd = pane.open(constants.O_NONBLOCK);
  const written: number[] = [];
  let rest: Buffer = Buffer.alloc(0);
  for (let due = start; due < end; due += FRAME_MS) {
    await sleep(Math.max(0, due - performance.now()));
    if (rest.length === 0) rest = frames[written.length % frames.length] as Buffer;
    rest = rest.subarray(Math.max(0, writeSome(fd, rest)));
    if (rest.length === 0) written.push(due);
  }
  closeSync(fd);
  return written;
}

export const cpu: Row = {
  name: 'cpu',

  async run(bench) {
    const windowMs = bench.quick ? 1000 : 4000;
    const random = new Random(bench.seed);
    const frames = Array.from({ length: 64 }, () => Buffer.from(redrawFrame(random)));
    const results = await interleave(bench, (multiplexer) =>
      withSession(multiplexer, { hidden: PANES }, async (session) => {
        const pids = session.ownPids();
        const start = performance.now();
        const from = start + WARM_UP_MS;
        // Agents do not draw in step, so the panes' ticks are spread evenly.
        const writers = session.hidden.map((pane, index) =>
          redraw(pane, frames, start + (index * FRAME_MS) / PANES, from + windowMs),
        );
        const firstMeter = startCpuMeter(pids);
        await sleep(windowMs);
        const firstPercent = firstMeter();
        await sleep(from - performance.now());
        const meter = startCpuMeter(pids);
        const written = await Promise.all(writers);
        const percent = meter();
        const taken = sum(written.map((times) => times.filter((time) => time >= from).length));
        return { firstPercent, percent, rate: taken / PANES / (windowMs / 1000) };
      }),
    );
    const work = `CPU, ${PANES} hidden panes redrawing ${1000 / FRAME_MS} times a second`;
    const [unit, target] = ['% of a core', atMostBetterPeer(1 / 6, '1/6')];
    return [
      figure({ work, unit, target }, pluck(results, 'percent')),
      figure({ work: `The same in the first ${windowMs / 1000} s`, unit, target }, pluck(results, 'firstPercent')),
      figure({ work: 'Redraws that each of those panes got through', unit: 'per second' }, pluck(results, 'rate')),
    ];
  },
};
