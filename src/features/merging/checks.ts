import { join } from 'node:path';
import { addSubmodules } from '../../git/submodules.ts';
import type { Launcher } from '../../launch/launcher.ts';
import type { Panes } from '../../panes/panes.ts';
import { PROJECT_CONFIG } from '../../platform/project.ts';
import { listed } from '../../protocol/text.ts';
import type { JobEnding } from '../checkouts/jobs.ts';
import { jobEnding, shellJob, startedPane, withoutInput } from '../checkouts/jobs.ts';
import type { Located } from '../checkouts/repositories.ts';
import { projectIn, submoduleHomes } from '../checkouts/repositories.ts';
import type { Setups } from '../checkouts/setup.ts';
import { copyIgnored } from '../checkouts/setup.ts';
import { setupStamp } from '../checkouts/setup-stamp.ts';
import type { Batch, Lines } from './batch.ts';
import { listingLine } from './kept-setup.ts';
import { refusal } from './plan.ts';
import type { Scratch, Scratches } from './scratch.ts';
import type { Source } from './source.ts';

const inTurn = (first: string, second: string) => `(\n${first}\n) && (\n${second}\n)`;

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

  /** The lines that set a new checkout up and run the check. There is no set-up without a check. */
  linesFor(project: string, chosen: string | false | undefined): Lines {
    if (chosen === false) return {};
    const { settings, untrusted } = this.setups.of(project);
    if (chosen === undefined && settings.check && untrusted)
      throw refusal(
        `${PROJECT_CONFIG} has a check that you have not trusted. Run \`paddock trust\`, or merge without a check.`,
      );
    const [check, setup] = [chosen ?? settings.check, untrusted ? undefined : settings.setup];
    // Whoever names a command of their own may mean to answer it.
    const unattended = (line: string | undefined) => (line && chosen === undefined ? withoutInput(line) : line);
    return check ? { line: unattended(check), setup: unattended(setup) } : {};
  }

  /**
   * In the source's sandbox, if it has one. `titles` are those of the work in the commit. `noteScratch` hears where, before
   * anything runs there.
   */
  async start(
    located: Located,
    { place, sandbox }: Source,
    { common, into, line = '', setup }: Batch,
    { commit, titles }: { commit: string; titles: string[] },
    noteScratch: (scratch: Scratch) => void,
  ): Promise<Scratch> {
    const { scratches } = this;
    const purpose = `Merge check: ${listed(titles, 3)}`;
    if (sandbox) {
      const scratch = scratches.reserve(common, { clones: sandbox.root });
      noteScratch(scratch);
      const folder = scratch.clone as string;
      const script = setup ? inTurn(setup, line) : line;
      await sandbox.startCheck({ commit, into, pane: scratch.pane, purpose, folder, line, script });
      return scratch;
    }

    const { checkout } = located;
    const { inside, project } = projectIn(located, place.checkout);
    const settings = { ...this.setups.inForce(project), setup };
    const stamp = setup && settings.setup_files && (await setupStamp(checkout.git.in(project), settings, commit));
    const kept = await scratches.reuse(checkout, project, stamp, commit);
    const scratch = kept ?? scratches.reserve(common, { setup: stamp ? { project, stamp } : undefined });
    noteScratch(scratch);
    const { pane, path } = scratch;
    const cwd = join(path, inside);
    await scratches.checkOut(checkout, scratch, commit);
    for (const home of submoduleHomes(located, into)) await addSubmodules(home, path);
    await copyIgnored(checkout.git.in(project), settings.copy ?? [], cwd);
    const script = kept || !setup ? line : inTurn(setup, stamp ? `${listingLine(scratch)}\n${line}` : line);
    await this.launcher.launch({
      by: null,
      id: pane,
      name: `merge-check-${pane.slice(0, 6)}`,
      cwd,
      project,
      env: place.env,
      purpose,
      ...shellJob(line, script),
    });
    return scratch;
  }

  /** A check that an earlier server did not get to start counts as lost. */
  async ending(project: string, { pane: id }: Scratch, signal: AbortSignal): Promise<JobEnding> {
    const pane = startedPane(this.panes, id);
    return pane ? jobEnding(this.panes, pane, this.minutesFor(project), signal) : 'lost';
  }
}
