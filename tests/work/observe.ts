// Where every marker is, read with plain git and from the disk, beside what Paddock reports.

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { MARKER, markersIn } from './edits.ts';

export const union = (...sets) => new Set(sets.flatMap((set) => [...set]));
export const without = (markers, ...others) => [...markers].filter((one) => !others.some((set) => set.has(one)));

function grepMarkers(world, cwd, where) {
  try {
    return markersIn(world.git(cwd, 'grep', '-hoE', '-e', MARKER.source, where));
  } catch (error) {
    if (error.status === 1) return new Set();
    throw error;
  }
}

const commits = new Map();

/** `tree` is the markers in a commit, and `history` those in it or in any of its `ancestors`, which include itself. */
export function readCommit(world, id, cwd = world.project) {
  if (!commits.has(id)) {
    const parentIds = world.git(cwd, 'rev-parse', `${id}^@`).split('\n').filter(Boolean);
    const parents = parentIds.map((parent) => readCommit(world, parent, cwd));
    const tree = grepMarkers(world, cwd, id);
    commits.set(id, {
      id,
      tree,
      history: union(tree, ...parents.map(({ history }) => history)),
      ancestors: union([id], ...parents.map(({ ancestors }) => ancestors)),
    });
  }
  return commits.get(id);
}

function readFiles(folder, prefix = '') {
  return readdirSync(join(folder, prefix), { withFileTypes: true }).flatMap((entry) => {
    const path = join(prefix, entry.name);
    if (entry.name === '.git') return [[path, 'a repository']];
    return entry.isDirectory() ? readFiles(folder, path) : [[path, readFileSync(join(folder, path), 'utf8')]];
  });
}

function readPlace(world, { path }) {
  const contents = Object.fromEntries(readFiles(path));
  return {
    contents,
    files: markersIn(Object.values(contents).join('\n')),
    index: grepMarkers(world, path, '--cached'),
    head: readCommit(world, world.git(path, 'rev-parse', 'HEAD'), path),
  };
}

function readBranches(world) {
  const lines = world.git(world.project, 'for-each-ref', '--format=%(refname:lstrip=2) %(objectname)', 'refs/heads');
  const pairs = lines.split('\n').map((line) => line.split(' '));
  return Object.fromEntries(pairs.map(([name, id]) => [name, readCommit(world, id)]));
}

/** A take-over whose pane has gone is being closed, as after a crash in the middle of that. */
const isAtWork = ({ status, takenOverIn, merging }, panes) =>
  merging ||
  status === 'queued' ||
  status === 'running' ||
  (takenOverIn && !panes.some(({ id }) => id === takenOverIn));

/** Gives the tasks, once none is at work. */
export async function waitForTasks({ api }) {
  let tasks = [];
  await expect
    .poll(async () => {
      // A crash ends the wait.
      const [listed, panes] = await Promise.all([api.tasks.list({}), api.panes.list({})]).catch(() => [[], []]);
      tasks = listed;
      return tasks.filter((task) => isAtWork(task, panes));
    })
    .toEqual([]);
  return tasks;
}

export async function observe(world) {
  const { api, project, env } = world;
  // Paddock is asked first, since its answers wait for it to recover from a crash.
  const tasks = await waitForTasks(world);
  const trash = await api.trash.list({});
  const { checkouts } = await api.checkouts.list({ checkout: project, env });

  const present = [...world.places.values()].filter(({ path }) => existsSync(path));
  const places = Object.fromEntries(present.map((place) => [place.name, readPlace(world, place)]));
  const branches = readBranches(world);
  return {
    places,
    branches,
    trash,
    checkouts,
    tasks: Object.fromEntries(tasks.filter(({ attended }) => !attended).map((task) => [task.branch, task])),
    attended: tasks.filter(({ attended }) => attended),
    // Paddock's own refs do not count: a user would not look there, and they may expire.
    inSight: union(
      ...Object.values(places).flatMap(({ files, index, head }) => [files, index, head.history]),
      ...Object.values(branches).map(({ history }) => history),
    ),
  };
}

/** A place as plain data, to compare. */
export const describePlace = ({ contents, index, head }) => ({ contents, index: [...index].sort(), head: head.id });

/** All that an operation could change, as plain data. A task's branch is left out: its commits may be saved at any time. */
export function describeState(world, { places, branches, trash, tasks }) {
  const tips = Object.entries(branches).filter(([name]) => world.places.get(name)?.kind !== 'task');
  return {
    places: Object.fromEntries(Object.entries(places).map(([name, place]) => [name, describePlace(place)])),
    branches: Object.fromEntries(tips.map(([name, { id }]) => [name, id])),
    trash: trash.map(({ id }) => id).sort(),
    held: Object.keys(tasks).filter((name) => tasks[name].status === 'held'),
  };
}
