// The pods and claims that Paddock makes.

import { relative } from 'node:path';
import type { V1PersistentVolumeClaim, V1Pod, V1VolumeMount } from '@kubernetes/client-node';
import { isWithin } from '../../platform/paths.ts';
import { IDLE, type Site } from '../remote/engine.ts';
import type { SandboxSpec } from '../sandbox.ts';

export const DEFAULTS = { cpu_request: 0.5, cpu_limit: 2, storage_gb: 10, user: 1000 };

/** What a pod reserves that only looks, or moves commits. It must fit on the node beside its task's agent. */
const LIGHT = { cpu: '10m', memoryMb: 32 };

/** The cluster ends a helper that Paddock has lost sight of. */
const HELPER_SECONDS = 1800;

/** The manifest's network policies select pods by this label. */
export type Network = 'closed' | 'open' | 'probe';

export function claimFor({ instance, workspace }: Site, { labels, settings }: SandboxSpec): V1PersistentVolumeClaim {
  const { storage_gb: size, storage_class: storageClassName } = { ...DEFAULTS, ...settings.kubernetes };
  return {
    metadata: {
      name: workspace?.name,
      labels: { 'paddock.instance': instance, 'paddock.task': `${labels['paddock.task']}` },
    },
    spec: { accessModes: ['ReadWriteOnce'], storageClassName, resources: { requests: { storage: `${size}Gi` } } },
  };
}

export function podFor({ name, workspace, helper }: Site, box: SandboxSpec, network: Network): V1Pod {
  const own = { ...DEFAULTS, ...box.settings.kubernetes };
  const { memoryMb } = box.limits;
  // The pod that makes a workspace decides where that is, so it asks for all that the agent will.
  const works = workspace?.use === 'create' || (!helper && workspace?.use !== 'read');
  const volumeMounts = box.mounts.map(({ path, at = path, writable }, index): V1VolumeMount => {
    if (!workspace || !isWithin(workspace.root, path)) return { name: `scratch-${index}`, mountPath: at };
    return { name: 'workspace', mountPath: at, subPath: relative(workspace.root, path), readOnly: !writable };
  });
  volumeMounts.push({ name: 'tmp', mountPath: '/tmp' });
  const neighbours = workspace && { 'paddock.workspace': workspace.name };
  return {
    metadata: { name, labels: { ...box.labels, ...neighbours, 'paddock.network': network } },
    spec: {
      restartPolicy: 'Never',
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      terminationGracePeriodSeconds: 2,
      activeDeadlineSeconds: helper ? HELPER_SECONDS : undefined,
      nodeSelector: own.node_selector,
      securityContext: {
        runAsNonRoot: true,
        runAsUser: own.user,
        runAsGroup: own.user,
        seccompProfile: { type: 'RuntimeDefault' },
        fsGroup: own.user,
        fsGroupChangePolicy: 'OnRootMismatch',
      },
      // A claim can be mounted on one node at a time.
      ...(neighbours && {
        affinity: {
          podAffinity: {
            requiredDuringSchedulingIgnoredDuringExecution: [
              { labelSelector: { matchLabels: neighbours }, topologyKey: 'kubernetes.io/hostname' },
            ],
          },
        },
      }),
      containers: [
        {
          name: 'sandbox',
          image: own.image ?? box.image,
          command: IDLE,
          volumeMounts,
          envFrom: own.secret && box.labels['paddock.role'] === 'agent' ? [{ secretRef: { name: own.secret } }] : [],
          resources: {
            requests: {
              cpu: works ? `${own.cpu_request}` : LIGHT.cpu,
              memory: `${works ? memoryMb : Math.min(memoryMb, LIGHT.memoryMb)}Mi`,
            },
            limits: { cpu: `${own.cpu_limit}`, memory: `${memoryMb}Mi` },
          },
          securityContext: {
            allowPrivilegeEscalation: false,
            readOnlyRootFilesystem: true,
            capabilities: { drop: ['ALL'] },
          },
        },
      ],
      volumes: [...new Set(volumeMounts.map((mount) => mount.name))].map((volume) =>
        workspace && volume === 'workspace'
          ? { name: volume, persistentVolumeClaim: { claimName: workspace.name } }
          : { name: volume, emptyDir: {} },
      ),
    },
  };
}
