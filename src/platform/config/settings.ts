import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import { PROJECT_CONFIG } from '../project.ts';
import type { Table } from '../store.ts';
import { readConfigFile } from './parse.ts';
import { type Config, projectConfig, type userConfig } from './schema.ts';

const LAST_GOOD = 'config';

/** The user's `config.toml`, read again whenever it has changed. While it is broken, the last good one stays in force. */
export class Settings {
  #config: Config;
  #stamp: string | undefined;

  constructor(
    private readonly file: string,
    private readonly schema: typeof userConfig,
    private readonly facts: Table<unknown>,
    private readonly report: (problem: string | null) => void,
  ) {
    this.#config = schema.safeParse(facts.get(LAST_GOOD)).data ?? schema.parse({});
    this.refresh();
  }

  /** As last read, for code that runs too often to look at the file. */
  get current(): Config {
    return this.#config;
  }

  get user(): Config {
    this.refresh();
    return this.#config;
  }

  /** The user's settings with a project's on top: its `paddock.toml`, or `file` in place of that. */
  forProject(root: string, file?: string): Config {
    if (file && !existsSync(file)) throw new PaddockError('invalid', `The config file ${file} does not exist.`);
    const { user } = this;
    const project = readConfigFile(file ?? join(root, PROJECT_CONFIG), projectConfig);
    const agents = { ...user.agents };
    for (const [id, settings] of Object.entries(project.agents)) agents[id] = { ...agents[id], ...settings };
    return { ...user, agents };
  }

  refresh(): void {
    try {
      const stats = statSync(this.file, { throwIfNoEntry: false });
      const stamp = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
      if (stamp === this.#stamp) return;
      this.#stamp = stamp;
      const config = readConfigFile(this.file, this.schema);
      if (JSON.stringify(config) !== JSON.stringify(this.#config)) this.facts.keep(LAST_GOOD, config);
      this.#config = config;
      this.report(null);
    } catch (error) {
      this.report(`${messageOf(error)} The last good settings stay in force.`);
    }
  }
}
