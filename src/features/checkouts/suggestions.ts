// Offers settings for checkouts to a project that has none, and spare checkouts to one whose set-up is slow.

import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { digestOf } from '../../git/changes.ts';
import { asText, type Git } from '../../git/git.ts';
import { hurried } from '../../platform/hurry.ts';
import { PROJECT_CONFIG } from '../../platform/project.ts';
import type { Table } from '../../platform/store.ts';
import { projectConfig, type WorktreeSettings } from '../../protocol/config.ts';
import type { OfferOutcome, ProjectSetup, Suggestion } from '../../protocol/contract/checkouts.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Setups } from './setup.ts';
import { BUILD_FILES, setupFilesFor } from './setup-files.ts';
import { commandsFor, type ProjectFiles, TELLING_FILES } from './toolchains.ts';

/** Of a larger file, as of one that cannot be read, only its name counts. */
const LARGEST_READ = 16 * 1024 * 1024;

/** A set-up that takes this long is worth the disk that a spare checkout takes. */
const SLOW_MS = hurried('slow-set-up', 8000);

/** The text of each, by its path. Only those that git tracks, since a new checkout has no others. */
async function trackedFiles(git: Git, globs: readonly string[]): Promise<Record<string, string>> {
  const pathspecs = globs.map((glob) => `:(glob)${glob}`);
  const files: Record<string, string> = {};
  for (const name of (await git.fields(['--no-literal-pathspecs', 'ls-files', '-z', '--', ...pathspecs])).map(asText)) {
    const path = join(git.cwd, name);
    const stats = await stat(path).catch(() => null);
    if (!stats?.isFile()) continue;
    const bytes = stats.size > LARGEST_READ ? undefined : await readFile(path).catch(() => undefined);
    files[name] = new TextDecoder().decode(bytes);
  }
  return files;
}

const tellingFiles = (git: Git): Promise<ProjectFiles> => trackedFiles(git, TELLING_FILES);

/** As globs that match just those files. */
async function ignoredEnvFiles(git: Git): Promise<string[]> {
  // With `--directory`, git does not go into a folder that is ignored as a whole, such as node_modules.
  const ignored = await git.fields(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  return ignored
    .map(asText)
    .filter((path) => /(^|\/)\.env(\.[^/]+)?$/.test(path))
    .map((path) => path.replace(/[*?[\\]|^~/g, '\\$&'));
}

/** Parsed as the file will be, so that the keys have the same order, and the digest is the same. */
const inFileOrder = (worktrees: object): WorktreeSettings => projectConfig.parse({ worktrees }).worktrees;

async function settingsFor(git: Git): Promise<WorktreeSettings> {
  const [files, copy] = await Promise.all([tellingFiles(git), ignoredEnvFiles(git)]);
  const found = Object.entries({ copy: copy.length > 0 ? copy : undefined, ...commandsFor(files) });
  return inFileOrder(Object.fromEntries(found.filter(([, value]) => value)));
}

/** `setup_files` only where the set-up is one that Paddock would have suggested, and so knows. */
async function speedUpsFor(git: Git, { setup, setup_files }: WorktreeSettings): Promise<WorktreeSettings> {
  const files = await tellingFiles(git);
  const atAnyDepth = BUILD_FILES.map((name) => `**/${name}`);
  const isKnown = !setup_files && commandsFor(files).setup === setup;
  const named = isKnown && setupFilesFor(files, await trackedFiles(git, atAnyDepth));
  return { ...(named && { setup_files: named }), spares: 1 };
}

const isEmpty = (settings: WorktreeSettings) => Object.keys(settings).length === 0;

/** Each method's `git` is in the project's folder. */
export class Suggestions {
  constructor(
    private readonly setups: Setups,
    private readonly outcomes: Table<OfferOutcome>,
  ) {}

  async setupOf(git: Git): Promise<ProjectSetup> {
    const own = this.setups.of(git.cwd);
    // A project's folder may be on another branch only.
    const found = own.untrusted || !existsSync(git.cwd) ? null : await this.#suggest(git, own.settings);
    if (!found || isEmpty(found.settings)) return { ...own, suggested: null };
    const offered = this.outcomes.get(this.#keyOf(git.cwd)) ?? null;
    return { ...own, suggested: { ...found, digest: digestOf(JSON.stringify(found.settings)), offered } };
  }

  noteOffer(project: string, outcome: OfferOutcome): void {
    const key = this.#keyOf(project);
    if (this.outcomes.get(key) !== 'declined') this.outcomes.put(key, outcome);
  }

  /** Trusts the project's settings. Given the digest of suggested ones, it first adds those to its file. */
  async trust(git: Git, digest: string): Promise<void> {
    const project = git.cwd;
    const { editFile, withTable } = await import('../../platform/config/edit.ts');
    const { settings, suggested } = await this.setupOf(git);
    // Read again, since the user may have written some meanwhile.
    const isSame = isDeepStrictEqual(this.setups.of(project).settings, settings);
    if (isSame && suggested?.digest === digest) {
      const add = (text: string) => withTable(text, 'worktrees', suggested.settings);
      editFile(join(project, PROJECT_CONFIG), projectConfig, add, 0o644);
      return this.setups.trust(project, digestOf(JSON.stringify(inFileOrder({ ...settings, ...suggested.settings }))));
    }
    if (isEmpty(settings))
      throw new PaddockError('stale', 'The settings have changed since they were shown. Read them again.');
    this.setups.trust(project, digest);
  }

  async #suggest(git: Git, own: WorktreeSettings): Promise<Pick<Suggestion, 'settings' | 'slowSeconds'> | null> {
    if (isEmpty(own)) return { settings: await settingsFor(git) };
    if (!own.setup || own.spares !== undefined) return null;
    const slowSeconds = await this.setups.lastSeconds(git.cwd);
    return 1000 * slowSeconds >= SLOW_MS ? { settings: await speedUpsFor(git, own), slowSeconds } : null;
  }

  /** Each of the two offers is made once. */
  #keyOf(project: string): string {
    return `${isEmpty(this.setups.of(project).settings) ? 'suggested' : 'suggested for speed'} ${project}`;
  }
}
