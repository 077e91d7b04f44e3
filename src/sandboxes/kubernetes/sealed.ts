// A cluster accepts a network policy whether or not anything enforces it, so Paddock tries to get out.

import { setTimeout as sleep } from 'node:timers/promises';
import type { V1Pod } from '@kubernetes/client-node';
import type { Site } from '../remote/engine.ts';
import { printedOn } from '../remote/socket.ts';
import type { SandboxSpec } from '../sandbox.ts';
import type { Pods } from './pods.ts';

const PORT = 8080;

/** A policy may reach a new pod a moment after it has started. */
const TRIES = { count: 3, pauseMs: 1000 };

const LISTEN = `require('net').createServer((client) => client.destroy()).listen(${PORT}, () => console.log('listening'))`;
const CONNECT = `const say = (word) => { console.log(word); process.exit(); };
require('net').connect(${PORT}, process.argv[1], () => say('reached')).on('error', () => say('blocked'));
setTimeout(say, 3000, 'blocked');`;

/** True only if the closed pod cannot reach a listener that a pod which is not closed can. */
export async function isSealed(pods: Pods, closed: Site, box: SandboxSpec): Promise<boolean> {
  const { api } = pods;
  const [target, control] = [`${closed.name}-target`, `${closed.name}-control`];
  try {
    await pods.start({ ...closed, name: target }, box, 'probe');
    const address = (await api.call<V1Pod>('GET', `pods/${target}`)).status?.podIP;
    if (!address) throw new Error(`The pod ${target} has no address, so the network cannot be tested.`);
    const listener = await api.exec(target, ['node', '-e', LISTEN]);
    try {
      await new Promise((resolve, reject) => listener.once('data', resolve).once('error', reject));
      const reaches = async (pod: string) =>
        (await printedOn(await api.exec(pod, ['node', '-e', CONNECT, address]))).includes('reached');
      for (let tries = 1; await reaches(closed.name); tries++) {
        if (tries === TRIES.count) return false;
        await sleep(TRIES.pauseMs);
      }
      await pods.start({ ...closed, name: control }, box, 'probe');
      return await reaches(control);
    } finally {
      listener.destroy();
    }
  } finally {
    await Promise.allSettled([target, control].map((name) => pods.remove({ name, helper: true })));
  }
}
