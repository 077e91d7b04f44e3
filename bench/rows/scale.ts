import { join } from 'node:path';
import { dialLocal } from '../../src/client/local.ts';
import { type Figure, figure } from '../figure.ts';
import { stateFolder } from '../multiplexers/paddock.ts';
import { type Scratch, withScratch } from '../rig/scratch.ts';
import { eventually } from '../rig/waiting.ts';
import { timeCommands } from '../scale/commands.ts';
import { timeProcedures, untimedFigures } from '../scale/procedures.ts';
import { screenLimit, timeScreens } from '../scale/screens.ts';
import type { Site } from '../scale/site.ts';
import { allOf, atMost, below } from '../targets.ts';
import { fill, projectOf } from '../workloads/fleet.ts';
import { Random } from '../workloads/random.ts';
import type { Bench, Row } from './row.ts';

const USUAL = 'usual size';

async function measure({ paddock, seed }: Bench, scratch: Scratch, factor: number) {
  await paddock.openDetached(scratch, 0);
  const dial = async (name: string, dialling?: { credential: string }) =>
    (
      await eventually('the server', () =>
        dialLocal({ socket: join(stateFolder(scratch), name) }, 'the benchmark', dialling),
      )
    ).api;
  const samples: Record<string, number[]> = {};
  const site: Site = {
    paddock,
    scratch,
    api: await dial('server.sock'),
    project: projectOf(scratch, 0),
    dialAs: (credential) => dial('tools/socket', { credential }),
    record(work, ms) {
      samples[work] = [...(samples[work] ?? []), ms];
    },
  };
  await fill(site.api, scratch, new Random(seed), factor);
  await timeScreens(site);
  const procedures = await timeProcedures(site);
  await timeCommands(site);
  return { samples, procedures };
}

export const scale: Row = {
  name: 'scale',

  async run(bench): Promise<Figure[]> {
    const factor = bench.quick ? 2 : 10;
    const usual = await withScratch((scratch) => measure(bench, scratch, 1));
    const large = await withScratch((scratch) => measure(bench, scratch, factor));
    const targetOf = (work: string) => {
      const [growth, limit] = [atMost(factor, USUAL), screenLimit(work)];
      return limit ? allOf(growth, below(limit)) : growth;
    };
    const timed = Object.entries(large.samples).map(([name, paddock]) =>
      figure(
        { work: `At ${factor} times the size: ${name}`, unit: 'ms', target: targetOf(name) },
        { paddock, [USUAL]: usual.samples[name] ?? [] },
      ),
    );
    return [...timed, ...untimedFigures(large.procedures)];
  },
};
