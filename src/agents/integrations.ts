import { existsSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { LoginEnvironment } from '../platform/login-environment.ts';
import { assertPosix } from '../platform/system.ts';
import type { IntegrationPlan } from '../protocol/contract/agents.ts';
import { messageOf, PaddockError } from '../protocol/errors.ts';
import type { CliRunner } from './cli-runner.ts';
import { writeFiles } from './launch.ts';
import type { Profile } from './profiles.ts';

/** Shows, adds and removes the lasting hooks of CLIs that take none per launch. */
export class Integrations {
  constructor(
    private readonly cli: CliRunner,
    private readonly login: LoginEnvironment,
    private readonly folder: string,
  ) {}

  async integrate(profile: Profile, action: 'show' | 'install' | 'undo'): Promise<IntegrationPlan> {
    const { integration, inject } = profile.adapter;
    if (!integration) {
      const why = inject ? 'Paddock adds its hooks to each launch' : 'Paddock knows no hooks for it';
      throw new PaddockError('refused', `There is nothing to add for ${profile.name}: ${why}.`);
    }
    const folder = join(this.folder, profile.id);
    const files = integration.files({ env: { ...(await this.login.get()), ...profile.env }, folder });
    const [install, uninstall] = [integration.install?.(folder), integration.uninstall];
    const installed = () => Object.keys(files).every(existsSync);
    const remove = () => {
      for (const path of [...Object.keys(files), folder]) rmSync(path, { force: true, recursive: path === folder });
      for (const parent of new Set(Object.keys(files).map(dirname))) {
        // A plugin's own folder, which may have gained a cache.
        if (basename(parent) === 'paddock' && basename(dirname(parent)) === 'plugins')
          rmSync(parent, { force: true, recursive: true });
      }
    };
    if (action === 'install') {
      assertPosix("Agents' hooks");
      const fresh = !installed();
      writeFiles('/', files);
      try {
        if (install && fresh) await this.cli.runner(profile)(install);
      } catch (error) {
        remove();
        throw new PaddockError(
          'refused',
          `${profile.name} refused the integration, so it was removed: ${messageOf(error)}`,
        );
      }
    } else if (action === 'undo' && installed()) {
      if (uninstall) await this.cli.runner(profile)(uninstall);
      remove();
    }
    return {
      installed: installed(),
      benefit: integration.benefit,
      files: Object.entries(files).map(([path, content]) => ({ path, content })),
      install: install ? [...profile.command, ...install] : null,
      uninstall: uninstall ? [...profile.command, ...uninstall] : null,
    };
  }
}
