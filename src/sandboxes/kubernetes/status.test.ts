import { expect, test } from 'vitest';
import { stateOf } from './status.ts';

const pod = (status, state = undefined, metadata = {}) => ({
  metadata,
  spec: { nodeName: 'one', containers: [{ image: 'box:1' }] },
  status: { ...status, containerStatuses: state && [{ state }] },
});
const running = { running: {} };
const unschedulable = { type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message: 'No\x1b[2J room' };
const preempted = { type: 'DisruptionTarget', status: 'True', reason: 'PreemptionByScheduler' };

test.each([
  ['waiting', 'Its pod is pending. Unschedulable: No [2J room', pod({ conditions: [unschedulable] })],
  ['waiting', 'on one, which may have to pull box:1', pod({}, { waiting: { reason: 'ContainerCreating' } })],
  ['over', 'Image pull failed for box:1. ImagePullBackOff', pod({}, { waiting: { reason: 'ImagePullBackOff' } })],
  ['over', 'evicted. The node was low', pod({ phase: 'Failed', reason: 'Evicted', message: 'The node was low' })],
  ['over', 'evicted. PreemptionByScheduler', pod({ conditions: [preempted] }, running, { deletionTimestamp: 'now' })],
  ['over', 'ran out of memory', pod({ phase: 'Failed' }, { terminated: { reason: 'OOMKilled' } })],
  ['over', 'ended. OutOfcpu', pod({ phase: 'Failed', reason: 'OutOfcpu' })],
  ['over', 'was deleted', null],
])('a pod is %s: %s', (is, cause, given) => {
  expect(stateOf(given)).toMatchObject({ is, cause: expect.stringContaining(cause) });
});

test('a pod that is only marked for disruption runs on, and one that is being deleted has not yet stopped', () => {
  expect(stateOf(pod({ conditions: [preempted] }, running))).toEqual({ is: 'running' });
  expect(stateOf(pod({}, running, { deletionTimestamp: 'now' }))).toMatchObject({ is: 'over', stopped: false });
});
