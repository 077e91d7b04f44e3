// What a pod's status means for its task.

import type { V1Pod } from '@kubernetes/client-node';
import { printable } from '../../protocol/text.ts';

export type PodState =
  | { is: 'running' }
  | { is: 'waiting'; cause: string }
  /** With `stopped`, none of its processes is left. */
  | { is: 'over'; cause: string; forMemory: boolean; stopped: boolean };

const IMAGE_FAULT = /^(ErrImage|ImagePullBackOff|InvalidImageName|ImageInspectError|RegistryUnavailable)/;
const CONTAINER_FAULT = /^(CreateContainer|RunContainer)/;

const detail = ({ reason, message }: { reason?: string; message?: string }) =>
  printable([reason, message].filter(Boolean).join(': ')).slice(0, 600);

export function stateOf(pod: V1Pod | null): PodState {
  if (!pod) return { is: 'over', cause: 'Its pod was deleted.', forMemory: false, stopped: true };
  const { metadata, spec, status = {} } = pod;
  const { running, waiting, terminated } = status.containerStatuses?.[0]?.state ?? {};
  const condition = (type: string) => status.conditions?.find((other) => other.type === type);
  const finished = status.phase === 'Failed' || status.phase === 'Succeeded';
  const over = (cause: string, forMemory = false): PodState => ({
    is: 'over',
    cause,
    forMemory,
    stopped: finished || !!terminated,
  });

  const disruption = condition('DisruptionTarget');
  if (status.reason === 'Evicted') return over(`Its pod was evicted. ${detail({ message: status.message })}`);
  if (disruption?.status === 'True' && (metadata?.deletionTimestamp || finished))
    return over(`Its pod was evicted. ${detail(disruption)}`);
  if (terminated?.reason === 'OOMKilled') return over('Its pod ran out of memory.', true);
  if (metadata?.deletionTimestamp) return over('Its pod was deleted.');
  if (terminated || finished) return over(`Its pod ended. ${detail(terminated ?? status)}`);
  if (running) return { is: 'running' };

  const image = spec?.containers[0]?.image;
  if (waiting?.reason && IMAGE_FAULT.test(waiting.reason))
    return over(
      `Image pull failed for ${image}. ${detail(waiting)}\nName one that the cluster can pull as tasks.kubernetes.image in config.toml.`,
    );
  if (waiting?.reason && CONTAINER_FAULT.test(waiting.reason)) return over(`Its pod cannot start. ${detail(waiting)}`);
  const scheduled = condition('PodScheduled');
  if (scheduled?.status === 'False') return { is: 'waiting', cause: `Its pod is pending. ${detail(scheduled)}` };
  if (!waiting) return { is: 'waiting', cause: 'Its pod is pending.' };
  return { is: 'waiting', cause: `Its pod is starting on ${spec?.nodeName}, which may have to pull ${image}.` };
}
