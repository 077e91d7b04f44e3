// Finds a branch's commits in a base that has them under other ids, as after a squash, a rebase or a cherry-pick.
//
// It goes through the branch from its oldest commit, since a later one may take back what an earlier one did. First it
// looks for commits of the base that made the same change, which stays true whatever was changed after them. Then it
// asks whether the base's files have the rest, in whatever way that got there. Last it drops what has been reverted.

import type { Checkout } from './checkout.ts';
import { asText, type Git, withTemporaryFolder } from './git.ts';
import { applyChange } from './merge-tree.ts';
import { withOwnObjects } from './snapshot.ts';

/** Naming more files to git would cost more than it saves. */
const MOST_NAMED = 200;

const DIFF_EACH = ['diff-tree', '--stdin', '--always', '-r', '--no-renames', '--no-ext-diff', '--no-textconv'];

/** By path: its mode and its blob, before and after. */
type Changes = Map<string, { before: string; after: string }>;

interface Step {
  commit: string;
  changes: Changes;
}

/** Some commits of the branch, up to `commit`, as one change. */
interface Stretch extends Step {
  from: string;
}

/** The commits from one to its descendant, oldest first. */
async function lineBetween(git: Git, from: string, head: string): Promise<{ commit: string; isMerge: boolean }[]> {
  const rows = await git.text(['rev-list', '--ancestry-path', '--parents', `${from}..${head}`]);
  const parentsOf = new Map(rows.split('\n').map((row) => [row.split(' ')[0], row.split(' ').slice(1)]));
  const line = [];
  for (let commit: string | undefined = head; commit && parentsOf.has(commit); ) {
    const parents: string[] = parentsOf.get(commit) ?? [];
    line.push({ commit, isMerge: parents.length > 1 });
    commit = parents.find((parent) => parentsOf.has(parent));
  }
  return line.reverse();
}

/** Each request is a commit, and after a space what to compare it with if not its parent. */
async function stepsOf(git: Git, requests: string[], paths: string[] = []): Promise<Step[]> {
  const input = `${requests.join('\n')}\n`;
  const fields = (await git.fields([...DIFF_EACH, '-z', '--raw', '--', ...paths], { input })).values();
  const steps: Step[] = [];
  for (const field of fields) {
    const [oldMode, newMode, oldBlob, newBlob] = field.slice(1).split(' ');
    const path = field.startsWith(':') && fields.next().value;
    if (path) steps.at(-1)?.changes.set(path, { before: `${oldMode} ${oldBlob}`, after: `${newMode} ${newBlob}` });
    else steps.push({ commit: field, changes: new Map() });
  }
  return steps;
}

/** The lines that each adds and removes, wherever in their files those are. */
async function patchesOf(git: Git, requests: string[], paths: string[]): Promise<string[]> {
  const output = await git.look([...DIFF_EACH, '--unified=0', '--', ...paths], { input: `${requests.join('\n')}\n` });
  const [, ...patches] = output.toString('latin1').split(/^[0-9a-f]{40,}\n/m);
  return patches.map((patch) => patch.replace(/^(@@|index) .*\n/gm, ''));
}

function extend(stretch: Stretch, { commit, changes }: Step): void {
  stretch.commit = commit;
  for (const [path, change] of changes) {
    const before = stretch.changes.get(path)?.before ?? change.before;
    if (before === change.after) stretch.changes.delete(path);
    else stretch.changes.set(path, { before, after: change.after });
  }
}

/** Compares a branch's steps with those of the base that touch the same files. */
class Search {
  /** The stretches of the branch that the base has, in order, each with how many of the base's steps that took. */
  readonly #found: (Stretch & { theirsUsed: number })[] = [];
  #ownUsed = 0;
  readonly #touched: Set<string>;

