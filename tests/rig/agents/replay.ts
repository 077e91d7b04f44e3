import { reduce } from '../../../src/agents/state/reducer.ts';
import { untracked } from '../../../src/agents/state/reducer-state.ts';
import { judge } from '../../../src/agents/state/verdict.ts';

const STALL_MS = 300_000;

/** Long enough after the last step for a title's ending to have been awaited. */
const SETTLED_MS = 10_000;

function signalsOf(adapter, { hook, payload, title, log }) {
  if (hook) return ['hook', adapter.fromHook(hook, payload)];
  return title ? ['title', adapter.fromTitle(title)] : ['log', adapter.fromLog(log)];
}

/** Feeds steps, each `{ hook, payload }`, `{ title }` or `{ log }`, through an adapter and the reducer. */
export function replay(adapter, steps) {
  let tracked = reduce(untracked(), { type: 'started', agent: adapter.id, anchored: true, source: 'process', at: 0 });
  for (const [index, step] of steps.entries()) {
    const [source, signals] = signalsOf(adapter, step);
    const origin = { source, at: index + 1, ...(step.hook && { from: `${index}` }) };
    for (const signal of signals) tracked = reduce(tracked, { ...signal, ...origin });
  }
  const { state, reason, message } = judge(tracked, SETTLED_MS, STALL_MS);
  return { ...tracked, label: reason ? `${state} (${reason})` : state, message };
}
