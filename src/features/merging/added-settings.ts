// Settings that the user has accepted are in paddock.toml, uncommitted. Git would refuse any merge that changes that
// file too, so they are put on top of the merge's version of it.

import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Checkout, Status } from '../../git/checkout.ts';
import { asText } from '../../git/git.ts';
import { parseConfig, readConfigText } from '../../platform/config/parse.ts';
import { PROJECT_CONFIG } from '../../platform/project.ts';
import { projectConfig } from '../../protocol/config.ts';

export interface AddedSettings {
  /** From the checkout's root. */
  path: string;
  /** Its entry in the result, as `git update-index --cacheinfo` takes it. */
  entry: string;
  /** Its text now, and after the merge. */
  before: string;
  after: string;
}

const editing = () => import('../../platform/config/edit.ts');

const settingsIn = (text: string) => parseConfig(PROJECT_CONFIG, text, projectConfig).worktrees;

async function addedTo({ git, path: root }: Checkout, path: string, result: string, isTracked: boolean) {
  const { withTable } = await editing();
  const textIn = async (commit: string) => `${await git.look(['cat-file', '--filters', `${commit}:${path}`])}`;
  const [mode, , object] = (await git.text(['ls-tree', result, '--', path])).split(/\s/);
  if (!mode?.startsWith('100') || !lstatSync(join(root, path)).isFile()) return null;
  const [before, committed] = [readConfigText(join(root, path)), isTracked ? await textIn('HEAD') : ''];
  const added = settingsIn(before);
  const isAllThatChanged =
    Object.keys(settingsIn(committed)).length === 0 && withTable(committed, 'worktrees', added) === before;
  const merged = await textIn(result);
  const [theirs, ours] = [settingsIn(merged), added].map((settings) => JSON.stringify(settings));
  if (!isAllThatChanged || (theirs !== '{}' && theirs !== ours)) return null;
  const after = theirs === ours ? merged : withTable(merged, 'worktrees', added);
  return { path, entry: `${mode},${object},${path}`, before, after };
}

/** Null unless this is a paddock.toml that has only gained `[worktrees]`, and the result has no other such settings. */
export async function addedSettings(holder: Checkout, status: Status, result: string): Promise<AddedSettings | null> {
  const path = asText(status.path);
  if (basename(path) !== PROJECT_CONFIG || (status.code !== '??' && status.code !== ' M')) return null;
  // A file that cannot be read or parsed is in the way like any other.
  return addedTo(holder, path, result, status.code === ' M').catch(() => null);
}

/**
 * Git leaves a file alone if the index has its new version already. So the settings are in the file at every moment,
 * and a crash cannot lose them.
 */
export async function keepingAddedSettings(holder: Checkout, files: AddedSettings[], merge: () => Promise<unknown>) {
  if (files.length === 0) return void (await merge());
  const { editFile } = await editing();
  const replace = (path: string, from: string, to: string) =>
    editFile(join(holder.path, path), projectConfig, (text) => (text === from ? to : text));
  try {
    for (const { path, entry, before, after } of files) {
      replace(path, before, after);
      await holder.git.run(['update-index', '--add', '--cacheinfo', entry]);
    }
    await merge();
  } catch (error) {
    for (const { path, before, after } of files) {
      replace(path, after, before);
      await holder.git.run(['--literal-pathspecs', 'reset', '-q', '--', path]);
    }
    throw error;
  }
}
