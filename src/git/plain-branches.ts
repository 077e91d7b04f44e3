// Most branches are one line of commits, in files that their base has left alone since they forked. The base can then have
// no copy of any of those commits. A few runs of git pick such branches out of any number.

import { mapFewAtOnce } from '../platform/concurrency.ts';
import { stepsTouching } from './copies.ts';
import type { Git } from './git.ts';
import { type Step, stepsOf } from './steps.ts';

export interface PlainBranch {
  head: string;
  /** The last commit that the base has. */
  fork: string;
  commits: string[];
}

/** `parentsOf` has the commits that the base lacks. Null for a branch with a merge, or with nothing in common. */
function lineTo(head: string, parentsOf: Map<string, string[]>): PlainBranch | null {
  const commits: string[] = [];
  let commit = head;
  for (let parents = parentsOf.get(commit); parents; parents = parentsOf.get(commit)) {
    const [parent, second] = parents;
    if (!parent || second) return null;
    commits.push(commit);
    commit = parent;
  }
  return { head, fork: commit, commits };
}

const filesIn = (steps: Step[]) => steps.flatMap(({ changes }) => [...changes.keys()]);

/** `tips` are the base's. */
export async function plainBranches(git: Git, tips: string[], heads: string[]): Promise<PlainBranch[]> {
  const input = `${[...heads, ...tips.map((tip) => `^${tip}`)].join('\n')}\n`;
  const rows = (await git.text(['rev-list', '--parents', '--stdin'], { input })).split('\n').filter(Boolean);
  const parentsOf = new Map(rows.map((row) => row.split(' ')).map(([commit = '', ...parents]) => [commit, parents]));
  const lines = heads.flatMap((head) => lineTo(head, parentsOf) ?? []);

  const mayBeCopied = lines.filter(({ fork, commits }) => commits.length > 0 && tips.some((tip) => tip !== fork));
  const wanted = [...new Set(mayBeCopied.flatMap(({ commits }) => commits))].map((commit) => ({ commit }));
  const steps = new Map((wanted.length > 0 ? await stepsOf(git, wanted) : []).map((step) => [step.commit, step]));
  const filesOf = ({ commits }: PlainBranch) => filesIn(commits.flatMap((commit) => steps.get(commit) ?? []));
  const overlapping = new Set<PlainBranch>();
  await mapFewAtOnce([...new Set(mayBeCopied.map(({ fork }) => fork))], async (fork) => {
    const siblings = mayBeCopied.filter((line) => line.fork === fork);
    const theirs = await stepsTouching(git, [...tips, `^${fork}`], new Set(siblings.flatMap(filesOf)));
    const touched = new Set(filesIn(theirs));
    for (const line of siblings) if (filesOf(line).some((file) => touched.has(file))) overlapping.add(line);
  });
  return lines.filter((line) => !overlapping.has(line));
}
