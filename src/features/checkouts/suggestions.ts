// Offers settings for checkouts to a project that has none.

import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { digestOf } from '../../git/changes.ts';
import { asText, type Git } from '../../git/git.ts';
import { PROJECT_CONFIG } from '../../platform/project.ts';
import type { Table } from '../../platform/store.ts';
import { projectConfig, type WorktreeSettings } from '../../protocol/config.ts';
import type { OfferOutcome, ProjectSetup } from '../../protocol/contract/checkouts.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Setups } from './setup.ts';
import { commandsFor, type ProjectFiles, TELLING_FILES } from './toolchains.ts';

/** Of a larger file, as of one that cannot be read, only its name counts. */
const LARGEST_READ = 16 * 1024 * 1024;

/** Only those that git tracks, since a new checkout has no others. */
async function tellingFiles(git: Git): Promise<ProjectFiles> {
  const tracked = await git.fields(['ls-files', '-z', '--', ...TELLING_FILES]);
  const files: ProjectFiles = {};
  for (const name of TELLING_FILES.filter((name) => tracked.includes(name))) {
    const path = join(git.cwd, name);
    const stats = await stat(path).catch(() => null);
    if (!stats?.isFile()) continue;
    const bytes = stats.size > LARGEST_READ ? undefined : await readFile(path).catch(() => undefined);
    files[name] = new TextDecoder().decode(bytes);
  }
  return files;
}

/** As globs that match just those files. */
async function ignoredEnvFiles(git: Git): Promise<string[]> {
  // With `--directory`, git does not go into a folder that is ignored as a whole, such as node_modules.
  const ignored = await git.fields(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  return ignored
    .map(asText)
    .filter((path) => /(^|\/)\.env(\.[^/]+)?$/.test(path))
    .map((path) => path.replace(/[*?[\\]|^~/g, '\\$&'));
}

async function settingsFor(git: Git): Promise<WorktreeSettings> {
  const [files, copy] = await Promise.all([tellingFiles(git), ignoredEnvFiles(git)]);
  const found = Object.entries({ copy: copy.length > 0 ? copy : undefined, ...commandsFor(files) });
  // Parsed as the file will be, so that the keys have the same order, and the digest is the same.
  return projectConfig.parse({ worktrees: Object.fromEntries(found.filter(([, value]) => value)) }).worktrees;
}

const keyOf = (project: string) => `suggested ${project}`;

/** Each method's `git` is in the project's folder. */
export class Suggestions {
  constructor(
    private readonly setups: Setups,
    private readonly outcomes: Table<OfferOutcome>,
  ) {}

  async setupOf(git: Git): Promise<ProjectSetup> {
    const own = this.setups.of(git.cwd);
    // A project's folder may be on another branch only.
    const settings = Object.keys(own.settings).length === 0 && existsSync(git.cwd) ? await settingsFor(git) : {};
    if (Object.keys(settings).length === 0) return { ...own, suggested: null };
    const offered = this.outcomes.get(keyOf(git.cwd)) ?? null;
    return { ...own, suggested: { settings, digest: digestOf(JSON.stringify(settings)), offered } };
  }

  noteOffer(project: string, outcome: OfferOutcome): void {
    if (this.outcomes.get(keyOf(project)) !== 'declined') this.outcomes.put(keyOf(project), outcome);
  }

  /** Trusts the project's settings. If it has none, the suggested ones are first added to its file. */
  async trust(git: Git, digest: string): Promise<void> {
    const project = git.cwd;
    const { editFile, withTable } = await import('../../platform/config/edit.ts');
    const { suggested } = await this.setupOf(git);
    // Asked again, since the user may have written some meanwhile.
    if (Object.keys(this.setups.of(project).settings).length === 0) {
      if (suggested?.digest !== digest)
        throw new PaddockError('stale', 'The settings have changed since they were shown. Read them again.');
      const add = (text: string) => withTable(text, 'worktrees', suggested.settings);
      editFile(join(project, PROJECT_CONFIG), projectConfig, add, 0o644);
    }
    this.setups.trust(project, digest);
  }
}
