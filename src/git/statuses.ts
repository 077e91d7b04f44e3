// Starting a git holds the server up for longer than a status takes, so one git asks several checkouts.

import { lstat } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { mapFewAtOnce } from '../platform/concurrency.ts';
import { type Checkout, STATUS, type Status, statusIn, statusOf } from './checkout.ts';
import { asField, asText } from './git.ts';

/** More in one run of git could outlast its time limit in a large repository, and would leave a core idle. */
const CHECKOUTS_AT_ONCE = 17;

/** A heading starts each checkout's answer. */
const HEADINGS = ['--branch', '--no-ahead-behind'];

async function inOneRun(checkouts: Checkout[]): Promise<Status[][]> {
  const [first] = checkouts;
  if (!first || checkouts.length === 1) return [];
  const paths = checkouts.flatMap(({ path }) => ['-c', `paddock.checkout=${path}`]);
  // Inside a linked worktree, it would take that one for each of them.
  const outside = first.git.in(parse(first.path).root);
  const fields = await outside.fields([...paths, 'for-each-repo', '--config=paddock.checkout', ...STATUS, ...HEADINGS]);
  const answers: Status[][] = [];
  for (const field of fields) {
    if (field.startsWith('## ')) answers.push([]);
    else answers.at(-1)?.push(statusIn(field));
  }
  return answers;
}

/** For checkouts that share an environment. One that cannot be read fails its run, and then each is asked alone. */
export async function statusesOf(checkouts: Checkout[]): Promise<(Status[] | Error)[]> {
  const runs: Checkout[][] = [];
  for (let start = 0; start < checkouts.length; start += CHECKOUTS_AT_ONCE)
    runs.push(checkouts.slice(start, start + CHECKOUTS_AT_ONCE));
  const answers = await mapFewAtOnce(runs, async (run) => {
    const together = await inOneRun(run).catch(() => []);
    if (together.length === run.length) return together;
    return mapFewAtOnce(run, (checkout) => statusOf(checkout).catch((error: Error) => error));
  });
  return answers.flat(1);
}

/** Changes whenever what that status stands for does, even if a file keeps its size and its date. */
export async function stampOf({ path: root, git }: Checkout, { path, code }: Status): Promise<string> {
  const stats = await lstat(Buffer.from(`${asField(root)}/${path}`, 'latin1')).catch(() => null);
  if (!stats) return 'none';
  const isSubmodule = stats.isDirectory() && code !== '??' && code !== '!!';
  const commit = isSubmodule ? await git.in(join(root, asText(path))).commit('HEAD') : '';
  return `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.mode} ${commit}`;
}
