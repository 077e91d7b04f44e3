// The last step of a merge: its branch is fast-forwarded to a finished result. Whatever goes wrong before changes nothing.

import { branchIn } from '../../git/base.ts';
import { type Checkout, checkoutAt, operationIn, statusOf } from '../../git/checkout.ts';
import { asField, asText, partOf } from '../../git/git.ts';
import { listed } from '../../protocol/text.ts';
import type { Located } from '../checkouts/repositories.ts';
import type { AddedSettings } from './added-settings.ts';
import { addedSettings, keepingAddedSettings } from './added-settings.ts';
import { PLAIN } from './combine.ts';
import { refusal } from './plan.ts';

const FAST_FORWARD = [
  '-q',
  '--ff-only',
  '--no-squash',
  '--no-autostash',
  '--no-overwrite-ignore',
  '--no-verify-signatures',
];

const MOST_NAMED_BYTES = 16_000;

export interface Advance {
  into: string;
  from: string;
  to: string;
}

type Holder = Checkout & { added: AddedSettings[] };

/** Git looks at a few named files far sooner than at all, but an argument is UTF-8, and a command line is short. */
const canBeNamed = (files: string[]) =>
  files.join(' ').length <= MOST_NAMED_BYTES && files.every((file) => asField(asText(file)) === file);

/** The checkout that has the branch, if any does. It throws if that could not take the result. */
export async function holderOf({ checkout, all }: Located, { into, from, to }: Advance): Promise<Holder | null> {
  const worktree = all.find((other) => !other.removed && branchIn(other) === into);
  if (!worktree) return null;
  const holder = checkoutAt(worktree.path, checkout.git.env);
  const operation = await operationIn(holder);
  if (operation) throw refusal(`A ${operation} of ${into} is in progress in ${holder.path}. Finish or abort it first.`);
  const changing = await holder.git.fields([
    'diff-tree',
    '-r',
    '-z',
    '--name-only',
    '--ignore-submodules=all',
    from,
    to,
  ]);
  const statuses = await statusOf(holder, '--', ...(canBeNamed(changing) ? changing.map(asText) : []));
  const paths = new Set(changing);
  const changed = statuses.filter(({ path }) => paths.has(path));
  const added = await Promise.all(changed.map((status) => addedSettings(holder, status, to)));
  const inTheWay = changed.filter((_, index) => !added[index]).map(({ path }) => asText(path));
  if (inTheWay.length === 0) return { ...holder, added: added.filter((file) => file !== null) };
  throw refusal(
    `That would overwrite uncommitted work in ${holder.path}: ${listed(inTheWay)}. Commit or discard it first.`,
  );
}

/** What a later server waits for with `gitsEnded`. */
export const operationOf = (commit: string): string => `merge-${commit}`;

/** No hook of the user's runs for work that is not trusted. */
export async function advance(
  checkout: Checkout,
  holder: Holder | null,
  { into, from, to }: Advance,
  { names, isTrusted }: { names: string[]; isTrusted: boolean },
): Promise<void> {
  const settings = [...partOf(operationOf(to)), ...(isTrusted ? [] : PLAIN)];
  await (holder
    ? keepingAddedSettings(holder, holder.added, () => holder.git.run([...settings, 'merge', ...FAST_FORWARD, to]))
    : checkout.git.run([...settings, 'update-ref', '-m', `merge ${listed(names)}`, `refs/heads/${into}`, to, from]));
}
