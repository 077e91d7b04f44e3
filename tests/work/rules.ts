// What must hold after every step. What must hold of one operation is beside that operation.

import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';
import { isIgnored } from './edits.ts';
import { union, without } from './observe.ts';
import { BASE } from './world.ts';

const placesOf = (world, state, kind) =>
  [...world.places.values()].filter((place) => place.kind === kind && state.places[place.name]);

/** Those of a place's merges that the branch still has. */
export const mergesOn = (place, into, state) =>
  place.merges.filter((merge) => merge.into === into && state.branches[into].ancestors.has(merge.result));

function nothingIsLost(world, state) {
  const inTrash = union(...state.trash.map(({ id }) => world.trashed.get(id).markers));
  expect(without(world.owed, state.inSight, inTrash), 'Rule 1: markers that are nowhere').toEqual([]);
}

async function checkoutsSayWhatIsMerged(world, state) {
  const base = state.branches[BASE];
  for (const place of placesOf(world, state, 'checkout').filter(({ name }) => name !== BASE)) {
    const { name, path } = place;
    const { head } = state.places[name];
    const { ahead } = state.checkouts.find((checkout) => checkout.path === path);
    const { unmerged } = await world.api.checkouts.removal({ checkout: world.project, path, env: world.env });
    expect(unmerged.length, `Rule 3: the unmerged commits of ${name}, against how far it is ahead`).toBe(ahead);

    const missing = without(head.tree, base.history);
    if (missing.length > 0) expect(ahead, `Rule 3: ${BASE} lacks ${missing} of ${name}`).toBeGreaterThan(0);
    const merged = union(base.ancestors, ...mergesOn(place, BASE, state).map((merge) => merge.head.ancestors));
    const wronglyListed = unmerged.filter(({ id }) => [...merged].some((commit) => commit.startsWith(id)));
    expect(wronglyListed, `Rule 3: merged commits of ${name} that are listed as unmerged`).toEqual([]);
  }
}

function tasksSayWhatIsMerged(world, state) {
  for (const place of placesOf(world, state, 'task')) {
    const { name } = place;
    const { status, merged } = state.tasks[name];
    const { head, files } = state.places[name];
    if (status === 'done' || merged) {
      const into = merged?.into ?? BASE;
      const missing = without(state.branches[name]?.tree ?? [], place.start.history, state.branches[into].history);
      expect(missing, `Rule 3: ${name} is said to be merged, with markers that ${into} lacks`).toEqual([]);
    }
    if (status === 'held' || !mergesOn(place, BASE, state).some((merge) => merge.head === head)) continue;
    expect(merged, `Rule 3: ${name} is on ${BASE}`).toBeTruthy();
    // After a merge made elsewhere, a task with uncommitted work stays in review.
    const uncommitted = without(files, head.tree).filter((marker) => !isIgnored(world.edits.get(marker).path));
    if (uncommitted.length === 0) expect(status, `Rule 3: ${name} is on ${BASE}`).toBe('done');
  }
}

/** Checks that two commits differ only in files that the task changed. */
export function expectOnlyChangesOf(world, task, from, to) {
  const paths = world.git(world.project, 'diff', '--name-only', from.id, to.id).split('\n').filter(Boolean);
  const isOwn = (path) => [...task.changed].some((changed) => changed === path || changed.startsWith(`${path}/`));
  expect(
    paths.filter((path) => !isOwn(path)),
    `Rule 4: files that ${task.name} did not change`,
  ).toEqual([]);
}

function taskBranchesHaveOnlyTheirWork(world, before, after) {
  for (const task of placesOf(world, after, 'task')) {
    const tip = after.branches[task.name];
    if (!tip || tip === before.branches[task.name]) continue;
    expect(after.places[task.name].head.ancestors, `Rule 4: the branch of ${task.name}`).toContain(tip.id);
    expectOnlyChangesOf(world, task, task.start, tip);
  }
}

function reportsMatchTheDisk(world, state) {
  const names = (kind) => placesOf(world, state, kind).map(({ name }) => name);
  const checkouts = state.checkouts.map(({ branch, error, operation }) => error ?? operation ?? branch);
  expect(checkouts.sort(), 'Rule 5: the checkouts that are listed').toEqual(names('checkout').sort());
  const tasks = [...Object.values(state.tasks), ...state.attended];
  const expected = [...names('task'), ...names('checkout').filter((name) => name !== BASE)];
  expect(tasks.map(({ branch }) => branch).sort(), 'Rule 5: the tasks that are listed').toEqual(expected.sort());
  for (const { branch, status, error } of tasks)
    expect({ failed: status === 'failed', error }, `Rule 5: ${branch}`).toEqual({ failed: false, error: null });
}

/** Tidying may go on after a call has been answered, so this waits for it. */
async function nothingIsLeftOver(world, state) {
  const pattern = ['-name', '.paddock-*', '-o', '-path', '*/.git/*.lock'];
  const paths = placesOf(world, state, 'checkout').map(({ path }) => `worktree ${path}`);
  const leftovers = () => {
    const files = spawnSync('find', [world.root, ...pattern], { encoding: 'utf8' }).stdout.split('\n');
    const worktrees = world.git(world.project, 'worktree', 'list', '--porcelain').match(/^worktree .*/gm);
    return [...files.filter(Boolean), ...without(worktrees, new Set(paths))];
  };
  await expect.poll(leftovers, { message: 'Rule 5: leftovers' }).toEqual([]);
}

export async function checkRules(world, before, after) {
  nothingIsLost(world, after);
  reportsMatchTheDisk(world, after);
  await nothingIsLeftOver(world, after);
  await checkoutsSayWhatIsMerged(world, after);
  tasksSayWhatIsMerged(world, after);
  taskBranchesHaveOnlyTheirWork(world, before, after);
}
