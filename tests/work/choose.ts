// Chooses what happens next, from what can happen now. Steps are plain data, so a failure can print them.

import { Random } from '../../bench/workloads/random.ts';
import { METHODS } from '../../src/protocol/merge.ts';
import { LINES, onSameLine, TRACKED } from './edits.ts';
import { without } from './observe.ts';
import { committable } from './operations/checkouts.ts';
import { hasLooseWork } from './operations/merges.ts';
import { BASE, SECOND_BRANCH } from './world.ts';

/** Few places, so that steps meet in them. */
const MOST_OF_A_KIND = 2;

/** A crash is at the nth point that an operation passes. Most pass only a few, so early ones are likelier. */
const CRASH_POINTS = [1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 8];

/** A task's merge passes many, and the late ones matter as much. */
const TASK_MERGE_CRASH_POINTS = Array.from({ length: 14 }, (_, index) => index + 1);

export class Chooser {
  #random;
  #markers = 0;

  constructor(seed) {
    // The generator starts alike from seeds that are close.
    this.#random = new Random(Math.imul(seed, 0x9e3779b1));
  }

  oneIn(count) {
    return this.#random.below(count) === 0;
  }

  /** One step, or a few that belong together. */
  next(world, state) {
    const options = [
      ...this.#newPlaces(world, state),
      ...Object.keys(state.places).flatMap((at) => this.#inPlace(world, state, at)),
      ...this.#restores(world, state),
      [world.lastMerge?.to === state.branches[BASE] && !hasLooseWork(world) && 5, () => ({ do: 'resetLastMerge' })],
    ];
    // An option is a weight, which is false if it cannot happen, and a function that gives its steps.
    const makeSteps = this.#random.pick(options.flatMap(([weight, make]) => Array(weight || 0).fill(make)));
    return [makeSteps()].flat();
  }

  #mayCrash(step, points = CRASH_POINTS) {
    return this.oneIn(2) ? { ...step, crash: this.#random.pick(points) } : step;
  }

  #newFile() {
    const number = ++this.#markers;
    return { marker: `mark-${number}`, path: `new-${number}.txt` };
  }

