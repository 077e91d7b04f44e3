// Lists and shows a checkout's changes. Only plumbing is used: `git diff` would lock the index to refresh it.

import { createHash } from 'node:crypto';
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { mapFewAtOnce } from '../platform/concurrency.ts';
import { withTemporaryFolder } from '../platform/temporary.ts';
import type { ChangedFile, Scope } from '../protocol/checkout.ts';
import { LIMITS } from '../protocol/limits.ts';
import { type Checkout, emptyObject, isConflicted, type Status, statusOf, withIndexCopy } from './checkout.ts';
import { asText, type Git, joined } from './git.ts';

const SETTINGS = ['-c', `core.bigFileThreshold=${LIMITS.diffBytes}`, '-c', 'diff.suppressBlankEmpty=false'];
const SUBMODULE_MODE = '160000';

// The same thread echoes keys, so the work on a long list is cut into pieces of about a millisecond.
export const STATS_AT_ONCE = 16;
const FILES_PER_TURN = 250;

/** `against` is the commit or tree on the left. The scope `unstaged` has the index there. */
export interface Comparison {
  checkout: Checkout;
  scope: Scope;
  against: string;
  /** A commit on the right, in place of the checkout's files. */
  to?: string;
  /** The checkout's head that `against` was worked out from. */
  head?: string | null;
  /** The name of the base that `against` was worked out from. */
  base?: string | undefined;
}

export const digestOf = (content: string | Uint8Array): string =>
  createHash('sha1').update(content).digest('base64url');

export const contentStamp = ({ path }: Pick<Checkout, 'path'>, file: string): Promise<string> =>
  lstat(join(path, file)).then(
    ({ size, mtimeMs, mode }) => `${size} ${mtimeMs} ${mode}`,
    () => 'none',
  );

/** What names each file's content on the right. */
export async function contentStamps({ checkout, to }: Comparison, files: string[]): Promise<string[]> {
  if (!to || files.length === 0) return mapFewAtOnce(files, (file) => contentStamp(checkout, file), STATS_AT_ONCE);
  const entries = (await checkout.git.fields(['ls-tree', '-r', '-z', to])).map((entry) =>
    asText(entry).split(/\t(.*)/s),
  );
  const ids = new Map(entries.map(([id, path]) => [path, id]));
  return files.map((file) => ids.get(file) ?? 'none');
}

async function compare(
  { checkout, scope, against, to }: Comparison,
  format: string[],
  paths: string[],
): Promise<Buffer> {
  const { git } = checkout;
  const diff = (using: Git, ...command: string[]) =>
    using.look([...SETTINGS, ...command, '--no-ext-diff', '--no-textconv', ...format, '--', ...paths]);
  if (to) return diff(git, 'diff-tree', '-r', '-M', against, to);
  if (scope === 'staged') return diff(git, 'diff-index', '--cached', '-M', against);

  // The slower starts first.
  const [unstaged, others] = await Promise.all([
    scope === 'unstaged' && diff(git, 'diff-files', '--ours'),
    git.fields(['ls-files', '-z', '--others', '--exclude-standard', '--', ...paths]),
  ]);
  const untracked = others.filter((path) => !path.endsWith('/'));
  // An entry that matches no file's date makes git read the file itself, so no object is written.
  const withUntracked = async (using: Git, tree: string) => {
    const empty = await emptyObject(git, 'blob');
    const input = joined(untracked.map((path) => `100644 ${empty}\t${path}`));
    await using.look(['update-index', '--replace', '-z', '--index-info'], { input });
    return diff(using, 'diff-index', '-M', tree);
  };
  if (!unstaged) {
    return untracked.length > 0
      ? withIndexCopy(checkout, (copy) => withUntracked(copy, against))
      : diff(git, 'diff-index', '-M', against);
  }
  const alone = async (folder: string) =>
    withUntracked(git.with({ GIT_INDEX_FILE: join(folder, 'index') }), await emptyObject(git, 'tree'));
  return untracked.length > 0 ? Buffer.concat([unstaged, await withTemporaryFolder(alone)]) : unstaged;
}

export const patchOf = (comparison: Comparison, paths: string[], context = 3): Promise<Buffer> =>
  compare(comparison, ['--patch', `--unified=${context}`], paths);

interface Raw {
  path: string;
  from: string | null;
  letter: string;
  modes: string[];
  ids: string[];
  /** Absent for a file whose date alone has changed. */
  lines?: string[];
}

