// Dispatches queued tasks against a real API server and scheduler. The nodes and their storage are simulated.

import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, loadavg } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { V1PodList } from '@kubernetes/client-node';
import { Client } from '../../src/client/client.ts';
import { dialLocal } from '../../src/client/local.ts';
import type { Paths } from '../../src/platform/paths.ts';
import { clusterNeeds, IMAGE, NAMESPACE, startCluster } from '../../tests/clusters/cluster.ts';
import { figure } from '../figure.ts';
import { type Paddock, stateFolder } from '../multiplexers/paddock.ts';
import { pssBytes, startCpuMeter } from '../rig/processes.ts';
import { type Scratch, withScratch } from '../rig/scratch.ts';
import { type Cluster, simulateNodes, simulateStorage } from '../rig/simulated-nodes.ts';
import { eventually, timed } from '../rig/waiting.ts';
import { atMost } from '../targets.ts';
import type { Row } from './row.ts';

const PATIENCE_MS = 5 * 60_000;
const LINEAR = 'in proportion to the fewest';

/** More than the real node has, so that it gets only the probe. */
const CPUS = availableParallelism() + 1;

const CONFIG = `[tasks]\nlimit = 0\nsandbox = "kubernetes"
[tasks.kubernetes]\nimage = "${IMAGE}"\ncpu_request = ${CPUS}\ncpu_limit = ${CPUS}\nstorage_class = "simulated"\naccept_unenforced_network = true\n`;

async function measure(paddock: Paddock, scratch: Scratch, cluster: Cluster, count: number) {
  Object.assign(scratch.env, cluster.env);
  mkdirSync(scratch.path('paddock'));
  writeFileSync(scratch.path('paddock/config.toml'), CONFIG);
  await scratch.run('sh', '-c', 'git init -q && git -c user.name=B -c user.email=b@b commit -q --allow-empty -m Start');
  await paddock.openDetached(scratch, 0);
  const paths = { socket: join(stateFolder(scratch), 'server.sock') } as Paths;
  const client = new Client(
    async () => (await dialLocal(paths, 'the benchmark')) ?? Promise.reject(new Error('No server.')),
  );
  await eventually('the server', () => client.getSnapshot().status === 'online');
  const { tasks, settings, sandboxes } = client.api;
  const where = { path: scratch.home, env: scratch.env };
  // The probe and the loading of the library happen once, however many tasks there are.
  const { problem } = (await sandboxes.status(where)).find(({ kind }) => kind === 'kubernetes') ?? {};
  if (problem) throw new Error(problem);

  const server = [JSON.parse(await scratch.run(paddock.cli, 'server', 'status', '--json')).pid];
  const before = pssBytes(server);
  const queueing = await timed(async () => {
    for (let index = 0; index < count; index++)
      await tasks.create({ ...where, title: `Chore ${index}`, args: ['true'] });
  });
  const cpuPercent = startCpuMeter(server);
  const dispatching = await timed(async () => {
    await settings.set({ key: ['tasks', 'limit'], value: count });
    const deadline = performance.now() + PATIENCE_MS;
    for (let placed = 0; placed < count; await sleep(100)) {
      if (performance.now() > deadline) throw new Error(`Only ${placed} of ${count} tasks were placed.`);
      const all = Object.values(client.getSnapshot().state.tasks);
      const failed = all.find(({ error }) => error);
      if (failed) throw new Error(`${failed.error}`);
      placed = all.filter(({ waiting }) => waiting?.includes('starting on simulated')).length;
    }
  });
  const cpuMs = (cpuPercent() / 100) * dispatching;
  const grown = (pssBytes(server) - before) / 2 ** 20;
  const load = loadavg()[0] ?? 0;
  client.close();
  await scratch.run(paddock.cli, 'server', 'stop', '--yes');
  const { items }: V1PodList = await cluster.call('GET', `${NAMESPACE}/pods`);
  const left = items.filter(({ metadata }) => !metadata?.deletionTimestamp).length;
  if (left > 0) throw new Error(`Stopping the server left ${left} of ${count} pods.`);
  return { queueing, dispatching, cpuMs, grown, load };
}

const LINES = [
  ['queueing', 'queueing them', 'ms'],
  ['dispatching', 'until each shows the node that its first pod is starting on', 'ms'],
  ['cpuMs', "the server's CPU for that, with its gits", 'ms'],
  ['grown', "the server's growth", 'MiB'],
] as const;

export const cluster: Row = {
  name: 'cluster',
  onlyWhenNamed: true,

  async run({ paddock, quick }) {
    if (clusterNeeds.length > 0) throw new Error(`It needs ${clusterNeeds.join(', ')}.`);
    const counts = quick ? [10, 20] : [125, 250, 500];
    const cluster = await startCluster({ volumes: 0 });
    try {
      await simulateNodes(cluster, CPUS);
      await simulateStorage(cluster);
      const runs: ({ count: number } & Awaited<ReturnType<typeof measure>>)[] = [];
      for (const count of counts)
        runs.push({ count, ...(await withScratch((scratch) => measure(paddock, scratch, cluster, count))) });
      const [fewest] = runs;
      return LINES.flatMap(([key, what, unit]) =>
        runs.map((run) => {
          const work = `${run.count} tasks for Kubernetes (load ${run.load.toFixed(1)}): ${what}`;
          if (!fewest || run === fewest) return figure({ work, unit }, { paddock: [run[key]] });
          const linear = [(fewest[key] * run.count) / fewest.count];
          return figure({ work, unit, target: atMost(1.25, LINEAR) }, { paddock: [run[key]], [LINEAR]: linear });
        }),
      );
    } finally {
      await cluster.stop();
    }
  },
};
