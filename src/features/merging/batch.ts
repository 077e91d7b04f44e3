// Merges that are checked together. Each is worked out on top of the one before, so every commit of the chain is a result
// that could be given to the branch as it is. If the last fails its check, halving finds the first that does.

import type { Scratch } from './scratch.ts';

export interface Step {
  /** The id of its merge. */
  merge: string;
  commit: string;
  notice: string | null;
  isSandboxed: boolean;
}

export interface Failure {
  commit: string;
  pane: string;
  exitCode: number;
  output: string;
  inSandbox: boolean;
}

/** For `sh`: the check, and what sets a new checkout up for it. */
export interface Lines {
  line?: string | undefined;
  setup?: string | undefined;
}

/** It is stored at each change, so a later server goes on from there. */
export interface Batch extends Lines {
  common: string;
  project: string;
  into: string;
  /** The commit that `into` is at, and that the first step builds on. */
  target: string;
  steps: Step[];
  /** Whether `target` can be taken to pass the check. */
  trustsTarget: boolean;
  /** The earliest step that is known to fail. */
  failure: Failure | null;
  checking: { commit: string; scratch: Scratch } | null;
  /** A commit that has passed, until the branch has it. `isMoving` is set just before git is told to. */
  passed: { commit: string; isMoving: boolean } | null;
}

export type Move =
  | { type: 'check' | 'advance'; commit: string }
  /** The first step is the culprit, or the branch fails without any. */
  | { type: 'blame-step' | 'blame-target'; failure: Failure }
  | { type: 'end' };

export function nextMove({ steps, line, target, trustsTarget, failure, checking, passed }: Batch): Move {
  const last = steps.at(-1);
  if (!last) return { type: 'end' };
  if (passed || line === undefined) return { type: 'advance', commit: (passed ?? last).commit };
  if (checking || !failure) return { type: 'check', commit: (checking ?? last).commit };
  if (failure.commit === target) return { type: 'blame-target', failure };
  const suspects = steps.slice(
    0,
    steps.findIndex(({ commit }) => commit === failure.commit),
  );
  const middle = suspects[Math.floor(suspects.length / 2)];
  if (middle) return { type: 'check', commit: middle.commit };
  // Work from the host may need what a sandbox lacks.
  if (failure.inSandbox && !steps[0]?.isSandboxed) return { type: 'check', commit: failure.commit };
  // A branch that is broken itself would have every agent sent to mend it.
  return trustsTarget ? { type: 'blame-step', failure } : { type: 'check', commit: target };
}

/** `failure` is null if that commit has passed. */
export function afterCheck(batch: Batch, commit: string, failure: Failure | null): Batch {
  if (failure) return { ...batch, checking: null, failure };
  if (commit === batch.target) return { ...batch, checking: null, trustsTarget: true };
  const stillFails = batch.failure?.commit !== commit;
  return { ...batch, checking: null, failure: stillFails ? batch.failure : null, passed: { commit, isMoving: false } };
}

/** Those that a commit of the chain has in it. */
export const stepsUpTo = ({ steps }: Batch, commit: string): Step[] =>
  steps.slice(0, steps.findIndex((step) => step.commit === commit) + 1);

export function afterAdvance(batch: Batch, commit: string): Batch {
  const steps = batch.steps.slice(stepsUpTo(batch, commit).length);
  return { ...batch, steps, target: commit, trustsTarget: true, passed: null };
}
