import { digestOf } from '../../git/changes.ts';
import type { Git } from '../../git/git.ts';
import type { Saved } from './events.ts';

interface Commits {
  /** What its own changes are measured from. */
  from: string;
  head: string;
  /** Its files as they are, committed or not. */
  files: string;
}

const COMPARE = ['diff-tree', '-r', '--no-ext-diff', '--no-textconv'];

/** How large a task's change is, and what tells whether its files have changed since. */
export async function measure(git: Git, { from, head, files }: Commits): Promise<Pick<Saved, 'diff' | 'fingerprint'>> {
  const [tree, edits, counts] = await Promise.all([
    git.text(['rev-parse', `${files}^{tree}`]),
    files === head ? '' : git.text([...COMPARE, '--diff-filter=a', head, files]),
    files === from ? '' : git.text([...COMPARE, '-M', '--numstat', from, files]),
  ]);
  const rows = counts.split('\n').filter(Boolean);
  // A binary file has dashes for its counts.
  const total = (column: number) => rows.reduce((sum, row) => sum + (Number(row.split('\t')[column]) || 0), 0);
  return {
    diff: { files: rows.length, added: total(0), removed: total(1) },
    fingerprint: { tree, edits: digestOf(head + edits) },
  };
}
