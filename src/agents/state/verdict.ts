import type { AgentState, StateReason } from '../../protocol/pane.ts';
import { type Phase, phaseOf } from './phase.ts';
import type { ReducerState } from './reducer-state.ts';
import { shownAsk } from './showing.ts';

/** A title says that a turn is over a moment before a hook or the log says how it ended. */
const ENDING_MS = 1500;

export interface Verdict {
  state: AgentState;
  reason: StateReason | null;
  message: string | null;
  because: string;
  /** When the verdict will change if no signal comes first. */
  until?: number;
}

const SOURCES = {
  'in-band': 'The agent reports',
  title: 'Its title says',
  silence: 'Its silence in a turn says',
  settings: 'Its settings, which record no choice about trusting this folder, say',
  hook: 'Its hooks or log say',
  proposal: 'Its log, which ends in a plan, says',
};

function judgeWork({ tools, progressAt }: ReducerState, says: string, now: number, stallMs: number): Verdict {
  const working = {
    state: 'working',
    reason: null,
    message: null,
    because: `${says} that a turn is running.`,
  } as const;
  if (tools?.length || stallMs === 0) return working;
  if (now < progressAt + stallMs) return { ...working, until: progressAt + stallMs };
  return {
    ...working,
    state: 'stalled',
    because: `${says} that a turn is running, but no tool is, and nothing has progressed.`,
  };
}

function judgeEnd({ ending, turn, seen }: ReducerState, phase: Phase, says: string, now: number): Verdict {
  const idle = (because: string, reason: StateReason | null = null): Verdict => ({
    state: 'idle',
    reason,
    message: null,
    because,
  });
  const inBand = phase.source === 'in-band';
  const outcome = ending?.outcome;
  const message = ending?.message ?? phase.message ?? null;
  const failed = outcome === 'error' || outcome === 'quota';

  if (phase.is === 'error' || (failed && !inBand)) {
    const reason = outcome === 'quota' ? 'quota' : 'error';
    return {
      state: 'failed',
      reason,
      message: failed ? message : (phase.message ?? null),
      because: `${says} that the turn failed.`,
    };
  }
  if (phase.is === 'done' || (outcome === 'done' && !inBand)) {
    if (seen) return idle('The turn finished, and you have seen that.');
    return {
      state: 'done',
      reason: null,
      message,
      because: `${says} that the turn finished, and you have not seen that.`,
    };
  }
  if (inBand ? turn.cutShort : outcome === 'interrupted')
    return idle(`${says} that the turn ended unfinished.`, 'interrupted');
  if (phase.source === 'title' && now < turn.endedAt + ENDING_MS) {
    return {
      ...idle('The turn is ending, and its outcome is awaited.'),
      state: 'working',
      until: turn.endedAt + ENDING_MS,
    };
  }
  return idle(`${says} that it is ready for a prompt.`);
}

/** The state that the signals give at a time. A `stallMs` of 0 never finds a stall. */
export function judge(tracked: ReducerState, now: number, stallMs: number): Verdict {
  const phase = phaseOf(tracked);
  if (phase.source === null) {
    return {
      state: 'unknown',
      reason: null,
      message: null,
      because: 'The agent runs, and has given no reliable signal.',
    };
  }
  const says = SOURCES[phase.source];
  if (phase.is === 'working') return judgeWork(tracked, says, now, stallMs);
  if (phase.is !== 'blocked') return judgeEnd(tracked, phase, says, now);
  const ask = shownAsk(tracked);
  const [reason, message] = [ask?.kind ?? phase.kind ?? null, ask?.text ?? phase.message ?? null];
  return { state: 'blocked', reason, message, because: `${says} that it is waiting for you.` };
}
