// The rules by which a client asks for, holds and gives up control of one pane.

export interface ControlState {
  /** `waiting` is for a client that wants a pane which it cannot have now. `unknown` is for one that has no answer. */
  phase: 'observing' | 'requesting' | 'held' | 'waiting' | 'unknown';
  /** The number of the request whose answer counts. Those of earlier ones are ignored. */
  open: number | null;
  requests: number;
  /** Whether it has asked since the pane became free. A refusal must not lead straight to another request. */
  askedWhileFree: boolean;
}

export const OBSERVING: ControlState = { phase: 'observing', open: null, requests: 0, askedWhileFree: false };

/** The pane, as the client's mirror has it. */
export interface PaneAccess {
  online: boolean;
  exists: boolean;
  exited: boolean;
  holder: 'us' | 'another' | null;
}

export type ControlEvent =
  /** With `take`, even from a client that is using it. */
  | { type: 'want'; take: boolean }
  /** `adopt` is for control that the connection already holds. */
  | { type: 'adopt' | 'release' | 'mirror-changed' }
  | { type: 'granted' | 'refused' | 'disconnected' | 'overdue'; request: number };

export type ControlEffect =
  { type: 'ask'; request: number; take: boolean } | { type: 'give-up' | 'report-refusal' | 'report-taken' };

export interface ControlStep {
  state: ControlState;
  effects: ControlEffect[];
}

/** `waits` is for a client that goes on wanting a pane which another has, and asks again when that lets go. */
export interface ControlContext {
  pane: PaneAccess;
  waits: boolean;
}

const isFree = ({ online, holder, exited }: PaneAccess) => online && holder === null && !exited;

const become = (state: ControlState, phase: ControlState['phase'], ...effects: ControlEffect[]): ControlStep => ({
  state: { ...state, phase, open: null },
  effects,
});

function ask(state: ControlState, take: boolean, { pane, waits }: ControlContext): ControlStep {
  if (!pane.online) return become(state, 'unknown');
  if (waits && pane.exited) return become(state, 'waiting');
  const request = state.requests + 1;
  // Asking for what is held renews it, and input stays on meanwhile.
  const phase = state.phase === 'held' && pane.holder === 'us' ? 'held' : 'requesting';
  return {
    state: { phase, open: request, requests: request, askedWhileFree: isFree(pane) },
    effects: [{ type: 'ask', request, take }],
  };
}

/** Brings the state into line with the mirror. What this asks for is never taken by force. */
function follow(before: ControlState, context: ControlContext): ControlStep {
  const { pane, waits } = context;
  const state = isFree(pane) ? before : { ...before, askedWhileFree: false };
  const { phase, open } = state;
  if (phase === 'observing') return { state, effects: [] };
  if (!pane.online) return become(state, 'unknown');
  if (!pane.exists) return become(state, 'observing');
  if (phase === 'unknown' && open === null) return ask(state, false, context);
  if (phase === 'held' && pane.holder !== 'us')
    return waits ? follow(become(state, 'waiting').state, context) : become(state, 'observing', ...lose(state));
  if (phase === 'waiting' && pane.holder === 'us') return become(state, 'held');
  if (phase === 'waiting' && isFree(pane) && !state.askedWhileFree) return ask(state, false, context);
  return { state, effects: [] };
}

/** A renewal that is on its way may yet be granted, so it is withdrawn. */
const lose = ({ open }: ControlState): ControlEffect[] =>
  open === null ? [{ type: 'report-taken' }] : [{ type: 'give-up' }, { type: 'report-taken' }];

export function reduceControl(state: ControlState, event: ControlEvent, context: ControlContext): ControlStep {
  if ('request' in event && event.request !== state.open) return { state, effects: [] };
  switch (event.type) {
    case 'want':
      return ask(state, event.take, context);
    case 'release':
      // Also when it is not held yet: a request may be on its way.
      return state.phase === 'observing' ? { state, effects: [] } : become(state, 'observing', { type: 'give-up' });
    case 'adopt':
    case 'granted':
      return follow(become(state, 'held').state, context);
    case 'refused': {
      const next = follow(become(state, context.waits ? 'waiting' : 'observing').state, context);
      return { ...next, effects: [{ type: 'report-refusal' }, ...next.effects] };
    }
    case 'disconnected':
      return become(state, 'unknown');
    case 'overdue':
      return { state: { ...state, phase: 'unknown' }, effects: [] };
    case 'mirror-changed':
      return follow(state, context);
  }
}
