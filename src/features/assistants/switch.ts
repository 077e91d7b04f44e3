import type { Catalogs } from '../../agents/catalogs.ts';
import type { Settings } from '../../platform/config/settings.ts';
import type { Stored } from '../../platform/store.ts';
import type { Assistant } from '../../protocol/assistant.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { Assistants } from './assistants.ts';
import type { StartedService } from './hermes.ts';
import { AGENT } from './hermes.ts';

/** Follows the setting. The rest of the feature is loaded only once it is on, or has left something to end. */
export class AssistantsSwitch {
  #loaded: Promise<Assistants> | undefined;
  #followed = '';

  constructor(
    private readonly create: () => Promise<Assistants>,
    private readonly settings: Settings,
    private readonly catalogs: Catalogs,
    private readonly feed: Feed,
    private readonly known: Stored<Assistant[]>,
    private readonly service: Stored<StartedService>,
  ) {}

  start(): void {
    const { feed, settings } = this;
    // A window that reconnects must find its assistant in the first state that it gets.
    if (settings.current.assistants.enabled)
      for (const one of this.known.get() ?? []) feed.publish('assistants', one.id, one);
    feed.subscribe(({ collection }) => collection === 'settings' && this.#follow());
    this.#follow(
      this.service.get() !== undefined || Object.values(feed.state.panes).some(({ assistant }) => assistant),
    );
  }

  async on(): Promise<Assistants> {
    if (this.settings.user.assistants.enabled) return this.#load();
    throw new PaddockError(
      'refused',
      "Assistants are off. Switch them on in the web workspace's settings, or with `enabled = true` under [assistants] in config.toml.",
    );
  }

  /** For when the server stops for good. */
  async halt(): Promise<void> {
    await (await this.#loaded)?.halt();
  }

  #follow(leftovers = false): void {
    const { enabled, start_service, port } = this.settings.current.assistants;
    const settings = `${enabled} ${start_service} ${port}`;
    if (settings === this.#followed) return;
    this.#followed = settings;
    this.catalogs.setModelSource(AGENT, enabled ? async () => (await this.#load()).listModels() : null);
    if (!enabled && !leftovers && !this.#loaded) return;
    this.#load()
      .then((assistants) => assistants.followSettings())
      .catch(console.error);
  }

  #load(): Promise<Assistants> {
    this.#loaded ??= this.create();
    return this.#loaded;
  }
}