  #edit() {
    const number = ++this.#markers;
    const marker = `mark-${number}`;
    if (!this.oneIn(3)) return { marker, path: this.#random.pick(TRACKED), line: this.#random.pick(LINES) };
    const path = this.#random.pick([
      `new-${number}.txt`,
      `folder/new-${number}.txt`,
      `ignored-${number}.log`,
      // It has a rebuildable folder's name, but git does not ignore it.
      `lib/node_modules/new-${number}.txt`,
      `nested-${number}/file.txt`,
      `nested-empty-${number}/file.txt`,
    ]);
    return { marker, path };
  }

  #work(operation, at, commit) {
    const edits = Array.from({ length: 1 + this.#random.below(3) }, () => this.#edit());
    const distinct = edits.filter((edit) => edit === edits.find((other) => onSameLine(edit, other)));
    return { do: operation, at, edits: distinct, commit };
  }

  #newPlaces(world, state) {
    const tasks = Object.keys(state.tasks).length;
    const checkouts = state.checkouts.length - 1;
    const weight = (count) => count < MOST_OF_A_KIND && (count === 0 ? 10 : 1);
    const [checkout, task] = [`checkout-${world.places.size}`, `task-${world.places.size}`];
    return [
      [
        weight(checkouts),
        () => [this.#mayCrash({ do: 'newCheckout', at: checkout }), this.#work('write', checkout, this.oneIn(2))],
      ],
      [weight(tasks), () => this.#work('newTask', task, !this.oneIn(6))],
    ];
  }

  #inPlace(world, state, at) {
    if (state.tasks[at]) return this.#inTask(world, state, at);
    if (at === BASE) return this.#inMainCheckout(world, state);
    return [
      [3, () => this.#work('write', at, false)],
      [3, () => this.#work('write', at, true)],
      [2, () => this.#mayCrash({ do: 'remove', at, deleteBranch: this.oneIn(2) })],
      ...this.#reviews(world, state, at),
      ...this.#merges(world, state, at, () => ({ do: 'write', at, edits: [this.#newFile()], commit: true })),
    ];
  }

  #inMainCheckout(world, state) {
    return [
      [1, () => this.#work('write', BASE, true)],
      [1, () => this.#work('write', BASE, false)],
      ...this.#reviews(world, state, BASE),
    ];
  }

  #reviews(world, state, at) {
    const { files, index, head } = state.places[at];
    const pathsThatDiffer = (one, other) => {
      const markers = committable(world, [...without(one, other), ...without(other, one)]);
      return [...new Set(markers.map((marker) => world.edits.get(marker).path))].sort();
    };
    const unstaged = pathsThatDiffer(files, index);
    const uncommitted = pathsThatDiffer(files, head.tree);
    const staged = pathsThatDiffer(index, head.tree);
    const hunks = without(files, index).filter((marker) => world.edits.get(marker).line);
    const discard = (scope, paths) => [
      paths.length > 0 && 2,
      () => this.#mayCrash({ do: 'discardFiles', at, scope, paths: this.oneIn(3) ? [] : [this.#random.pick(paths)] }),
    ];
    return [
      [unstaged.length > 0 && 3, () => ({ do: 'stage', at, paths: [this.#random.pick(unstaged)] })],
      [staged.length > 0 && 1, () => ({ do: 'commit', at, all: false })],
      [uncommitted.length > 0 && 1, () => ({ do: 'commit', at, all: true })],
      [hunks.length > 0 && 5, () => this.#mayCrash({ do: 'discardHunk', at, marker: this.#random.pick(hunks.sort()) })],
      discard('unstaged', unstaged),
      discard('uncommitted', uncommitted),
    ];
  }

  #inTask(world, state, at) {
    const { status, takenOverIn } = state.tasks[at];
    const remove = () => this.#mayCrash({ do: 'remove', at });
    const close = () => this.#mayCrash({ do: 'close', at });
    if (status === 'done') return [[3, remove]];
    if (status === 'held')
      return [
        [takenOverIn && 10, () => [this.#work('typeInShell', at, !this.oneIn(4)), close()]],
        [takenOverIn && 2, () => this.#work('typeInShell', at, true)],
        [3, close],
        [1, remove],
      ];
    const lateCommit = () => ({ do: 'commitInBackground', at, edits: [this.#newFile()] });
    return [
      [3, () => this.#mayCrash(this.#work('reply', at, !this.oneIn(4)))],
      [2, () => this.#mayCrash({ do: 'takeOver', at })],
      [1, lateCommit],
      [2, remove],
      ...this.#merges(world, state, at, lateCommit),
    ];
  }

  #merges(world, state, at, anotherCommit) {
    const unmerged = without(state.branches[at]?.tree ?? [], state.branches[BASE].history).length > 0;
    const merge = () => {
      const method = this.#random.pick(METHODS);
      const into = this.oneIn(5) ? SECOND_BRANCH : BASE;
      const check = this.oneIn(4) ? this.#random.pick(['passes', 'passes', 'fails']) : undefined;
      const points = state.tasks[at] ? TASK_MERGE_CRASH_POINTS : CRASH_POINTS;
      return this.#mayCrash({ do: 'merge', at, method, into, check }, points);
    };
    const show = () => ({ do: 'show', at, by: this.#random.pick(['plan', 'diff']) });
    return [
      [unmerged ? 7 : 1, merge],
      [unmerged && 1, () => [show(), merge()]],
      [unmerged && 2, () => [show(), anotherCommit(), merge()]],
      [unmerged && !hasLooseWork(world) && 3, () => ({ do: 'squashByHand', at })],
    ];
  }

  #restores(world, state) {
    return [...world.trashed]
      .filter(([id]) => state.trash.some((entry) => entry.id === id))
      .map(([, { at, madeBy }]) => [3, () => this.#mayCrash({ do: 'restore', at, entryOfStep: madeBy })]);
  }
}
