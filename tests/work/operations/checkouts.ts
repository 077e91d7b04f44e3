// Making a checkout, and working in it.

import { expect } from 'vitest';
import { isIgnored, isNested, onSameLine, shellFor } from '../edits.ts';
import { without } from '../observe.ts';

/** Checks that the edits were made, and notes what they overwrote. */
export function checkEdits({ world, step, place, before, after }) {
  const markers = step.edits.map(({ marker }) => marker);
  expect(without(markers, after.places[step.at].files), 'Edits that were not made').toEqual([]);
  for (const edit of step.edits) {
    world.edits.set(edit.marker, edit);
    world.places.get(step.at).changed.add(edit.path);
  }
  if (!place) return;
  const overwritten = [...before.places[step.at].files].filter((marker) =>
    step.edits.some((edit) => onSameLine(edit, world.edits.get(marker))),
  );
  forget(world, overwritten, after);
  if (step.commit) forgetReplacedIndex({ world, step, before, after });
}

/** The user overwrote these, so Paddock owes them only if there is another copy. */
export function forget(world, markers, after) {
  for (const marker of without(markers, after.inSight)) world.owed.delete(marker);
}

function forgetReplacedIndex({ world, step, before, after }) {
  const { index, files } = before.places[step.at];
  forget(world, without(index, files), after);
}

export const hasNestedRepository = ({ contents }) => Object.keys(contents).some(isNested);

async function makeCheckout({ world, step }) {
  const { api, project, env } = world;
  const { cwd } = await api.panes.create({ cwd: project, env, args: ['true'], worktree: { branch: step.at } });
  world.addPlace(step.at, { kind: 'checkout', path: cwd });
}

export const newCheckout = {
  run: makeCheckout,
  afterCrash: makeCheckout,
  check({ step, before, after }) {
    const { head, files } = after.places[step.at];
    expect([head.id, files], 'A new checkout').toEqual([before.places.main.head.id, before.places.main.head.tree]);
  },
};

export const write = {
  run: ({ world, step, place }) => world.shell(place.path, shellFor(step)),
  check: checkEdits,
};

export const stage = {
  run: ({ world, step, place }) => world.api.review.stage({ checkout: place.path, env: world.env, paths: step.paths }),
  check(context) {
    const { world, step, before, after } = context;
    const { files, index } = before.places[step.at];
    const isChosen = (marker) => step.paths.includes(world.edits.get(marker).path);
    const expected = [...[...files].filter(isChosen), ...[...index].filter((marker) => !isChosen(marker))];
    expect(after.places[step.at].index, 'The index').toEqual(new Set(expected));
    forgetReplacedIndex(context);
  },
};

export const commit = {
  run: ({ world, step, place }) =>
    world.api.review.commit({ checkout: place.path, env: world.env, message: 'Work', all: step.all }),
  mayRefuse: ({ step, before }) => step.all && hasNestedRepository(before.places[step.at]),
  check(context) {
    const { world, step, before, after } = context;
    const { files, index } = before.places[step.at];
    const expected = step.all ? committable(world, files) : index;
    expect(after.places[step.at].head.tree, 'The commit').toEqual(new Set(expected));
    forgetReplacedIndex(context);
  },
};

export function committable(world, markers) {
  return [...markers].filter((marker) => {
    const { path } = world.edits.get(marker);
    return !isIgnored(path) && !isNested(path);
  });
}
