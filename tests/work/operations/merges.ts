// Merging, through Paddock and by hand.

import { expect } from 'vitest';
import { describeState, readCommit, without } from '../observe.ts';
import { expectOnlyChangesOf, mergesOn } from '../rules.ts';
import { BASE } from '../world.ts';
import { forget } from './checkouts.ts';

const CHECKS = { passes: 'git log -1', fails: 'false' };

function plan({ api, env }, place, into) {
  if (place.kind === 'task') return api.tasks.plan({ task: place.id, into });
  return api.checkouts.plan({ checkout: place.path, into, env });
}

/** Whether the main checkout has work of its own, which a merge must not touch. */
export const hasLooseWork = (world) => world.git(world.project, '--no-optional-locks', 'status', '--porcelain') !== '';

function recordMerge({ world, place, before, after }, head, into) {
  place.merges.push({ head, into, result: after.branches[into].id });
  if (into === BASE) world.lastMerge = { from: before.branches[BASE], to: after.branches[BASE] };
}

/** The user looks, and merges at some later step. After a diff, that merge names no commit. */
export const show = {
  async run({ world, step, place, before }) {
    if (step.by === 'plan') {
      const { head } = await plan(world, place);
      place.shown = { head, commit: head };
      return;
    }
    const subject = place.kind === 'task' ? { checkout: world.project, task: place.id } : { checkout: place.path };
    await world.api.review.diff({ ...subject, env: world.env, scope: 'base', paths: [] });
    place.shown = { head: (before.branches[step.at] ?? place.start).id };
  },
  check: ({ world, before, after }) =>
    expect(describeState(world, after), 'Looking changes nothing').toEqual(describeState(world, before)),
};

const isStale = ({ step, before, shown }) => shown.head !== before.places[step.at].head.id;

function checkLanded(context) {
  const { world, step, place, before, after, shown } = context;
  const head = readCommit(world, shown.head, place.path);
  const [old, now] = [before.branches[step.into], after.branches[step.into]];
  expect(isStale(context), 'Rule 2: it landed, although the head is not the one that was shown').toBe(false);
  expect(step.check, 'Rule 2: it landed, and its check').not.toBe('fails');
  expect(now.ancestors, `Rule 2: ${step.into} keeps its commits`).toContain(old.id);
  expect(
    {
      notLanded: without(head.tree, old.history, now.tree),
      notShown: [...without(now.tree, old.tree, head.tree), ...without(now.history, old.history, head.history)],
      dropped: without(old.tree, now.tree, new Set(without(head.history, head.tree))),
    },
    `Rule 2: the markers on ${step.into}`,
  ).toEqual({ notLanded: [], notShown: [], dropped: [] });

  const [expected, actual] = [describeState(world, before), describeState(world, after)];
  expected.branches[step.into] = now.id;
  if (step.into === BASE) {
    expected.places[BASE] = actual.places[BASE];
    const looseWork = ({ files, index, head: { tree } }) =>
      [files, index].flatMap((markers) => [without(markers, tree).sort(), without(tree, markers).sort()]);
    expect(looseWork(after.places[BASE]), 'Rule 5: uncommitted work in the main checkout').toEqual(
      looseWork(before.places[BASE]),
    );
    if (place.kind === 'task') expectOnlyChangesOf(world, place, old, now);
  }
  expect(actual, `Rule 2: all but ${step.into}`).toEqual(expected);
  if (place.kind === 'task') expect(after.tasks[step.at].status, 'Rule 5: a task that landed').toBe('done');
  recordMerge(context, head, step.into);
}

/** A file cannot conflict if the target has not changed it since it last took this work. */
function checkConflict({ world, step, place, before, shown }, files) {
  const target = before.branches[step.into].id;
  const since =
    mergesOn(place, step.into, before).at(-1)?.head.id ?? world.git(world.project, 'merge-base', target, shown.head);
  const changed = world.git(world.project, 'diff', '--name-only', since, target).split('\n');
  expect(without(files, new Set(changed)), 'Rule 3: files that conflict with their own merged work').toEqual([]);
}

const lackedByTarget = ({ world, step, place, before, shown }) =>
  without(readCommit(world, shown.head, place.path).tree, before.branches[step.into].history);

export const merge = {
  async prepare({ world, step, place }) {
    let { shown } = place;
    place.shown = null;
    if (!shown) {
      const { head, into } = await plan(world, place, step.into);
      expect(into, 'Rule 2: the branch that the plan names').toBe(step.into);
      shown = { head, commit: head };
    }
    return { shown, hadLooseWork: hasLooseWork(world) };
  },

  async run({ world: { api, env }, step, place, shown }) {
    const options = {
      method: step.method,
      into: step.into === BASE ? undefined : step.into,
      commit: shown.commit,
      check: CHECKS[step.check],
      env,
    };
    const landing = await (place.kind === 'task'
      ? api.tasks.merge({ task: place.id, ...options })
      : api.checkouts.land({ checkout: place.path, ...options }));
    if (landing.outcome === 'check-failed') await api.panes.stop({ pane: landing.pane });
    return landing;
  },

  mayRefuse(context, { code, message }) {
    if (code === 'stale') return isStale(context);
    if (message.includes('no commits to merge')) return lackedByTarget(context).length === 0;
    return context.hadLooseWork && context.step.into === BASE;
  },

  check(context) {
    const { world, step, before, after, answer } = context;
    if (!answer) return checkLanded(context);
    expect(answer.into, 'Rule 2: the branch that the answer names').toBe(step.into);
    if (answer.outcome === 'landed') {
      expect(answer.commit, 'Rule 2: the commit that the answer names').toBe(after.branches[step.into].id);
      return checkLanded(context);
    }
    expect(describeState(world, after), `Rule 2: after "${answer.outcome}"`).toEqual(describeState(world, before));
    expect(isStale(context), `Rule 2: "${answer.outcome}" for a head that was not shown`).toBe(false);
    if (answer.outcome === 'conflict') checkConflict(context, answer.files);
    if (answer.outcome === 'check-failed') expect(step.check, 'The check failed').toBe('fails');
    if (answer.outcome === 'nothing')
      expect(lackedByTarget(context), `Rule 3: there is nothing to merge, and ${step.into} lacks markers`).toEqual([]);
  },
};

/** As a forge would. A conflict is given up on. */
export const squashByHand = {
  run: ({ world, step }) =>
    world.shell(world.project, `git merge --squash ${step.at} && git commit -qm Squashed || git reset --hard`),
  check(context) {
    const { step, before, after } = context;
    if (after.branches[BASE] !== before.branches[BASE]) recordMerge(context, before.branches[step.at], BASE);
  },
};

export const resetLastMerge = {
  run: ({ world }) => world.git(world.project, 'reset', '--hard', world.lastMerge.from.id),
  check({ world, before, after }) {
    forget(world, before.branches[BASE].history, after);
    world.lastMerge = null;
  },
};
