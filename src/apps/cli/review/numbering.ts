// `--hunk N` means what the last `review diff` showed as N. That is remembered here, between the two commands.

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { instancePaths } from '../../../platform/paths.ts';
import type { Diff } from '../../../protocol/contract/review.ts';
import { messageOf, PaddockError } from '../../../protocol/errors.ts';
import { count, warn } from '../output.ts';
import { otherHost } from '../target.ts';
import { type HunkMark, indexNow, marksOf } from './hunks.ts';
import type { OpenReview } from './open.ts';

/** `stage` and `discard` take hunks of the first, and `unstage` of the second. */
type HunkScope = 'unstaged' | 'staged';

/** Null for a diff whose hunks no command takes. */
type Numbering = { scope: HunkScope; marks: HunkMark[] } | null;

/** Each pane has its own, so that an agent's diff does not renumber the user's. */
function fileOf({ root }: OpenReview): string {
  const key = JSON.stringify([otherHost()?.reach.host.name, root, process.env.PADDOCK_PANE]);
  return join(instancePaths().state, 'hunks', createHash('sha1').update(key).digest('hex'));
}

async function numberingOf({ api, place, paths }: OpenReview, { shownScope: scope, bytes }: Diff): Promise<Numbering> {
  if (place.task || scope === 'base' || scope === 'since') return null;
  const marks = marksOf(bytes);
  if (scope !== 'uncommitted') return { scope, marks };
  // With nothing staged, it has the very hunks of the unstaged diff.
  const unstaged = marksOf((await api.review.diff({ ...place, scope: 'unstaged', paths })).bytes);
  const known = new Set(unstaged.map(({ content, position }) => `${content} ${position}`));
  return marks.every(({ content, position }) => known.has(`${content} ${position}`))
    ? { scope: 'unstaged', marks }
    : null;
}

/** Notes a diff that is about to be shown, and says whether its hunks have numbers. */
export async function numberHunks(review: OpenReview, diff: Diff): Promise<boolean> {
  const [file, numbering] = [fileOf(review), await numberingOf(review, diff)];
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, JSON.stringify(numbering), { mode: 0o600 });
  } catch (error) {
    // A full disk is no reason to hide the diff.
    warn(`Its hunks cannot be numbered: ${messageOf(error)}`);
    return false;
  }
  return numbering !== null;
}

function recall(file: string): Numbering {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch {
    return null;
  }
}

/** What the server takes for `--hunk`. It refuses them in turn if the diff changes from here on. */
export async function chooseHunks(review: OpenReview, scope: HunkScope, numbers: number[] | undefined) {
  if (!numbers) return undefined;
  const { api, place, paths } = review;
  const { version, bytes } = await api.review.diff({ ...place, scope, paths });
  const file = fileOf(review);
  // A script that was shown no diff counts the hunks of those paths for itself.
  if (!existsSync(file) && !process.stdin.isTTY) return { version, indexes: numbers.map((number) => number - 1) };

  const refusal = (cause: string) =>
    new PaddockError(
      'stale',
      `${cause} Nothing was changed. \`paddock review diff --scope ${scope}\` numbers the hunks.`,
    );
  const shown = recall(file);
  if (shown?.scope !== scope) throw refusal(`You were not last shown a diff of the ${scope} changes.`);
  const now = marksOf(bytes);
  const indexes = numbers.map((number) => {
    if (number > shown.marks.length) throw refusal(`The last diff had only ${count(shown.marks.length, 'hunk')}.`);
    const index = indexNow(shown.marks, number - 1, now);
    if (index !== -1) return index;
    throw refusal(
      `Hunk ${number} of the last diff has changed since${paths.length > 0 ? ', or is of another path' : ''}.`,
    );
  });
  return { version, indexes };
}
