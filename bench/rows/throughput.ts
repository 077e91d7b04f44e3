import { writeFileSync } from 'node:fs';
import { figure, mapValues } from '../figure.ts';
import { nextMarker } from '../rig/marker.ts';
import { type Session, withSession } from '../rig/session.ts';
import { geometricMean, median } from '../statistics.ts';
import { allOf, atLeast, behindNoPeer } from '../targets.ts';
import { generate, OUTPUT_KINDS } from '../workloads/output.ts';
import { RECORDED_AGENTS, replay } from '../workloads/recordings.ts';
import { interleave, pluck, type Row } from './row.ts';

/** A recording is cut off anywhere, so this ends any sequence, frame, alternate screen or margins that it left open. */
const BACK_TO_NORMAL = '\x18\x1b[?2026l\x1b[?1049l\x1b[r\x1b[0m\r\n';

interface Output {
  file: string;
  bytes: number;
}

async function megabytesPerSecond(session: Session, { file, bytes }: Output): Promise<number> {
  await session.clear();
  const marker = nextMarker();
  const ending = session.scratch.path('ending');
  writeFileSync(ending, BACK_TO_NORMAL + marker);
  const start = performance.now();
  const [end] = await Promise.all([session.terminal.shows(marker), session.shown.cat(file, ending)]);
  return bytes / 1000 / (end - start);
}

export const throughput: Row = {
  name: 'throughput',

  async run(bench) {
    const size = bench.quick ? 1e6 : 16e6;
    const outputs = new Map<string, Output>();
    const save = (name: string, content: Buffer) => {
      outputs.set(name, { file: bench.scratch.path(name), bytes: content.length });
      writeFileSync(bench.scratch.path(name), content);
    };
    for (const [kind, piece] of Object.entries(OUTPUT_KINDS)) save(kind, generate(piece, size, bench.seed));
    for (const agent of RECORDED_AGENTS) save(agent, replay(agent, size / 4));

    // The recordings hold queries, and echoing the answers would mix them into the output.
    const results = await interleave(bench, (multiplexer) =>
      withSession(multiplexer, { hidden: 0, input: 'discarded' }, async (session) => {
        const rates: Record<string, number> = {};
        for (const [name, output] of outputs) rates[name] = await megabytesPerSecond(session, output);
        return rates;
      }),
    );

    const unit = 'MB/s';
    const kinds = Object.keys(OUTPUT_KINDS);
    const medians = mapValues(results, (rounds) =>
      kinds.map((kind) => median(rounds.map((rates) => rates[kind] ?? Number.NaN))),
    );
    const target = allOf(atLeast(2.5, 'tmux'), atLeast(1.5, 'zellij'));
    return [
      ...kinds.map((kind) =>
        figure(
          { work: `Output through an attached terminal: ${kind}`, unit, target: behindNoPeer },
          pluck(results, kind),
        ),
      ),
      figure({ work: 'Geometric mean of those', unit, target }, medians, geometricMean),
      ...RECORDED_AGENTS.map((agent) =>
        figure({ work: `Replay of a ${agent} recording`, unit }, pluck(results, agent)),
      ),
    ];
  },
};
