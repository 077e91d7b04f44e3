import { PaddockError } from '../../protocol/errors.ts';
import type { Assistants } from './assistants.ts';
import { AGENT, type AssistantsParts, KNOWN_ASSISTANTS, OWN_SERVICE } from './parts.ts';

/** Follows the setting. The rest of the feature is loaded only once it is on, or has left something to end. */
export class AssistantsSwitch {
  #loaded: Promise<Assistants> | undefined;
  #settings = '';

  /** Call once the panes of earlier servers have been adopted. */
  constructor(private readonly parts: AssistantsParts) {
    const { feed, facts, panes, settings } = parts;
    // A window that reconnects must find its assistant in the first state that it gets.
    if (settings.current.assistants.enabled) {
      for (const known of KNOWN_ASSISTANTS.in(facts) ?? []) feed.publish('assistants', known.id, known);
    }
    feed.subscribe(({ collection }) => collection === 'settings' && this.#follow());
    this.#follow(OWN_SERVICE.in(facts) !== undefined || panes.all.some(({ record }) => record.assistant));
  }

  async on(): Promise<Assistants> {
    if (this.parts.settings.user.assistants.enabled) return this.#load();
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
    const { enabled, start_service, port } = this.parts.settings.current.assistants;
    const settings = `${enabled} ${start_service} ${port}`;
    if (settings === this.#settings) return;
    this.#settings = settings;
    this.parts.catalogs.setModelSource(AGENT, enabled ? async () => (await this.#load()).listModels() : null);
    if (!enabled && !leftovers && !this.#loaded) return;
    this.#load()
      .then((assistants) => assistants.followSettings())
      .catch(console.error);
  }

  #load(): Promise<Assistants> {
    this.#loaded ??= import('./assistants.ts').then(({ Assistants }) => new Assistants(this.parts));
    return this.#loaded;
  }
}
