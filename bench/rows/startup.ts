import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { BARE_NODE, figure } from '../figure.ts';
import { PARKED_AFTER_MS } from '../multiplexers/paddock.ts';
import { nextMarker } from '../rig/marker.ts';
import { Terminal } from '../rig/terminal.ts';
import { atMost } from '../targets.ts';
import { plainLines } from '../workloads/output.ts';
import type { Row } from './row.ts';

const PANES_PER_ROUND = 5;

/** Lets the server finish with one command before the next is timed. */
const PAUSE_MS = 100;

export const startup: Row = {
  name: 'startup',

  async run({ paddock, scratch, rounds, seed }) {
    const marker = nextMarker();
    const file = scratch.path('scrollback');
    // The marker is on the last row, which is drawn last.
    writeFileSync(file, plainLines(seed) + marker);
    const panes = await paddock.openDetached(scratch, rounds * PANES_PER_ROUND);
    for (const pane of panes) await pane.cat(file);
    await sleep(PARKED_AFTER_MS);

    async function timeAttach(index: number): Promise<number> {
      const terminal = paddock.attach(scratch, index);
      const shownAt = await terminal.shows(marker);
      await terminal.close();
      return shownAt - terminal.startedAt;
    }

    const times: Record<'node' | 'ls' | 'parked' | 'live', number[]> = { node: [], ls: [], parked: [], live: [] };
    for (const [index, pane] of panes.entries()) {
      times.node.push(await paddock.timeBareNode(scratch));
      times.ls.push(await new Terminal(scratch, [paddock.cli, 'ls']).runTime());
      times.parked.push(await timeAttach(index));
      pane.print('.');
      await sleep(PAUSE_MS);
      times.live.push(await timeAttach(index));
      await sleep(PAUSE_MS);
    }

    const versusNode = (work: string, factor: number, samples: number[]) =>
      figure({ work, unit: 'ms', target: atMost(factor, BARE_NODE) }, { paddock: samples, [BARE_NODE]: times.node });
    return [
      versusNode(`\`paddock ls\`, ${panes.length} panes`, 2.5, times.ls),
      versusNode('`attach` to the first screen, full scrollback', 3, times.live),
      versusNode('`attach` to the first screen, full scrollback, parked', 3, times.parked),
    ];
  },
};