/** Reads the output of `--raw --numstat -z`. */
async function parseRaw(output: Buffer): Promise<Raw[]> {
  const fields = output.toString('latin1').split('\0').values();
  const next = () => fields.next().value ?? '';
  const files = new Map<string, Raw>();
  let count = 0;
  for (const field of fields) {
    if (++count % FILES_PER_TURN === 0) await nextTurn();
    if (field.startsWith(':')) {
      const words = field.slice(1).split(' ');
      const letter = words[4]?.[0] ?? '';
      const [from, path] = [letter === 'R' ? next() : null, next()];
      files.set(path, { path, from, letter, modes: words.slice(0, 2), ids: words.slice(2, 4) });
    } else if (field) {
      const [, added = '', removed = '', named] = /^(\S+)\t(\S+)\t(.*)$/s.exec(field) ?? [];
      const file = files.get(named || (next() && next()));
      if (file) file.lines = [added, removed];
    }
  }
  return [...files.values()].filter(({ lines }) => lines);
}

/** Git does not compare a binary file whose date has changed, but its status does. */
async function withoutTouched({ git }: Checkout, files: Raw[], statuses: Map<string, Status>): Promise<Raw[]> {
  const doubtful = ({ letter, lines, ids, modes, path }: Raw) =>
    letter === 'M' &&
    lines?.[0] === '-' &&
    /^0+$/.test(ids[1] ?? '') &&
    modes[0] === modes[1] &&
    (statuses.get(path)?.code[1] ?? ' ') === ' ';
  if (!files.some(doubtful)) return files;
  const indexed = new Set((await git.fields(['ls-files', '-z', '--stage'])).map((entry) => entry.slice(7)));
  return files.filter((file) => !doubtful(file) || !indexed.has(`${file.ids[0]} 0\t${file.path}`));
}

function describe(
  { path, from, letter, modes, lines: [added, removed] = [] }: Raw,
  statuses: Map<string, Status>,
): ChangedFile {
  const own = statuses.get(path);
  const codes = [own, from === null ? undefined : statuses.get(from)].flatMap((status) => status?.code ?? []);
  const [inIndex, inFile] = [codes.some((code) => /^[^ ?]/.test(code)), codes.some((code) => code[1] !== ' ')];
  const change = ({ A: own?.code === '??' ? 'untracked' : 'added', D: 'deleted', R: 'renamed' } as const)[letter];
  const conflicted = own && isConflicted(own);
  return {
    path: asText(path),
    from: from && asText(from),
    change: conflicted ? 'conflicted' : (change ?? 'modified'),
    content: modes.includes(SUBMODULE_MODE) ? 'repository' : added === '-' ? 'binary' : 'text',
    added: Number(added) || 0,
    removed: Number(removed) || 0,
    viewed: false,
    staged: !inIndex || conflicted ? 'none' : inFile ? 'part' : 'all',
  };
}

export async function changesIn(comparison: Comparison): Promise<ChangedFile[]> {
  const { checkout, scope } = comparison;
  const [output, list] = await Promise.all([
    compare(comparison, ['--raw', '--numstat', '-z'], []),
    comparison.to ? [] : statusOf(checkout),
  ]);
  const statuses = new Map(list.map((status) => [status.path, status]));
  const files = await withoutTouched(checkout, await parseRaw(output), statuses);
  const listed = new Set(files.flatMap(({ path, from }) => [path, from]));
  // No diff shows a repository inside the checkout, or a change that is staged and then taken back in the file.
  const unseen = list.filter(
    ({ path, code }) =>
      !listed.has(path) &&
      (scope === 'uncommitted' ||
        (scope === 'unstaged' && code[1] !== ' ') ||
        (scope === 'base' && code === '??' && path.endsWith('/'))),
  );
  const others = unseen.map(
    ({ path, code }): Raw => ({
      path,
      from: null,
      letter: code === '??' ? 'A' : 'M',
      ids: [],
      modes: path.endsWith('/') ? [SUBMODULE_MODE] : [],
    }),
  );
  const described: ChangedFile[] = [];
  for (const file of [...files, ...others])
    if (described.push(describe(file, statuses)) % FILES_PER_TURN === 0) await nextTurn();
  return described.sort((a, b) => (a.path < b.path ? -1 : 1));
}
