// Nodes that take a pod and report it as starting, and run nothing, and storage that has a volume for every claim.

import { createInterface } from 'node:readline';
import type { V1PersistentVolumeClaim, V1Pod } from '@kubernetes/client-node';
import { IMAGE, NAMESPACE, type startCluster } from '../../tests/clusters/cluster.ts';

export type Cluster = Awaited<ReturnType<typeof startCluster>>;

const NODES = 10;
const PODS_EACH = 110;

async function follow<T>(cluster: Cluster, kind: string, changed: (object: T) => Promise<unknown> | undefined) {
  const events = await cluster.open('GET', `${NAMESPACE}/${kind}?watch=1&resourceVersion=0`);
  // The API server ends a watch that falls behind. A new one starts with every object as it is.
  events.on('end', () => follow(cluster, kind, changed).catch(() => {}));
  createInterface({ input: events })
    .on('error', () => {})
    .on('line', (line) => {
      const { type, object } = JSON.parse(line);
      // An object may be told of twice, or have gone by now.
      if (type === 'ADDED' || type === 'MODIFIED') changed(object)?.catch(() => {});
    });
}

/** A pod that also fits the real node goes there. */
export async function simulateNodes(cluster: Cluster, cpusPerPod: number): Promise<void> {
  const { call } = cluster;
  for (let number = 0; number < NODES; number++) {
    const name = `simulated-${number}`;
    const allocatable = { cpu: `${PODS_EACH * cpusPerPod}`, memory: '1Ti', pods: `${PODS_EACH}` };
    await call('POST', '/api/v1/nodes', {
      metadata: { name, labels: { 'kubernetes.io/hostname': name } },
      status: { allocatable, capacity: allocatable, conditions: [{ type: 'Ready', status: 'True' }] },
    });
    await call('PATCH', `/api/v1/nodes/${name}`, {
      spec: { taints: [{ key: 'simulated', effect: 'PreferNoSchedule' }] },
    });
  }
  const containerStatuses = [{ name: 'sandbox', image: IMAGE, state: { waiting: { reason: 'ContainerCreating' } } }];
  await follow<V1Pod>(cluster, 'pods', ({ metadata, spec, status }) => {
    const path = `${NAMESPACE}/pods/${metadata?.name}`;
    if (!spec?.nodeName?.startsWith('simulated')) return;
    if (metadata?.deletionTimestamp) return call('DELETE', `${path}?gracePeriodSeconds=0`);
    if (!status?.containerStatuses) return call('PATCH', `${path}/status`, { status: { containerStatuses } });
  });
}

/** As a cloud's does, it makes a volume once the scheduler has chosen a node. */
export async function simulateStorage(cluster: Cluster): Promise<void> {
  const storageClassName = 'simulated';
  await cluster.call('POST', '/apis/storage.k8s.io/v1/storageclasses', {
    metadata: { name: storageClassName },
    provisioner: 'paddock.test/simulated',
    volumeBindingMode: 'WaitForFirstConsumer',
  });
  const served = new Set<string>();
  await follow<V1PersistentVolumeClaim>(cluster, 'persistentvolumeclaims', ({ metadata = {}, spec = {} }) => {
    const { name = '', namespace, uid, annotations } = metadata;
    if (!annotations?.['volume.kubernetes.io/selected-node'] || served.has(name)) return;
    served.add(name);
    return cluster.call('POST', '/api/v1/persistentvolumes', {
      metadata: { name },
      spec: {
        storageClassName,
        capacity: spec.resources?.requests,
        accessModes: spec.accessModes,
        claimRef: { name, namespace, uid },
        hostPath: { path: '/nowhere' },
      },
    });
  });
}
