import type { Figure } from '../figure.ts';
import { atLeast } from '../targets.ts';
import { echoFlood } from './echo-flood.ts';
import { echoIdle } from './echo-idle.ts';
import type { Row } from './row.ts';
import { throughput } from './throughput.ts';

const AGAINST_TMUX = atLeast(2.5, 'tmux');

/** The rows for one attached pane again, in the terminal workspace. Three of the panes that flood are in sight. */
export const tui: Row = {
  name: 'tui',

  async run(bench) {
    const multiplexers = bench.multiplexers.flatMap(({ split }) => split ?? []);
    const figures: Figure[] = [];
    for (const row of [throughput, echoIdle, echoFlood]) figures.push(...(await row.run({ ...bench, multiplexers })));
    return figures.map(({ work, verdict, ...rest }) => ({
      ...rest,
      work: `Four visible panes. ${work}`,
      // Only tmux is run with splits, so of a target that names both peers only its part is judged.
      verdict: verdict?.target.startsWith(AGAINST_TMUX.text)
        ? { target: AGAINST_TMUX.text, met: AGAINST_TMUX.met(rest.values) }
        : verdict,
    }));
  },
};