  constructor(
    private readonly git: Git,
    private readonly ends: { from: string; tip: string },
    private readonly own: Step[],
    private readonly theirs: Step[],
    private readonly paths: string[],
  ) {
    this.#touched = new Set(theirs.flatMap(({ changes }) => [...changes.keys()]));
  }

  async run(): Promise<string> {
    const { tip } = this.ends;
    await this.#advance((stretch) => this.#findCopy(stretch));
    await this.#advance(async ({ from, commit }) => ((await this.#has(tip, from, commit)) ? this.theirs.length : null));
    for (const { from, commit, changes, theirsUsed } of this.#found.toReversed()) {
      const changedSince = this.theirs
        .slice(theirsUsed)
        .some((step) => [...step.changes.keys()].some((path) => changes.has(path)));
      if (!changedSince || !(await this.#has(tip, commit, from))) return commit;
    }
    return this.ends.from;
  }

  /** `find` gives how many of the base's steps it takes to have a stretch, or null if it does not. */
  async #advance(find: (stretch: Stretch) => Promise<number | null>): Promise<void> {
    const from = this.#found.at(-1)?.commit ?? this.ends.from;
    let stretch: Stretch = { from, commit: from, changes: new Map() };
    for (const [index, step] of [...this.own.entries()].slice(this.#ownUsed)) {
      extend(stretch, step);
      const paths = [...stretch.changes.keys()];
      const theirsUsed =
        paths.length > 0 && paths.every((path) => this.#touched.has(path)) ? await find(stretch) : null;
      if (theirsUsed === null) continue;
      this.#found.push({ ...stretch, theirsUsed });
      this.#ownUsed = index + 1;
      stretch = { from: step.commit, commit: step.commit, changes: new Map() };
    }
  }

  async #findCopy({ from, commit, changes }: Stretch): Promise<number | null> {
    const wanted = [...changes];
    const candidates = this.theirs
      .slice(this.#found.at(-1)?.theirsUsed ?? 0)
      .filter((step) => step.changes.size === changes.size && wanted.every(([path]) => step.changes.has(path)));
    if (candidates.length === 0) return null;
    const exact = candidates.find((step) =>
      wanted.every(([path, { after }]) => step.changes.get(path)?.after === after),
    );
    if (exact) return this.theirs.indexOf(exact) + 1;
    const requests = [`${commit} ${from}`, ...candidates.map((step) => step.commit)];
    const [patch, ...theirPatches] = await patchesOf(this.git, requests, this.paths);
    for (const step of candidates.filter((_, index) => theirPatches[index] === patch))
      if (await this.#has(step.commit, from, commit)) return this.theirs.indexOf(step) + 1;
    return null;
  }

  /** Whether making that change to `target` would change nothing. */
  async #has(target: string, from: string, to: string): Promise<boolean> {
    const { tree, clean } = await applyChange(this.git, target, { from, to });
    return clean && tree === (await this.git.text(['rev-parse', `${target}^{tree}`]));
  }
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
    line.map(({ commit }, index) => `${commit} ${line[index - 1]?.commit ?? from}`),
  );
  // A merge of the base that leaves nothing of the branch's own shows that the base had it all.
  const absorbed = line[0]?.isMerge && steps[0]?.changes.size === 0 ? steps.shift() : undefined;
  const start = absorbed?.commit ?? from;
  const files = new Set(steps.flatMap(({ changes }) => [...changes.keys()]));
  if (files.size === 0) return start;

  const paths = files.size <= MOST_NAMED ? [...files].map(asText) : [];
  const listing = ['rev-list', '--reverse', '--topo-order', '--no-merges', '--full-history', `${fork}..${tip}`];
  const commits = await git.text([...listing, '--', ...paths]);
  if (!commits) return start;
  const theirs = await stepsOf(git, commits.split('\n'), paths);
  return withTemporaryFolder(async (objects) => {
    const { git: scratch } = await withOwnObjects(checkout, objects);
    return new Search(scratch, { from: start, tip }, steps, theirs, paths).run();
  });
}
