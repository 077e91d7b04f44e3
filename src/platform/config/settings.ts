import { existsSync, realpathSync, statSync, watch } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Config, projectConfig, type userConfig } from '../../protocol/config.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { PROJECT_CONFIG } from '../project.ts';
import type { Stored } from '../store.ts';
import type { Setting } from './edit.ts';
import { readConfigFile } from './parse.ts';

let editing: Promise<typeof import('./edit.ts')> | undefined;

const SETTLE_MS = 100;

/** A project's `paddock.toml`, or `file` in place of that. */
export function readProjectConfig(root: string, file?: string) {
  if (file && !existsSync(file)) throw new PaddockError('invalid', `The config file ${file} does not exist.`);
  try {
    return readConfigFile(file ?? join(root, PROJECT_CONFIG), projectConfig);
  } catch (error) {
    throw new PaddockError('invalid', `${messageOf(error)} Fix it, or start with --config and another file.`);
  }
}

/** The user's `config.toml`, read again whenever it has changed. While it is broken, the last good one stays in force. */
export class Settings {
  #config: Config;
  #stamp: string | undefined;
  readonly #watched = new Set<string>();
  readonly #settling = setTimeout(() => this.refresh(), SETTLE_MS);

  constructor(
    readonly file: string,
    private readonly schema: typeof userConfig,
    private readonly lastGood: Stored<Config>,
    private readonly feed: Feed,
  ) {
    this.#config = schema.safeParse(lastGood.get()).data ?? schema.parse({});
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
    const { user } = this;
    const project = readProjectConfig(root, file);
    const agents = { ...user.agents };
    for (const [id, settings] of Object.entries(project.agents)) agents[id] = { ...agents[id], ...settings };
    return { ...user, agent: project.agent ?? user.agent, agents };
  }

  async set(key: string[], value: Setting | null): Promise<void> {
    // One promise for all, since calls of `import` that overlap may end in another order.
    editing ??= import('./edit.ts');
    const { setInFile } = await editing;
    setInFile(this.file, this.schema, key, value);
    this.refresh();
  }

  /** Editors replace a file, so its folder is watched, and for a link the folder of the file itself too. */
  #watch(): void {
    for (const file of [this.file, existsSync(this.file) ? realpathSync(this.file) : this.file]) {
      if (this.#watched.has(file) || !existsSync(dirname(file))) continue;
      this.#watched.add(file);
      try {
        watch(dirname(file), (_, name) => {
          // A file that is being written is empty for a moment.
          if (name === basename(file)) this.#settling.refresh();
        }).on('error', () => {});
      } catch {
        // It is still read whenever a client connects or a pane starts.
      }
    }
  }

  refresh(): void {
    try {
      const stats = statSync(this.file, { throwIfNoEntry: false });
      const stamp = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
      if (stamp === this.#stamp) return;
      this.#stamp = stamp;
      const config = readConfigFile(this.file, this.schema);
      if (JSON.stringify(config) !== JSON.stringify(this.#config)) this.lastGood.putOrRetry(config);
      this.#config = config;
      this.feed.report('config', null);
    } catch (error) {
      this.feed.report('config', `${messageOf(error)} The last good settings stay in force.`);
    }
    // That command often holds a secret, such as a webhook's address, and devices that only observe get these too.
    const { notify: _, ...shared } = this.#config;
    this.feed.publish('settings', 'user', shared);
    this.#watch();
  }
}
