import { writeFileSync } from 'node:fs';
import { figure } from '../figure.ts';
import { nextMarker } from '../rig/marker.ts';
import { type Session, withSession } from '../rig/session.ts';
import { atLeastBetterPeer } from '../targets.ts';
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

    const rate = (name: string, work: string, factor: number) =>
      figure({ work, unit: 'MB/s', target: atLeastBetterPeer(factor) }, pluck(results, name));
    return [
      ...Object.keys(OUTPUT_KINDS).map((kind) => rate(kind, `Output through an attached terminal: ${kind}`, 2)),
      ...RECORDED_AGENTS.map((agent) => rate(agent, `Replay of a ${agent} recording`, 1.5)),
    ];
  },
};
