// Finds a branch's commits in a base that has them under other ids, as after a squash, a rebase or a cherry-pick.
//
// It goes through the branch from its oldest commit, since a later one may take back what an earlier one did. First it
// looks for commits of the base that made the same change, which stays true whatever was changed after them. Then it
// asks whether the base's files have the rest, in whatever way that got there. Last it drops what has been reverted.

import { withTemporaryFolder } from '../platform/temporary.ts';
import type { Checkout } from './checkout.ts';
import { asText, type Git } from './git.ts';
import { applyChange } from './merge-tree.ts';
import { withOwnObjects } from './snapshot.ts';
import { extend, lineBetween, lineSumsOf, type Step, type Stretch, stepsOf } from './steps.ts';

/** Naming more files to git would cost more than it saves. */
const MOST_NAMED = 200;

/** Asking whether the base's files have a change takes a merge, so a long branch is not asked about commit by commit. */
const MOST_MISSES = 5;

/** `theirsUsed` is how many of the base's steps it took to have it. */
type Found = Stretch & { theirsUsed: number };

const stretchFrom = (from: string): Stretch => ({ from, commit: from, changes: new Map(), steps: [] });
const filesOf = ({ changes }: Step) => [...changes.keys()].sort().join('\0');

/** Compares a branch's steps with those of the base that touch the same files. */
class Search {
  /** The stretches of the branch that the base has, in order. */
  #found: Found[] = [];
  readonly #touched: Set<string>;
  readonly #byFiles = new Map<string, { step: Step; used: number }[]>();
  readonly #lineSums = new Map<Step, number>();

  constructor(
    private readonly git: Git,
    private readonly ends: Record<'from' | 'head' | 'tip', string>,
    private readonly own: Step[],
    private readonly theirs: Step[],
    private readonly paths: string[],
  ) {
    this.#touched = new Set(theirs.flatMap(({ changes }) => [...changes.keys()]));
    for (const [index, step] of theirs.entries()) {
      const candidate = { step, used: index + 1 };
      if (!this.#byFiles.get(filesOf(step))?.push(candidate)) this.#byFiles.set(filesOf(step), [candidate]);
    }
  }

  async run(): Promise<string> {
    await this.#findCopies();
    await this.#findInFiles();
    this.#addCancelled();
    await this.#dropReverted();
    return this.#reached;
  }

  get #remaining(): Step[] {
    return this.own.slice(this.#found.flatMap(({ steps }) => steps).length);
  }

  get #reached(): string {
    return this.#found.at(-1)?.commit ?? this.ends.from;
  }

  /** `find` gives how many of the base's steps it takes to have a stretch, or null if it does not. */
  async #advance(find: (stretch: Stretch) => Promise<number | null>): Promise<void> {
    let stretch = stretchFrom(this.#reached);
    for (const step of this.#remaining) {
      extend(stretch, step);
      const paths = [...stretch.changes.keys()];
      const theirsUsed =
        paths.length > 0 && paths.every((path) => this.#touched.has(path)) ? await find(stretch) : null;
      if (theirsUsed === null) continue;
      this.#found.push({ ...stretch, theirsUsed });
      stretch = stretchFrom(step.commit);
    }
  }

  /** Steps that cancel out leave no trace in a squash, so they count with the stretch before them. */
  #addCancelled(): void {
    const last = this.#found.at(-1);
    if (!last) return;
    const rest = stretchFrom(last.commit);
    for (const step of this.#remaining) {
      extend(rest, step);
      if (rest.changes.size === 0) for (const cancelled of rest.steps.splice(0)) extend(last, cancelled);
    }
  }

