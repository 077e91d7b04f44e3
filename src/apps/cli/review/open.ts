import { relative, resolve } from 'node:path';
import { holding } from '../../../client/checkouts.ts';
import { checkoutRoot } from '../../../platform/project.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import { connectTo } from '../checkouts.ts';
import { otherHost } from '../target.ts';

/** Paths are relative to this directory, or to the same one in the named checkout. */
export async function openReview(
  { checkout, task: named }: { checkout?: string; task?: string },
  typed: string[] = [],
  { orTask = false } = {},
) {
  const { api, place: where } = await connectTo(checkout, { orTask });
  const place = { ...where, task: named ? (await api.tasks.get({ task: named })).id : where.task };
  const found = otherHost()
    ? holding(await api.checkouts.names(where), where.checkout)?.path
    : checkoutRoot(place.checkout);
  const root = found ?? place.checkout;
  const paths = typed.map((text) => {
    // As from a shell variable that is not set. It would stand for every file.
    if (text === '') throw new PaddockError('invalid', 'A path is empty. Write . for this whole folder.');
    const path = relative(root, resolve(place.checkout, text));
    if (path.split('/')[0] === '..') throw new PaddockError('invalid', `${text} is outside the checkout ${root}.`);
    return path;
  });
  return { api, place, root, paths: paths.includes('') ? [] : paths };
}

/** For a command that also works on a task in a sandbox. */
export const openAnyReview = (options: Parameters<typeof openReview>[0], typed?: string[]) =>
  openReview(options, typed, { orTask: true });

export type OpenReview = Awaited<ReturnType<typeof openReview>>;
