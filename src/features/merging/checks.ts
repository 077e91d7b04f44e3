import { join } from 'node:path';
import { addSubmodules } from '../../git/submodules.ts';
import type { Launcher } from '../../launch/launcher.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import { PROJECT_CONFIG } from '../../platform/project.ts';
import type { JobEnding } from '../checkouts/jobs.ts';
import { jobEnding, startedPane, withoutInput } from '../checkouts/jobs.ts';
import type { Located } from '../checkouts/repositories.ts';
import { projectIn, submoduleHomes } from '../checkouts/repositories.ts';
import type { Setups } from '../checkouts/setup.ts';
import { copyIgnored } from '../checkouts/setup.ts';
import { refusal } from './plan.ts';
import type { Scratch, Scratches } from './scratch.ts';
import type { Check, Source } from './source.ts';

/** Runs a project's check on the result of a merge, in a pane. */
export class Checks {
  constructor(
    private readonly setups: Setups,
    private readonly scratches: Scratches,
    private readonly launcher: Launcher,
    private readonly panes: Panes,
    /** The time limit of a project's checks. */
    private readonly minutesFor: (project: string) => number,
  ) {}

  /** The line that sets a new checkout up and runs the check, if there is one. */
  lineFor(project: string, chosen: string | false | undefined): string | undefined {
    if (chosen === false) return undefined;
    const { settings, untrusted } = this.setups.of(project);
    if (chosen === undefined && settings.check && untrusted)
      throw refusal(
        `${PROJECT_CONFIG} has a check that you have not trusted. Run \`paddock trust\`, or merge without a check.`,
      );
    const [check, setup] = [chosen ?? settings.check, untrusted ? undefined : settings.setup];
    const line = check && setup ? `(\n${setup}\n) && (\n${check}\n)` : check;
    // Whoever names a command of their own may mean to answer it.
    return line && chosen === undefined ? withoutInput(line) : line;
  }

  /** In the source's sandbox, if it has one. */
  async start(
    located: Located,
    source: Source,
    scratch: Scratch,
    check: Omit<Check, 'folder' | 'pane'>,
  ): Promise<Pane> {
    const { place, sandbox } = source;
    const { pane, path, clone } = scratch;
    if (sandbox && clone) return sandbox.startCheck({ ...check, pane, folder: clone });
    await this.scratches.checkOut(located.checkout, scratch, check.commit);
    for (const home of submoduleHomes(located, check.into)) await addSubmodules(home, path);
    const { inside, project } = projectIn(located, place.checkout);
    const cwd = join(path, inside);
    await copyIgnored(located.checkout.git.in(project), this.setups.inForce(project).copy ?? [], cwd);
    return this.launcher.launch({
      by: null,
      id: pane,
      name: `merge-check-${pane.slice(0, 6)}`,
      cwd,
      project,
      env: place.env,
      args: ['/bin/sh', '-c', check.line],
    });
  }

  /** A check that an earlier server did not get to start counts as lost. */
  async ending(project: string, { pane: id }: Scratch, signal: AbortSignal): Promise<JobEnding> {
    const pane = startedPane(this.panes, id);
    return pane ? jobEnding(this.panes, pane, this.minutesFor(project), signal) : 'lost';
  }
}
