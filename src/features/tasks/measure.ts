import { digestOf } from '../../git/changes.ts';
import type { Git } from '../../git/git.ts';
import { asText } from '../../git/git.ts';
import type { Saved } from './events.ts';
import { SHOWN_FILES } from './events.ts';
import type { FileVersion } from './record.ts';

interface Commits {
  /** What its own changes are measured from. */
  from: string;
  head: string;
  /** Its files as they are, committed or not. */
  files: string;
}

const COMPARE = ['diff-tree', '-r', '--no-ext-diff', '--no-textconv'];

/** How large a task's change is, and what tells whether its files have changed since. */
export async function measure(
  git: Git,
  { from, head, files }: Commits,
): Promise<Pick<Saved, 'from' | 'diff' | 'fingerprint'>> {
  const [tree, raw, counts] = await Promise.all([
    git.text(['rev-parse', `${files}^{tree}`]),
    files === head ? [] : git.fields([...COMPARE, '-z', head, files]),
    files === from ? '' : git.text([...COMPARE, '-M', '--numstat', from, files]),
  ]);
  // Each change is two fields: its modes, ids and letter, and then its path.
  const changes = raw.flatMap((field, index) =>
    index % 2 === 1 ? { path: asText(field), words: `${raw[index - 1]}`.split(' ') } : [],
  );
  const edits = changes.filter(({ words }) => words[4] !== 'A');
  const loose = changes.slice(0, SHOWN_FILES).map(({ path, words }): FileVersion => [path, `${words[3]}`]);
  const rows = counts.split('\n').filter(Boolean);
  // A binary file has dashes for its counts.
  const total = (column: number) => rows.reduce((sum, row) => sum + (Number(row.split('\t')[column]) || 0), 0);
  return {
    from,
    diff: { files: rows.length, added: total(0), removed: total(1) },
    fingerprint: { tree, loose, edits: digestOf(JSON.stringify([head, edits])) },
  };
}
