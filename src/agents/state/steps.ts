import type { Signal } from '../signals/signal.ts';
import type { ReducerState } from './reducer-state.ts';

/** A program that reports without end cannot make the server grow. */
const MOST_STEPS = 500;

type Step = Extract<Signal, { type: 'step' }>;
type Steps = NonNullable<ReducerState['steps']>;

function changed(steps: Steps, { id, status }: Step): Steps {
  const others = steps.filter((step) => step.id !== id);
  if (status === 'removed') return others;
  // The agent puts a finished list away, so a step that is added then begins the next one.
  const kept = status === 'added' && steps.every(({ done }) => done) ? [] : others;
  return [...kept, { id, done: status === 'done' }].slice(-MOST_STEPS);
}

export function withStep(tracked: ReducerState, step: Step): ReducerState {
  const steps = changed(tracked.steps ?? [], step);
  const plan = steps.length > 0 ? { done: steps.filter(({ done }) => done).length, total: steps.length } : null;
  return { ...tracked, steps, facts: { ...tracked.facts, plan } };
}
