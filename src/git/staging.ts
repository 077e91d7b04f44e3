// Changes to a checkout's index and files, by file or by hunk.

import { parseDiff } from '../protocol/diff.ts';
import { PaddockError } from '../protocol/errors.ts';
import { type Comparison, digestOf, patchOf } from './changes.ts';
import { type Checkout, isConflicted, type Status, statusOf } from './checkout.ts';
import { asField, asText, joined } from './git.ts';

export interface Choice {
  /** None means every changed file. */
  paths: string[];
  hunks?: { version: string; indexes: number[] } | undefined;
}

/** The user's settings for whitespace would change a patch, or refuse it. */
const APPLY = ['apply', '--whitespace=nowarn', '--no-ignore-whitespace'];

const FROM_INPUT = ['--pathspec-from-file=-', '--pathspec-file-nul'];

/** The changed files that were named, or that lie in a folder that was. */
export async function chosenFiles(checkout: Checkout, paths: string[]): Promise<Status[]> {
  const statuses = await statusOf(checkout);
  if (paths.length === 0) return statuses;
  const wanted = new Set(paths.map((path) => asField(path).replace(/\/$/, '')));
  const met = new Set<string>();
  const chosen = statuses.filter(({ path }) => {
    const names = path.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'));
    const matches = names.filter((name) => wanted.has(name));
    for (const name of matches) met.add(name);
    return matches.length > 0;
  });
  const unmet = [...wanted].find((name) => !met.has(name));
  if (unmet !== undefined)
    throw new PaddockError('stale', `${asText(unmet)} has no uncommitted change. Nothing was changed.`);
  return chosen;
}

/** A patch of only the chosen hunks. */
export async function chosenPatch(comparison: Comparison, { paths, hunks }: Choice): Promise<Buffer> {
  const patch = await patchOf(comparison, paths);
  if (digestOf(patch) !== hunks?.version)
    throw new PaddockError('stale', 'The file has changed since that diff was shown. Nothing was changed.');
  const files = parseDiff(patch.toString('latin1'));
  const all = files.flatMap((file) => file.hunks);
  if (hunks.indexes.some((index) => index >= all.length))
    throw new PaddockError('invalid', `That diff has only ${all.length} ${all.length === 1 ? 'hunk' : 'hunks'}.`);
  const chosen = new Set(hunks.indexes.map((index) => all[index]));
  const lines = files.flatMap(({ header, hunks: own }) => {
    const kept = own.filter((hunk) => chosen.has(hunk));
    return kept.length === 0 ? [] : [...withoutRename(header), ...kept.flatMap((hunk) => [hunk.header, ...hunk.lines])];
  });
  return Buffer.from(`${lines.join('\n')}\n`, 'latin1');
}

/** A hunk is only its lines. A new name or mode stays as it is. */
function withoutRename(header: string[]): string[] {
  const target = header.find((line) => line.startsWith('+++ '))?.slice(4) ?? '';
  if (header.some((line) => line.startsWith('rename to ')))
    return [`--- ${target.replace('b/', 'a/')}`, `+++ ${target}`];
  return header.filter((line) => !/^(old|new) mode /.test(line));
}

/** `settings` are git's own arguments, which go before its command. */
export const applyPatch = ({ git }: Checkout, input: Buffer, flags: string[], settings: string[] = []) =>
  git.run([...settings, ...APPLY, ...flags], { input });

export async function stage(comparison: Comparison, choice: Choice): Promise<void> {
  const { checkout } = comparison;
  if (choice.hunks) return void (await applyPatch(checkout, await chosenPatch(comparison, choice), ['--cached']));
  // A repository inside the checkout would become a link to a commit that nobody else has.
  const files = (await chosenFiles(checkout, choice.paths)).filter(
    ({ code, path }) => code[1] !== ' ' && !path.endsWith('/'),
  );
  await checkout.git.run(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
    input: joined(files.map(({ path }) => path)),
  });
}

export async function unstage(comparison: Comparison, choice: Choice): Promise<void> {
  const { checkout } = comparison;
  if (choice.hunks)
    return void (await applyPatch(checkout, await chosenPatch(comparison, choice), ['--cached', '--reverse']));
  const files = (await chosenFiles(checkout, choice.paths)).filter(
    (status) => /^[^ ?]/.test(status.code) && !isConflicted(status),
  );
  await resetIndex(checkout, files);
}

export async function resetIndex({ git }: Checkout, files: Status[], settings: string[] = []): Promise<void> {
  if (files.length > 0)
    await git.run([...settings, '--literal-pathspecs', 'reset', '-q', ...FROM_INPUT], {
      input: joined(files.map(({ path }) => path)),
    });
}
