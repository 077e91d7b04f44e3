import type { Figure } from '../figure.ts';
import { echoFlood } from './echo-flood.ts';
import { echoIdle } from './echo-idle.ts';
import type { Row } from './row.ts';
import { throughput } from './throughput.ts';

/** The rows for one attached pane again, in the terminal workspace. Three of the panes that flood are in sight. */
export const tui: Row = {
  name: 'tui',

  async run(bench) {
    const multiplexers = bench.multiplexers.flatMap(({ split }) => split ?? []);
    const figures: Figure[] = [];
    for (const row of [throughput, echoIdle, echoFlood]) figures.push(...(await row.run({ ...bench, multiplexers })));
    return figures.map((figure) => ({ ...figure, work: `Four visible panes. ${figure.work}` }));
  },
};
