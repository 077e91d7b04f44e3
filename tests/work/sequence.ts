// Plays steps against a Paddock, and checks the rules after each:
//
// 1. The only copy of something is never deleted.
// 2. What lands is the commit that was shown, on the branch that was named.
// 3. What is said to be merged is what git has on the base.
// 4. A task's commits change only what the task changed.
// 5. An operation happens wholly or not at all, through a crash too.
//
// An operation has `run`, and a `check` of all that it must have done. It may have `prepare`, whose result joins the
// context; `afterCrash`, for what the user would then do; and `mayRefuse`, without which a refusal is a fault.

import { isDeepStrictEqual } from 'node:util';
import { expect } from 'vitest';
import { hasCode } from '../../src/protocol/errors.ts';
import { Chooser } from './choose.ts';
import { describeState, observe } from './observe.ts';
import { commit, newCheckout, stage, write } from './operations/checkouts.ts';
import { merge, resetLastMerge, show, squashByHand } from './operations/merges.ts';
import { close, commitInBackground, newTask, reply, takeOver, typeInShell } from './operations/tasks.ts';
import { discardFiles, discardHunk, remove, restore } from './operations/trash.ts';
import { checkRules } from './rules.ts';
import { createWorld } from './world.ts';

const OPERATIONS = {
  newCheckout,
  write,
  stage,
  commit,
  newTask,
  reply,
  commitInBackground,
  takeOver,
  typeInShell,
  close,
  show,
  merge,
  squashByHand,
  resetLastMerge,
  discardFiles,
  discardHunk,
  remove,
  restore,
};

/** Gives the operation's `answer` or its `error`, and the point that the server `crashed` at. */
async function attempt(operation, context) {
  const { world, step } = context;
  const result = {};
  async function run() {
    try {
      result.answer = await operation.run(context);
    } catch (error) {
      result.error = error;
    }
  }
  if (step.crash) result.crashed = await world.crashDuring(step.crash, run);
  else await run();
  if (result.crashed) await operation.afterCrash?.(context);
  else if (result.error && !hasCode(result.error, 'refused', 'stale', 'invalid', 'not-found')) throw result.error;
  return result;
}

function describeResult({ answer, error, crashed }) {
  if (crashed) return `crashed at ${crashed}`;
  return error ? 'refused' : (answer?.outcome ?? 'done');
}

class Sequence {
  /** Each is `{ step, result }`. */
  played = [];

  constructor(world, state) {
    this.world = world;
    this.state = state;
  }

  async play(chosen) {
    const { world, state: before } = this;
    const step = { number: this.played.length + 1, ...chosen };
    const record = { step, result: 'unfinished' };
    this.played.push(record);

    const operation = OPERATIONS[step.do];
    const context = { world, step, before, place: world.places.get(step.at) };
    Object.assign(context, await operation.prepare?.(context));
    Object.assign(context, await attempt(operation, context));
    record.result = describeResult(context);
    const after = await observe(world);
    context.after = after;

    const { error, crashed } = context;
    const [old, now] = [describeState(world, before), describeState(world, after)];
    if (crashed && error) {
      // With no answer, it may also not have happened at all.
      if (!isDeepStrictEqual(old, now)) operation.check(context);
    } else if (error) {
      expect(operation.mayRefuse?.(context, error), `It was refused for no good cause: ${error.message}`).toBe(true);
      expect(now, 'Rule 5: a refusal changes nothing').toEqual(old);
    } else operation.check(context);
    await checkRules(world, before, after);
    for (const marker of after.inSight) world.owed.add(marker);
    this.state = after;
  }

  /** Each restore is checked like any other. Places go first, since a discard is undone in its checkout. */
  async restoreEverything() {
    const entries = this.state.trash.map(({ id }) => this.world.trashed.get(id));
    entries.sort((one, other) => Boolean(other.removed) - Boolean(one.removed) || other.madeBy - one.madeBy);
    for (const { at, madeBy } of entries) await this.play({ do: 'restore', at, entryOfStep: madeBy });
  }
}

/** `script` plays steps on the sequence that it is given. Gives what was played, and names it in any failure. */
export async function playSequence(title, settings, script) {
  const world = await createWorld(settings);
  const sequence = new Sequence(world, await observe(world));
  try {
    await script(sequence);
    // The second round is for what the first displaced.
    await sequence.restoreEverything();
    await sequence.restoreEverything();
  } catch (error) {
    const lines = sequence.played.map(({ step, result }) => `  ${JSON.stringify(step)}, // ${result}`);
    const heading = `${title}, with ${JSON.stringify(settings)}, failed at the last of these steps:`;
    throw new Error([heading, ...lines].join('\n'), { cause: error });
  }
  return sequence.played;
}

export function playRandomSequence(seed, length) {
  const chooser = new Chooser(seed);
  return playSequence(`Seed ${seed}`, { autocrlf: seed % 4 === 0 }, async (sequence) => {
    while (sequence.played.length < length)
      for (const step of chooser.next(sequence.world, sequence.state)) await sequence.play(step);
  });
}
