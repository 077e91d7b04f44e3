import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { contentStamp, digestOf } from '../../git/changes.ts';
import { emptyObject } from '../../git/checkout.ts';
import type { Git } from '../../git/git.ts';
import { checkoutRoot } from '../../platform/project.ts';
import type { WorktreeSettings } from '../../protocol/config.ts';
import { globsOf, ignoredFiles } from './setup.ts';

/** They decide what git writes for other files, which it does not write again when only these change. */
const SHAPING_FILES = [':(top,glob)**/.gitattributes', ':(top).gitmodules'];

/** A set-up may read any file, as a build does, so all count unless `setup_files` names some that exist. */
async function trackedInputs(project: Git, { setup, setup_files = [] }: WorktreeSettings, commit: string) {
  const wholeTree = () => project.text(['rev-parse', `${commit}^{tree}`]);
  const root = project.in(checkoutRoot(project.cwd) ?? project.cwd);
  // A checkout gets the submodules that the user has at the time, and they stay at those commits.
  if (existsSync(join(root.cwd, '.gitmodules')))
    return Promise.all([wholeTree(), root.ask('submodule', 'status', '--recursive')]);
  if (setup && setup_files.length === 0) return wholeTree();
  const nothing = await emptyObject(project, 'tree');
  const versionsOf = (pathspecs: string[]) =>
    project.text(['--no-literal-pathspecs', 'diff-tree', '-r', nothing, commit, '--', ...pathspecs]);
  const [shaping, named] = await Promise.all([versionsOf(SHAPING_FILES), setup && versionsOf(globsOf(setup_files))]);
  return setup && !named ? wholeTree() : [shaping, named];
}

async function copiedInputs(project: Git, { copy = [] }: WorktreeSettings) {
  const describe = async (file: string) => [file, await contentStamp({ path: project.cwd }, file)];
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
