// What the commands for checkouts share.

import { existsSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { holding, settingLines, suggestionHeading, UNTRUSTED } from '../../client/checkouts.ts';
import type { CheckoutInfo } from '../../protocol/checkout.ts';
import type { WorktreeSettings } from '../../protocol/config.ts';
import type { ProjectSetup } from '../../protocol/contract/checkouts.ts';
import type { Api } from '../../protocol/contract/index.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { allNamed, severalTasks } from '../../protocol/names.ts';
import { didYouMean } from '../../protocol/suggest.ts';
import type { Task } from '../../protocol/task.ts';
import { agrees } from './confirm.ts';
import { connect } from './connect.ts';
import { fromHome, warn } from './output.ts';
import { otherHost, pathThere } from './target.ts';

type Named = Pick<CheckoutInfo, 'branch' | 'path'>;

export const CHECKOUT_HELP = "the checkout's branch or path, or its task's title or id";

export const here = (checkout = pathThere()) => ({ checkout, env: process.env as Record<string, string> });

export const nameOf = ({ branch, path }: Named): string => branch ?? fromHome(path);

/** A checkout by its branch or its path, or by any name of its task. A task with no worktree is given as that task. */
async function findWork(api: Api, checkouts: Named[], reference: string): Promise<Named | Task> {
  const path = otherHost() ? pathThere(reference) : existsSync(reference) ? realpathSync.native(reference) : reference;
  const at = (wanted: string) => checkouts.find((checkout) => checkout.path === wanted);
  const found = checkouts.find(({ branch }) => branch === reference) ?? at(path);
  if (found) return found;
  const tasks = allNamed(reference, await api.tasks.list({ path: pathThere() }), ({ id, title, branch, project }) => [
    [id, title, branch],
    basename(project),
  ]);
  const [task, other] = tasks;
  if (other)
    throw severalTasks(
      reference,
      tasks.map(({ id, branch }) => `${id} (${branch})`),
    );
  if (task) return at(task.files) ?? task;
  const branches = checkouts.flatMap(({ branch }) => branch ?? []);
  const advice = didYouMean(reference, branches) || ' `paddock worktree ls` lists them.';
  throw new PaddockError('not-found', `There is no checkout "${reference}".${advice}`);
}

const noWorktree = ({ title, checkout, sandbox }: Task) =>
  new PaddockError(
    'refused',
    `"${title}" is a task ${checkout === 'clone' ? `with a clone in a ${sandbox} sandbox` : 'with no worktree now'}. \`paddock task --help\` lists what can be done with it.`,
  );

export async function findCheckout(api: Api, checkouts: Named[], reference: string): Promise<Named> {
  const found = await findWork(api, checkouts, reference);
  if ('id' in found) throw noWorktree(found);
  return found;
}

export type Work = ReturnType<typeof here> & { task?: string | undefined };

/**
 * The named checkout, at the directory that this command is in if it has that. With `orTask`, for what can be done to a
 * task's commits alone, it may be a task that has no worktree.
 */
export async function placeOf(api: Api, reference: string, { orTask = false } = {}): Promise<Work> {
  const checkouts = await api.checkouts.names(here());
  const found = await (orTask ? findWork : findCheckout)(api, checkouts, reference);
  if ('id' in found) return { ...here(), task: found.id };
  const around = holding(checkouts, pathThere());
  const same = found.path + pathThere().slice(around?.path.length);
  return here(around && (otherHost() || existsSync(same)) ? same : found.path);
}

/** Connects, and gives the named checkout, or else this one. */
export async function connectTo(reference: string | undefined, options?: { orTask: boolean }) {
  const { api } = await connect();
  const place: Work = reference === undefined ? here() : await placeOf(api, reference, options);
  return { api, place };
}

/** Shows the settings that the user can agree to, if there are any. Gives what to ask, and what to give `trust` then. */
export function showSetup({
  settings,
  untrusted,
  suggested,
}: ProjectSetup): { question: string; digest: string } | null {
  const show = (heading: string, shown: WorktreeSettings) =>
    process.stderr.write(
      `${heading}\n${settingLines(shown)
        .map((line) => `  ${line}\n`)
        .join('')}`,
    );
  if (untrusted) {
    show('paddock.toml asks for this in checkouts:', settings);
    return { question: 'Trust these settings, and run their commands?', digest: untrusted };
  }
  if (!suggested) return null;
  show(suggestionHeading(suggested), suggested.settings);
  return { question: 'Add them to paddock.toml, and run their commands?', digest: suggested.digest };
}

const SUGGESTED = '`paddock trust` offers settings to set up and check the checkouts of this project.';
const SLOW = "This project's set-up is slow. `paddock trust` offers settings to keep a checkout ready.";

/** Asks a person at a terminal. No flag answers this: that takes `paddock trust`. */
export async function offerTrust(api: Api, place: ReturnType<typeof here>, { suggests = true } = {}): Promise<void> {
  const setup = await api.checkouts.setup(place);
  const { isTTY } = process.stdin;
  const offered = setup.suggested?.offered;
  const isNew = suggests && (offered === null || (offered === 'hinted' && isTTY));
  if (!setup.untrusted && !isNew) return;
  const offer = isTTY ? showSetup(setup) : null;
  if (offer && (await agrees(offer.question))) return api.checkouts.trust({ ...place, digest: offer.digest });
  warn(setup.untrusted ? UNTRUSTED : setup.suggested?.slowSeconds ? SLOW : SUGGESTED);
  // An agent's no is not the user's, so it is refused. The checkout is made all the same.
  if (isNew) await api.checkouts.noteOffer({ ...place, outcome: isTTY ? 'declined' : 'hinted' }).catch(() => {});
}
