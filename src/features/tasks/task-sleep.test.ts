import { expect, test } from 'vitest';
import { turnNumbered } from '../../agents/state/reducer-state.ts';
import { TaskSleep } from './task-sleep.ts';

const NOW = 1e12;
const FINISHED = { ...turnNumbered(1), acted: true, endedAt: NOW - 1000 };

/** In seconds from now. */
function bedtime({ task = {}, own = {}, holder = null, turn = FINISHED, state = 'done', typedAt = 0 }) {
  const record = { pane: 'p', status: 'review', attended: false, ...task, own: { turn: 1, step: null, ...own } };
  const pane = { id: 'p', marks: { task: { id: 't' } }, control: { holder } };
  const tracked = { turn, since: NOW - 5000 };
  const tracker = { tracked, followed: { state: { since: NOW - 1000 } }, verdict: { state }, typedAt };
  const at = new TaskSleep({ get: () => record }, null, null).bedtime({ pane, tracker });
  return Math.max(0, at - NOW) / 1000;
}

test.for([
  ['in review', {}, 0],
  ['that has given up', { task: { status: 'failed' }, own: { gaveUp: true } }, 0],
  ['whose last turn was typed', { typedAt: NOW - 2000 }, 0],
  ['that was only just woken', { turn: turnNumbered(1), state: 'idle' }, 115],
  ['that was typed to since its turn', { typedAt: NOW }, 120],
  ['that someone holds', { holder: {} }, Infinity],
  ['with a turn that its task has yet to note', { own: { turn: 0 } }, Infinity],
  ['that is being checked', { task: { status: 'running' } }, Infinity],
  ['that is attended', { task: { attended: true } }, Infinity],
  ['in a group', { own: { inGroup: true } }, Infinity],
])('the bedtime of a task %s', ([, given, seconds]) => expect(bedtime(given)).toBe(seconds));
