// The ignored files that a project's `copy` names often hold secrets, so they enter a sandbox only if the user allows that.

import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { quote } from 'shlex';
import { Git } from '../../git/git.ts';
import type { SandboxRequest } from '../../sandboxes/sandboxes.ts';
import type { Setups } from '../checkouts/setup.ts';
import { copyIgnored, ignoredFiles } from '../checkouts/setup.ts';
import type { TaskRecord } from './record.ts';
import type { SandboxSpecs } from './sandbox-specs.ts';

const NAMED_FILES = 20;

export class SandboxCopies {
  constructor(
    private readonly setups: Setups,
    private readonly specs: SandboxSpecs,
    /** Holds a folder for each pane, which goes with that. */
    private readonly paneFolders: string,
  ) {}

  areAllowed(task: TaskRecord): boolean {
    return this.#patternsFor(task).length > 0 && this.specs.settings(task.project).copy;
  }

  async withheldFrom(task: TaskRecord): Promise<string[]> {
    if (this.areAllowed(task)) return [];
    return (await ignoredFiles(Git.at(task.project), this.#patternsFor(task))).slice(0, NAMED_FILES);
  }

  /** Has a line copy them in first. The host never writes in a clone, where any name may have been made a link. */
  async before(task: TaskRecord, pane: string, request: SandboxRequest, line: string) {
    if (!this.areAllowed(task)) return { request, line };
    const folder = join(this.paneFolders, pane, 'copy');
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await copyIgnored(Git.at(task.project), this.#patternsFor(task), folder);
    return {
      request: { ...request, mounts: [...request.mounts, { path: folder, copied: true }] },
      line: `cp -Rn ${quote(folder)}/. .\n${line}`,
    };
  }

  #patternsFor({ checkout, project }: TaskRecord): string[] {
    return checkout === 'clone' ? (this.setups.inForce(project).copy ?? []) : [];
  }
}
