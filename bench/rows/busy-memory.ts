import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { figure } from '../figure.ts';
import { pssBytes } from '../rig/processes.ts';
import { withSession } from '../rig/session.ts';
import { atMost } from '../targets.ts';
import { plainLines } from '../workloads/output.ts';
import { interleave, pluck, type Row } from './row.ts';

/** Each pane prints 100 lines a second, as a talkative build does. */
const TICK = { ms: 100, lines: 10 };
const SAMPLE_MS = 1000;

/** What a pane adds to a multiplexer's memory, with its scrollback full and its program still printing. */
export const busyMemory: Row = {
  name: 'busy-memory',

  async run(bench) {
    const [count, settlingMs, samples] = bench.quick ? [5, 1000, 2] : [30, 5000, 25];
    const file = bench.scratch.path('scrollback');
    writeFileSync(file, plainLines(bench.seed));
    const lines = plainLines(bench.seed, TICK.lines);
    const alone = await interleave({ ...bench, rounds: 1 }, (multiplexer) =>
      withSession(multiplexer, { hidden: 0 }, async (session) => pssBytes(session.ownPids())),
    );
    const results = await interleave({ ...bench, rounds: 1 }, (multiplexer) =>
      withSession(multiplexer, { hidden: count }, async (session) => {
        for (const pane of session.hidden) await pane.cat(file);
        const printing = setInterval(() => {
          for (const pane of session.hidden) pane.print(lines);
        }, TICK.ms);
        try {
          await sleep(settlingMs);
          const [before = 0] = alone[multiplexer.name] ?? [];
          const added: number[] = [];
          while (added.length < samples) {
            added.push((pssBytes(session.ownPids()) - before) / count / 1e6);
            await sleep(SAMPLE_MS);
          }
          return { added };
        } finally {
          clearInterval(printing);
        }
      }),
    );
    const work = `Memory (PSS) added by each of ${count} panes that keep printing, with full scrollback`;
    const [unit, target, added] = ['MB', atMost(1, 'tmux'), pluck(results, 'added')];
    return [
      figure({ work, unit, target }, added),
      figure({ work: 'The same at its highest', unit, target }, added, (all) => Math.max(...all)),
    ];
  },
};
