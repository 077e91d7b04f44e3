// What Paddock asks of an agent's CLI outside a pane: its models, adding or removing an integration, and any other run.

import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { withoutMarkers } from '../panes/environment.ts';
import type { LoginEnvironment } from '../platform/login-environment.ts';
import { signal } from '../platform/processes.ts';
import { asProgram, type Environment } from '../platform/programs.ts';
import type { Table } from '../platform/store.ts';
import { assertPosix, SYSTEM } from '../platform/system.ts';
import type { IntegrationPlan, Model, ModelCatalog } from '../protocol/contract/agents.ts';
import { messageOf, PaddockError } from '../protocol/errors.ts';
import { ONE_SHOT_FOLDER, type RunCli } from './adapter.ts';
import { AGENT_MARKERS } from './adapters.ts';
import { locate, writeFiles } from './launch.ts';
import type { Profile } from './profiles.ts';

const TIMEOUT_MS = 30_000;
const MOST_OUTPUT = 16 * 1024 * 1024;
const CATALOG_FRESH_MS = 24 * 60 * 60 * 1000;

interface RunnerOptions {
  env?: Environment | undefined;
  timeoutMs?: number;
}

export class CliTools {
  readonly #modelSources = new Map<string, (() => Promise<Model[]>) | null>();

  constructor(
    private readonly login: LoginEnvironment,
    private readonly catalogs: Table<ModelCatalog>,
    private readonly integrationsFolder: string,
  ) {}

  /** For an agent whose models come from a service of its own, and not from its CLI. */
  setModelSource(agent: string, list: (() => Promise<Model[]>) | null): void {
    this.#modelSources.set(agent, list);
  }

  hasModelSource(agent: string): boolean {
    return Boolean(this.#modelSources.get(agent));
  }

  async models(profile: Profile, refresh: boolean): Promise<ModelCatalog> {
    const { listModels } = profile.adapter;
    const list = this.#modelSources.get(profile.id) ?? (listModels && (() => listModels(this.runner(profile))));
    if (!list) throw new PaddockError('refused', `${profile.name} cannot list its models. Give a model's id yourself.`);
    return this.catalog(profile, refresh, list);
  }

  /** What `list` last gave under this id. It is asked again after a day, and a failure keeps the old models. */
  async catalog(
    profile: Pick<Profile, 'id' | 'name'>,
    refresh: boolean,
    list: () => Promise<Model[]>,
  ): Promise<ModelCatalog> {
    const known = this.catalogs.get(profile.id) ?? { models: [], fetchedAt: null, error: null };
    if (!refresh && Date.now() - Date.parse(known.fetchedAt ?? '') < CATALOG_FRESH_MS) return known;
    try {
      const models = await list();
      if (models.length === 0) throw new Error('it listed none');
      const catalog = { models, fetchedAt: new Date().toISOString(), error: null };
      this.catalogs.keep(profile.id, catalog);
      return catalog;
    } catch (error) {
      return { ...known, error: `${profile.name} did not give its models: ${messageOf(error)}` };
    }
  }

  async integrate(profile: Profile, action: 'show' | 'install' | 'undo'): Promise<IntegrationPlan> {
    const { integration, inject } = profile.adapter;
    if (!integration) {
      const why = inject ? 'Paddock adds its hooks to each launch' : 'Paddock knows no hooks for it';
      throw new PaddockError('refused', `There is nothing to add for ${profile.name}: ${why}.`);
    }
    const folder = join(this.integrationsFolder, profile.id);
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
        if (install && fresh) await this.runner(profile)(install);
      } catch (error) {
        remove();
        throw new PaddockError(
          'refused',
          `${profile.name} refused the integration, so it was removed: ${messageOf(error)}`,
        );
      }
    } else if (action === 'undo' && installed()) {
      if (uninstall) await this.runner(profile)(uninstall);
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

  /** It runs in the home directory, with the login environment unless a caller's is given. */
  runner(profile: Profile, { env: callerEnv, timeoutMs = TIMEOUT_MS }: RunnerOptions = {}): RunCli {
    return async (args, { input = '', until, env: added, files } = {}) => {
      const { command, env } = await locate(profile, callerEnv ?? (await this.login.get()), this.login);
      const started = asProgram([...command, ...args], env);
      const cwd = files ? join(dirname(this.integrationsFolder), ONE_SHOT_FOLDER) : homedir();
      if (files) {
        mkdirSync(cwd, { recursive: true, mode: 0o700 });
        writeFiles(cwd, files);
      }
      const child = spawn(started.program, started.args, {
        cwd,
        env: { ...withoutMarkers(env, AGENT_MARKERS), PWD: cwd, ...added },
        detached: SYSTEM.posix,
        ...started.options,
      });
      let timer: NodeJS.Timeout;
      return new Promise<string>((resolve, reject) => {
        let [output, errors] = ['', ''];
        timer = setTimeout(() => reject(new Error(`no answer in ${timeoutMs / 1000} s`)), timeoutMs);
        child.stdout.setEncoding('utf8').on('data', (text) => {
          output += text;
          if (output.length > MOST_OUTPUT) reject(new Error('over 16 MB of output'));
          else if (until?.test(output)) resolve(output);
        });
        child.stderr.setEncoding('utf8').on('data', (text) => {
          errors = (errors + text).slice(-500);
        });
        child
          .on('error', reject)
          .on('close', (code) =>
            code === 0
              ? resolve(output)
              : reject(new Error(errors.trim() || output.slice(-500).trim() || `exit code ${code}`)),
          );
        child.stdin.on('error', () => {})[until ? 'write' : 'end'](input);
      }).finally(() => {
        clearTimeout(timer);
        if (child.pid && child.exitCode === null) signal(-child.pid, 'SIGKILL');
      });
    };
  }
}
