// Which request is on the agent's screen. A wrong guess here is a wrong approval, so doubt leaves it unidentified.

import type { Phase } from './phase.ts';
import { isProposal, type OpenAsk, type ReducerState, type ShownRequest, subagentRuns } from './reducer-state.ts';

const squeezed = (text: string) => text.replace(/[\s\p{Cc}]+/gu, '');

/** An in-band message may be cut short, with an ellipsis. */
function agrees(ask: OpenAsk, phase: Phase): boolean {
  const { cue, kind } = ask;
  if (phase.source === 'settings' || isProposal(ask) !== (phase.source === 'proposal')) return false;
  if (phase.kind && phase.kind !== kind) return false;
  if (!cue || !phase.message) return true;
  const [said, expected] = [squeezed(phase.message), squeezed(cue)];
  return said.includes(expected) || (/(…|\.\.\.)$/.test(said) && expected.startsWith(said.replace(/(…|\.\.\.)$/, '')));
}

function identify(asks: OpenAsk[], phase: Phase, delegating: boolean): OpenAsk | undefined {
  // The request could be a subagent's, whose tool calls are not told of.
  const tentativeCounts = phase.source === 'title' && !delegating;
  const candidates = asks.filter((ask) => agrees(ask, phase) && (!ask.tentative || tentativeCounts));
  // A reply goes to its own hook, so it cannot land on another request whichever of them is showing.
  return candidates.length === 1 || candidates.every((ask) => ask.awaitsReply) ? candidates[0] : undefined;
}

/** Brings `showing` into line with the phase. A request that leaves the screen takes its ask with it. */
export function followRequests(tracked: ReducerState, phase: Phase, at: number): ReducerState {
  const sign = phase.is === 'blocked' ? `${phase.source} ${phase.kind} ${phase.message}` : null;
  let { asks, showing } = tracked;
  if (showing && (showing.sign !== sign || (showing.ask && !asks.some(({ report }) => report === showing?.ask)))) {
    const { ask: gone, sign: was } = showing;
    asks = asks.filter(({ report }) => report !== gone);
    // Its hook has said that it is over, and the screen is about to. Until then nothing new is showing.
    if (was === sign && phase.source !== 'hook' && asks.length === 0) {
      return { ...tracked, asks, showing: { ...showing, attempted: true } };
    }
    showing = null;
  }
  if (sign === null) return { ...tracked, asks, showing };
  const serial = showing ? tracked.serial : tracked.serial + 1;
  const current: ShownRequest = showing ?? { serial, since: at, sign, ask: null, touched: false, attempted: false };
  return {
    ...tracked,
    asks,
    serial,
    showing: { ...current, ask: current.ask ?? identify(asks, phase, subagentRuns(tracked))?.report ?? null },
  };
}

export const shownAsk = ({ asks, showing }: ReducerState): OpenAsk | null =>
  asks.find(({ report }) => report === showing?.ask) ?? null;
