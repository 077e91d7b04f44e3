// The real agent CLIs that the tests install, and their mock model.

import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { CHECKOUT } from '../checkout.ts';
import type { Figure } from '../figure.ts';
import type { Report } from '../report.ts';
import type { Bench } from '../rows/row.ts';
import type { Scratch } from './scratch.ts';

interface AgentWorld {
  env: Record<string, string>;
  model: { prompts: string[] };
  close(): Promise<void>;
}

const IS_RERUN = 'PADDOCK_BENCH_OFFLINE';

/** Sets a scratch HOME up for the CLIs, which then trust `project`. It throws where there is a route beyond loopback. */
export async function startMockModel(scratch: Scratch, project: string): Promise<AgentWorld['model']> {
  // The tests have no types, so the compiler must not follow this.
  const { startAgentWorld } = await import(join(CHECKOUT, 'tests/rig/agents/index.ts'));
  mkdirSync(project);
  const world: AgentWorld = await startAgentWorld({ home: scratch.home, project });
  Object.assign(scratch.env, world.env);
  scratch.onClose(() => void world.close());
  return world.model;
}

/** Runs a row again in a network that has loopback alone. Null if this is that run. */
export async function rerunOffline(row: string, bench: Bench): Promise<Figure[] | null> {
  if (process.env[IS_RERUN]) return null;
  const { paddock, multiplexers, rounds, quick, scratch } = bench;
  const peers = multiplexers.flatMap(({ name }) => (name === paddock.name ? [] : name));
  const json = scratch.path('report.json');
  const main = [process.execPath, ...process.execArgv, join(CHECKOUT, 'bench/main.ts')];
  const options = ['--package', dirname(dirname(paddock.cli)), '--peers', peers.join() || 'none', '--json', json];
  const running = promisify(execFile)(
    join(CHECKOUT, 'tests/rig/offline.sh'),
    [...main, row, ...options, '--rounds', `${rounds}`, ...(quick ? ['--quick'] : [])],
    { env: { ...process.env, [IS_RERUN]: '1' } },
  );
  scratch.onClose(() => running.child.kill());
  await running;
  return (JSON.parse(readFileSync(json, 'utf8')) as Report).figures;
}
