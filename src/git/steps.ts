// Commits as the changes that they make, read many at a time.

import { crc32 } from 'node:zlib';
import type { Git } from './git.ts';

const DIFF_EACH = ['diff-tree', '--stdin', '--always', '-r', '--no-renames', '--no-ext-diff', '--no-textconv'];

/** By path: its mode and its blob, before and after. */
type Changes = Map<string, { before: string; after: string }>;

export interface Step {
  commit: string;
  /** What it is compared with, if not its parent. */
  from?: string | undefined;
  changes: Changes;
}

/** Some commits of the branch, up to `commit`, as one change. */
export interface Stretch extends Step {
  from: string;
  steps: Step[];
}

/** The commits from one to its descendant, oldest first. */
export async function lineBetween(
  git: Git,
  from: string,
  head: string,
): Promise<{ commit: string; isMerge: boolean }[]> {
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

type Ends = Pick<Step, 'commit' | 'from'>;

const requestsFor = (steps: Ends[]) =>
  steps.map(({ commit, from }) => (from ? `${commit} ${from}\n` : `${commit}\n`)).join('');

export async function stepsOf(git: Git, wanted: Ends[], paths: string[] = []): Promise<Step[]> {
  const fields = (
    await git.fields([...DIFF_EACH, '-z', '--raw', '--', ...paths], { input: requestsFor(wanted) })
  ).values();
  const steps: Step[] = [];
  for (const field of fields) {
    const [oldMode, newMode, oldBlob, newBlob] = field.slice(1).split(' ');
    const path = field.startsWith(':') && fields.next().value;
    if (path) steps.at(-1)?.changes.set(path, { before: `${oldMode} ${oldBlob}`, after: `${newMode} ${newBlob}` });
    else steps.push({ commit: field, from: wanted[steps.length]?.from, changes: new Map() });
  }
  return steps;
}

/** That of an empty line must not be 0. */
const checksumOf = (line: string) => crc32(`${line}\n`);

function sumOf(patch: string): number {
  let sum = 0;
  let inHunk = false;
  for (const line of patch.split('\n')) {
    if (line.startsWith('diff --git ')) inHunk = false;
    else if (line.startsWith('@@ ')) inHunk = true;
    else if (inHunk && line.startsWith('+')) sum += checksumOf(line.slice(1));
    else if (inHunk && line.startsWith('-')) sum -= checksumOf(line.slice(1));
  }
  return sum;
}

/**
 * For each step, the checksums of the lines that it adds, less those of the lines that it removes. So a copy has the
 * same sum wherever its lines are, a squash the total of its steps, and a revert the negative.
 */
export async function lineSumsOf(git: Git, steps: Step[], paths: string[]): Promise<number[]> {
  const output = await git.look([...DIFF_EACH, '--unified=0', '--', ...paths], { input: requestsFor(steps) });
  return output
    .toString('latin1')
    .split(/^[0-9a-f]{40,}\n/m)
    .slice(1)
    .map(sumOf);
}

export function extend(stretch: Stretch, step: Step): void {
  const { commit, changes } = step;
  stretch.steps.push(step);
  stretch.commit = commit;
  for (const [path, change] of changes) {
    const before = stretch.changes.get(path)?.before ?? change.before;
    if (before === change.after) stretch.changes.delete(path);
    else stretch.changes.set(path, { before, after: change.after });
  }
}
