import { existsSync } from 'node:fs';
import { homeVariablesIn } from '../../agents/launch.ts';
import { adapterById, profilesIn } from '../../agents/profiles.ts';
import type { Settings } from '../../platform/config/settings.ts';
import type { LoginEnvironment } from '../../platform/login-environment.ts';
import { isTaskFile } from '../../platform/paths.ts';
import type { Environment } from '../../platform/programs.ts';
import type { Table } from '../../platform/store.ts';
import type { Home } from './indexing/log.ts';

const REMEMBERED = 100;
const FACT = 'agent-homes';

export interface HomesParts {
  settings: Settings;
  login: LoginEnvironment;
  facts: Table<unknown>;
}

const placeOf = ({ adapter, env }: Home) => JSON.stringify([adapter, adapterById(adapter)?.reader?.homes(env)]);

/** Where agents keep conversations: where the login environment says, and wherever a pane or a caller has had them. */
export class Homes {
  constructor(private readonly parts: HomesParts) {}

  async all(callerEnv?: Environment): Promise<Home[]> {
    const usual = this.#under(await this.parts.login.get());
    const places = new Set(usual.map(placeOf));
    if (callerEnv) this.remember(this.#under(callerEnv).filter((home) => !places.has(placeOf(home))));
    const agents = new Set(usual.map(({ agent }) => agent));
    return [...usual, ...this.#remembered.filter((home) => agents.has(home.agent) && !places.has(placeOf(home)))];
  }

  get #remembered(): Home[] {
    return (this.parts.facts.get(FACT) ?? []) as Home[];
  }

  #under(env: Environment): Home[] {
    return profilesIn(this.parts.settings.user).flatMap(({ id, adapter, env: own }) =>
      adapter.reader ? { agent: id, adapter: adapter.id, env: homeVariablesIn({ ...env, ...own }, adapter) } : [],
    );
  }

  remember(homes: Home[]): void {
    const known = this.#remembered;
    const places = new Set(known.map(placeOf));
    const fresh = homes.filter((home) => home.env.HOME && !places.has(placeOf(home)));
    if (fresh.length === 0) return;
    // Tasks have a home each, and must not crowd out the user's own.
    const ofTask = ({ env }: Home) => isTaskFile(env.HOME ?? '/');
    const all = [...known, ...fresh];
    const ofTasks = all.filter((home) => ofTask(home) && existsSync(home.env.HOME ?? ''));
    this.parts.facts.putOrRetry(FACT, [...all.filter((home) => !ofTask(home)).slice(-REMEMBERED), ...ofTasks]);
  }
}
