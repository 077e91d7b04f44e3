import { existsSync } from 'node:fs';
import { homeVariablesIn } from '../../agents/launch.ts';
import { adapterById, profilesIn } from '../../agents/profiles.ts';
import type { Settings } from '../../platform/config/settings.ts';
import type { LoginEnvironment } from '../../platform/login-environment.ts';
import { isTaskFile } from '../../platform/paths.ts';
import type { Environment } from '../../platform/programs.ts';
import type { Stored } from '../../platform/store.ts';
import type { Home } from './indexing/log.ts';

const REMEMBERED = 100;

const placeOf = ({ adapter, env }: Home) => JSON.stringify([adapter, adapterById(adapter)?.reader?.homes(env)]);

/** Where agents keep conversations: where the login environment says, and wherever a pane or a caller has had them. */
export class Homes {
  constructor(
    private readonly settings: Settings,
    private readonly login: LoginEnvironment,
    private readonly stored: Stored<Home[]>,
  ) {}

  async all(callerEnv?: Environment): Promise<Home[]> {
    const usual = this.#under(await this.login.get());
    const places = new Set(usual.map(placeOf));
    if (callerEnv) this.remember(this.#under(callerEnv).filter((home) => !places.has(placeOf(home))));
    const agents = new Set(usual.map(({ agent }) => agent));
    return [...usual, ...this.#remembered.filter((home) => agents.has(home.agent) && !places.has(placeOf(home)))];
  }

  get #remembered(): Home[] {
    return this.stored.get() ?? [];
  }

  #under(env: Environment): Home[] {
    return profilesIn(this.settings.user).flatMap(({ id, adapter, env: own }) =>
      adapter.reader ? { agent: id, adapter: adapter.id, env: homeVariablesIn({ ...env, ...own }, adapter) } : [],
    );
  }

  remember(homes: Home[]): void {
    const known = this.#remembered;
    const places = new Set(known.map(placeOf));
    const fresh = homes.filter((home) => home.env.HOME && !places.has(placeOf(home)));
    if (fresh.length === 0) return;
    // Tasks have a home each, and must not crowd out the user's own.
    const ofTask = ({ env }: Home) => env.HOME !== undefined && isTaskFile(env.HOME);
    const all = [...known, ...fresh];
    const ofTasks = all.filter((home) => ofTask(home) && home.env.HOME && existsSync(home.env.HOME));
    this.stored.putOrRetry([...all.filter((home) => !ofTask(home)).slice(-REMEMBERED), ...ofTasks]);
  }
}
