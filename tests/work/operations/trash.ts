// Discarding, removing and restoring. The trash is never opened: an entry is credited with what went when it came, and
// must bring that back.

import { expect } from 'vitest';
import { markersIn, onSameLine } from '../edits.ts';
import { describePlace, describeState, union, without } from '../observe.ts';
import { committable, hasNestedRepository } from './checkouts.ts';

const newEntries = ({ before, after }) => after.trash.filter(({ id }) => !before.trash.some((old) => old.id === id));

function recordEntry(context, details) {
  const { world, step } = context;
  const entries = newEntries(context);
  expect(entries, 'Rule 1: new trash entries').toHaveLength(1);
  world.trashed.set(entries[0].id, { madeBy: step.number, at: step.at, ...details });
}

/** The markers that a checkout no longer has in its files, its index or its commits. */
function displaced({ step, before, after }) {
  const [old, now] = [before.places[step.at], after.places[step.at]];
  return without(union(old.files, old.index), now.files, now.index, now.head.history);
}

function expectOthersUnchanged({ world, step, before, after }) {
  const others = (state) => {
    const { places, branches } = describeState(world, state);
    return { places: { ...places, [step.at]: null }, branches: { ...branches, [step.at]: null } };
  };
  expect(others(after), `Rule 5: all but ${step.at}`).toEqual(others(before));
}

/** No `paths` means everything. */
export const discardFiles = {
  run: ({ world, step: { paths, scope }, place }) =>
    world.api.review.discard({ checkout: place.path, env: world.env, paths, scope }),
  mayRefuse: ({ step, before }) => step.paths.length === 0 && hasNestedRepository(before.places[step.at]),
  check(context) {
    const { world, step, before, after } = context;
    const old = before.places[step.at];
    const source = step.scope === 'unstaged' ? old.index : old.head.tree;
    const chosen = (markers) =>
      committable(world, markers).filter(
        (marker) => step.paths.length === 0 || step.paths.includes(world.edits.get(marker).path),
      );
    const reverted = (markers) => union(without(markers, new Set(chosen(markers))), chosen(source));
    const { files, index } = after.places[step.at];
    expect({ files, index }, 'Rule 5: what a discard leaves').toEqual({
      files: reverted(old.files),
      index: reverted(old.index),
    });
    expectOthersUnchanged(context);
    recordEntry(context, { markers: displaced(context) });
  },
};

/** Discards the hunk that adds `marker`. */
export const discardHunk = {
  async run({ world, step, place }) {
    const paths = [world.edits.get(step.marker).path];
    const subject = { checkout: place.path, env: world.env, scope: 'unstaged', paths };
    const { bytes, version } = await world.api.review.diff(subject);
    const hunks = new TextDecoder().decode(bytes).split(/^@@ /m).slice(1);
    const index = hunks.findIndex((hunk) => markersIn(hunk).has(step.marker));
    await world.api.review.discard({ ...subject, hunks: { version, indexes: [index] } });
  },
  check(context) {
    const { world, step, before, after } = context;
    const hunk = world.edits.get(step.marker);
    const old = before.places[step.at];
    const underneath = [...old.index].filter((marker) => onSameLine(hunk, world.edits.get(marker)));
    const { files, index } = after.places[step.at];
    expect({ files, index }, 'Rule 5: what the discard of a hunk leaves').toEqual({
      files: union(without(old.files, new Set([step.marker])), underneath),
      index: old.index,
    });
    expectOthersUnchanged(context);
    recordEntry(context, { markers: [step.marker], hunk, underneath });
  },
};

export const remove = {
  run({ world: { api, project, env }, step, place }) {
    if (place.kind === 'task') return api.tasks.remove({ task: place.id });
    return api.checkouts.remove({ checkout: project, env, path: place.path, deleteBranch: step.deleteBranch });
  },
  mayRefuse: ({ step, before }) => before.tasks[step.at]?.status === 'held',
  check(context) {
    const { step, place, before, after } = context;
    const removed = before.places[step.at];
    expect(after.places[step.at], `Rule 5: the folder of ${step.at}`).toBeUndefined();
    if (place.kind === 'checkout')
      expect(after.branches[step.at]?.id, 'Rule 5: its branch').toBe(step.deleteBranch ? undefined : removed.head.id);
    expectOthersUnchanged(context);
    recordEntry(context, { markers: union(removed.files, removed.index, removed.head.history), removed });
  },
};

/** A step names an entry by the step that made it, since ids differ from run to run. */
const entryOf = ({ world, step }) => [...world.trashed].find(([, { madeBy }]) => madeBy === step.entryOfStep);

function checkUndo(context, { markers, hunk, underneath }) {
  const { world, step, before, after } = context;
  const [old, now] = [before.places[step.at], after.places[step.at]];
  expect(without(markers, now.files, now.index), 'Rule 1: markers that did not come back').toEqual([]);
  expect(now.head.id, 'Rule 5: the head').toBe(old.head.id);
  if (hunk) {
    const onItsLine = [...old.files].filter((marker) => onSameLine(hunk, world.edits.get(marker)));
    if (`${onItsLine}` === `${underneath}`)
      expect(without(old.files, now.files), 'Rule 1: what the undo of a hunk took away').toEqual(underneath);
  }
  if (newEntries(context).length > 0) recordEntry(context, { markers: displaced(context) });
}

export const restore = {
  run: (context) => context.world.api.trash.restore({ id: entryOf(context)[0], env: context.world.env }),
  // A discard cannot be undone while its checkout is in the trash.
  mayRefuse: (context) => !entryOf(context)[1].removed && !context.before.places[context.step.at],
  check(context) {
    const { step, place, after } = context;
    const [id, entry] = entryOf(context);
    expect(
      after.trash.filter((listed) => listed.id === id),
      'Rule 5: the restored entry is still listed',
    ).toEqual([]);
    expect(after.places[step.at], `Rule 1: the folder of ${step.at}`).toBeDefined();
    expectOthersUnchanged(context);
    if (!entry.removed) return checkUndo(context, entry);
    expect(describePlace(after.places[step.at]), 'Rule 1: what came back').toEqual(describePlace(entry.removed));
    if (place.kind === 'task') expect(after.tasks[step.at]?.id, 'The id of the task').toBe(place.id);
  },
};