  /** One merge usually confirms all that look like copies. Only if it does not is each confirmed by itself. */
  async #findCopies(): Promise<void> {
    await this.#advance((stretch) => this.#findCopy(stretch, { confirm: false }));
    const lastCopy = this.theirs[(this.#found.at(-1)?.theirsUsed ?? 0) - 1];
    if (!lastCopy || (await this.#has(lastCopy.commit, this.ends.from, this.#reached))) return;
    this.#found = [];
    await this.#advance((stretch) => this.#findCopy(stretch, { confirm: true }));
  }

  async #findCopy(stretch: Stretch, { confirm }: { confirm: boolean }): Promise<number | null> {
    const { from, commit, changes } = stretch;
    const candidates = this.#withSameFiles(stretch, this.#found.at(-1)?.theirsUsed ?? 0);
    const exact = candidates.find(({ step }) =>
      [...changes].every(([path, { after }]) => step.changes.get(path)?.after === after),
    );
    if (exact || candidates.length === 0) return exact?.used ?? null;
    const sum = await this.#lineSum(stretch.steps);
    for (const { step, used } of candidates)
      if ((await this.#lineSum([step])) === sum && (!confirm || (await this.#has(step.commit, from, commit))))
        return used;
    return null;
  }

  async #findInFiles(): Promise<void> {
    const { tip, head } = this.ends;
    let misses = 0;
    let hasRest: boolean | undefined;
    await this.#advance(async ({ from, commit }) => {
      if (misses >= MOST_MISSES) {
        hasRest ??= await this.#has(tip, from, head);
        if (!hasRest) return null;
      }
      // A merge driver that always keeps the base's side would have the reverse as well.
      const has = (await this.#has(tip, from, commit)) && !(await this.#has(tip, commit, from));
      misses = has ? 0 : misses + 1;
      return has ? this.theirs.length : null;
    });
  }

  /** The last stretch may have been taken back in any way. One before it counts if a commit of the base reverts just that. */
  async #dropReverted(): Promise<void> {
    const copies = new Set(this.#found.map(({ theirsUsed }) => theirsUsed));
    for (const [index, found] of this.#found.entries()) {
      const others = this.#withSameFiles(found, found.theirsUsed).filter(({ used }) => !copies.has(used));
      const sums = [];
      for (const { step } of others) sums.push(await this.#lineSum([step, ...found.steps]));
      if (!sums.includes(0) || !(await this.#isReverted(found))) continue;
      this.#found.splice(index);
      break;
    }
    for (const found of this.#found.toReversed()) {
      const changedSince = this.theirs
        .slice(found.theirsUsed)
        .some((step) => [...step.changes.keys()].some((path) => found.changes.has(path)));
      if (!changedSince || !(await this.#isReverted(found))) return;
      this.#found.pop();
    }
  }

  async #isReverted({ from, commit }: Stretch): Promise<boolean> {
    const { tip } = this.ends;
    return (await this.#has(tip, commit, from)) && !(await this.#has(tip, from, commit));
  }

  /** Of the base's steps after the first `skipped`. */
  #withSameFiles(stretch: Stretch, skipped: number) {
    return (this.#byFiles.get(filesOf(stretch)) ?? []).filter(({ used }) => used > skipped);
  }

  /** Patches are read only when needed, and then with those that are likely to be needed next. */
  async #lineSum(steps: Step[]): Promise<number> {
    for (const step of steps) {
      if (this.#lineSums.has(step)) continue;
      const batch = this.own.includes(step)
        ? this.own
        : (this.#byFiles.get(filesOf(step)) ?? []).map((other) => other.step);
      const sums = await lineSumsOf(this.git, batch, this.paths);
      for (const [index, other] of batch.entries()) this.#lineSums.set(other, sums[index] ?? Number.NaN);
    }
    return steps.reduce((total, step) => total + (this.#lineSums.get(step) ?? Number.NaN), 0);
  }

  /** Whether making that change to `target` would change nothing. */
  async #has(target: string, from: string, to: string): Promise<boolean> {
    const { tree, clean } = await applyChange(this.git, target, { from, to });
    return clean && tree === (await this.git.text(['rev-parse', `${target}^{tree}`]));
  }
}

const pathsFor = (files: Set<string>) => (files.size <= MOST_NAMED ? [...files].map(asText) : []);

/** The commits in a range that change any of these files, oldest first. Where those are many, it gives others too. */
export async function stepsTouching(git: Git, range: string[], files: Set<string>): Promise<Step[]> {
  if (files.size === 0) return [];
  const paths = pathsFor(files);
  const listing = ['rev-list', '--reverse', '--topo-order', '--no-merges', '--full-history', ...range];
  const commits = (await git.text([...listing, '--', ...paths])).split('\n').filter(Boolean);
  const wanted = commits.map((commit) => ({ commit }));
  return wanted.length > 0 ? stepsOf(git, wanted, paths) : [];
}

/** The last commit from `from` to `head` whose changes, with all before it, `tip` has gained since `fork`. */
export async function lastCopiedCommit(
  checkout: Checkout,
  { tip, fork, from, head }: Record<'tip' | 'fork' | 'from' | 'head', string>,
): Promise<string> {
  const { git } = checkout;
  const line = await lineBetween(git, from, head);
  if (tip === fork && !line[0]?.isMerge) return from;
  const steps = await stepsOf(
    git,
    line.map(({ commit }, index) => ({ commit, from: line[index - 1]?.commit ?? from })),
  );
  // A merge of the base that leaves nothing of the branch's own shows that the base had it all.
  const absorbed = line[0]?.isMerge && steps[0]?.changes.size === 0 ? steps.shift() : undefined;
  const start = absorbed?.commit ?? from;
  const files = new Set(steps.flatMap(({ changes }) => [...changes.keys()]));
  const theirs = await stepsTouching(git, [`${fork}..${tip}`], files);
  if (theirs.length === 0) return start;
  return withTemporaryFolder(async (objects) => {
    const { git: scratch } = await withOwnObjects(checkout, objects);
    return new Search(scratch, { from: start, head, tip }, steps, theirs, pathsFor(files)).run();
  });
}
