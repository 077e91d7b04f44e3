import { join } from 'node:path';
import type { Launcher } from '../../launch/launcher.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import { PROJECT_CONFIG } from '../../platform/project.ts';
import type { MergeOptions } from '../../protocol/contract/checkouts.ts';
import type { Located } from '../checkouts/repositories.ts';
import { projectIn } from '../checkouts/repositories.ts';
import type { Setups } from '../checkouts/setup.ts';
import { copyIgnored } from '../checkouts/setup.ts';
import { refusal } from './plan.ts';
import type { Check, Source } from './source.ts';

/** Runs a project's check on the result of a merge, in a pane. */
export class Checks {
  constructor(
    private readonly setups: Setups,
    private readonly launcher: Launcher,
    private readonly panes: Panes,
  ) {}

  /** The words that set a new checkout up and run the check, if there is one. */
  commandFor(located: Located, { place }: Source, { check: chosen }: MergeOptions): string[] | undefined {
    const { setups } = this;
    const { project } = projectIn(located, place.checkout);
    if (chosen === false) return undefined;
    const { settings, untrusted } = setups.of(project);
    if (chosen === undefined && settings.check && untrusted)
      throw refusal(
        `${PROJECT_CONFIG} has a check that you have not trusted. Run \`paddock trust\`, or merge without a check.`,
      );
    const [check, setup] = [chosen ?? settings.check, untrusted ? undefined : settings.setup];
    return check ? ['/bin/sh', '-c', setup ? `(\n${setup}\n) && (\n${check}\n)` : check] : undefined;
  }

  /** `folder` is a checkout of the result. */
  async start(located: Located, { place }: Source, { folder, pane, command }: Check): Promise<Pane> {
    const { inside, project } = projectIn(located, place.checkout);
    const cwd = join(folder, inside);
    await copyIgnored(located.checkout.git.in(project), this.setups.inForce(project).copy ?? [], cwd);
    return this.launcher.launch({ by: null, id: pane, cwd, project, env: place.env, args: command });
  }

  stop(pane: string): Promise<void> {
    return this.panes.stop(this.panes.all.filter(({ id }) => id === pane));
  }
}
