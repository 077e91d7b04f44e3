import { existsSync } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { digestOf } from '../../git/changes.ts';
import { emptyObject } from '../../git/checkout.ts';
import type { Git } from '../../git/git.ts';
import { checkoutRoot } from '../../platform/project.ts';
import type { WorktreeSettings } from '../../protocol/config.ts';
import { globsOf, ignoredFiles } from './setup.ts';

/** A set-up may read any file, as a build does, so all count unless `setup_files` names some that exist. */
async function trackedInputs(project: Git, { setup, setup_files = [] }: WorktreeSettings, commit: string) {
  const wholeTree = () => project.text(['rev-parse', `${commit}^{tree}`]);
  // Submodules stay at the commits that they were first given.
  if (existsSync(join(checkoutRoot(project.cwd) ?? project.cwd, '.gitmodules'))) return wholeTree();
  if (!setup) return '';
  if (setup_files.length === 0) return wholeTree();
  const nothing = await emptyObject(project, 'tree');
  const named = ['--no-literal-pathspecs', 'diff-tree', '-r', nothing, commit, '--', ...globsOf(setup_files)];
  return (await project.text(named)) || wholeTree();
}

async function copiedInputs(project: Git, { copy = [] }: WorktreeSettings) {
  const describe = async (file: string) => {
    const { size, mtimeMs } = await lstat(join(project.cwd, file));
    return [file, size, mtimeMs];
  };
  return Promise.all((await ignoredFiles(project, copy)).map(describe));
}

/**
 * Stands for all that goes into setting up a checkout of that commit. One that was set up under the same stamp need not be
 * set up again. `project` is in the project's folder of the main checkout.
 */
export async function setupStamp(project: Git, settings: WorktreeSettings, commit: string): Promise<string> {
  const inputs = await Promise.all([trackedInputs(project, settings, commit), copiedInputs(project, settings)]);
  return digestOf(JSON.stringify([settings.setup, settings.ports, inputs]));
}
