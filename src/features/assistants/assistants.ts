import { homedir } from 'node:os';
import type { Catalogs } from '../../agents/catalogs.ts';
import type { Launcher } from '../../launch/launcher.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import { KeyedLock } from '../../platform/concurrency.ts';
import type { Settings } from '../../platform/config/settings.ts';
import type { Stored } from '../../platform/store.ts';
import { type Assistant, type AssistantService, sortedAssistants } from '../../protocol/assistant.ts';
import type { ColorScheme } from '../../protocol/colors.ts';
import type { Model, ModelCatalog } from '../../protocol/contract/agents.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { didYouMean } from '../../protocol/suggest.ts';
import { ensureBotChat } from './bot-chat.ts';
import { AGENT } from './hermes.ts';
import type { Link } from './link.ts';
import { listModels } from './listings.ts';

const LONGEST_PANE_NAME = 40;

interface OpenRequest {
  assistant: string;
  scheme: ColorScheme;
}

/** Hermes's named profiles, each with at most one pane. */
export class Assistants {
  readonly #locks = new KeyedLock();
  #halted = false;

  constructor(
    private readonly link: Link,
    private readonly launcher: Launcher,
    private readonly panes: Panes,
    private readonly settings: Settings,
    private readonly catalogs: Catalogs,
    private readonly known: Stored<Assistant[]>,
    private readonly feed: Feed,
  ) {
    link.on('listed', (assistants) => this.#publish(assistants));
  }

  async followSettings(): Promise<void> {
    const { settings, feed, panes } = this;
    const { enabled, start_service, port } = settings.current.assistants;
    const dropped = this.link.drop(enabled && start_service ? port : null);
    // A failure is published as the state of the connection.
    if (this.#isOn) return void (await Promise.all([dropped, this.link.reach().catch(() => {})]));
    for (const id of Object.keys(feed.state.assistants)) feed.publish('assistants', id, null);
    feed.publish('assistantService', AGENT, null);
    await Promise.all([dropped, panes.stop(panes.all.filter(({ record }) => record.assistant))]);
  }

  halt(): Promise<void> {
    this.#halted = true;
    return this.link.drop(null);
  }

  async refresh(): Promise<{ service: AssistantService; assistants: Assistant[] }> {
    const { state } = this.feed;
    await this.#reach().catch((error) => {
      if (!state.assistantService[AGENT]) throw error;
    });
    return {
      service: state.assistantService[AGENT] as AssistantService,
      assistants: sortedAssistants(state.assistants),
    };
  }

  open(request: OpenRequest): Promise<Pane> {
    const id = request.assistant;
    return this.#locks.hold(id, async () => {
      const pane = this.#paneOf(id);
      if (pane?.running) return pane;
      const gateway = await this.#reach();
      const { title } = this.#get(id);
      const chat = await ensureBotChat(gateway, id).catch((error) => {
        throw new PaddockError('refused', `Could not open ${title}: ${messageOf(error)}. Try again.`);
      });
      return this.#launch(request, chat);
    });
  }

  async listModels(profile?: string): Promise<Model[]> {
    return listModels(await this.#reach(), profile);
  }

  models(assistant: string, refresh: boolean): Promise<ModelCatalog> {
    const { id, title } = this.#get(assistant);
    return this.catalogs.catalog({ id: `assistant ${id}`, name: title }, refresh, () => this.listModels(id));
  }

  get #isOn(): boolean {
    return this.settings.current.assistants.enabled && !this.#halted;
  }

  #assertOn(): void {
    if (!this.#isOn) throw new PaddockError('refused', 'Assistants were switched off meanwhile.');
  }

  async #reach() {
    this.#assertOn();
    return this.link.reach();
  }

  async #launch({ assistant, scheme }: OpenRequest, chat: string): Promise<Pane> {
    const { launcher, panes, settings } = this;
    const name = assistant.slice(0, LONGEST_PANE_NAME);
    this.#assertOn();
    const pane = await launcher.launch({
      by: null,
      assistant,
      agent: AGENT,
      // No directory is named, and the user's flags and model are left out: the profile has its own.
      cwd: homedir(),
      flags: { flags: ['--profile', assistant, '--tui'], model: settings.user.assistants.profiles[assistant]?.model },
      // The flags name the profile, which a log would otherwise tell.
      continues: { how: 'resume', id: chat, log: '' },
      scheme,
      name: panes.isFree(name) ? name : undefined,
      into: this.#paneOf(assistant),
    });
    if (!this.#isOn) await panes.stop([pane]);
    this.#assertOn();
    return pane;
  }

  #get(id: string): Assistant {
    const known = Object.values(this.feed.state.assistants);
    const assistant = known.find((assistant) => assistant.id === id);
    if (assistant) return assistant;
    const ids = known.map((assistant) => assistant.id);
    const advice = didYouMean(id, ids) || ' `paddock assistants ls` lists them.';
    throw new PaddockError('not-found', `There is no assistant "${id}".${advice}`);
  }

  #paneOf(assistant: string): Pane | undefined {
    return this.panes.all.find(({ record }) => record.assistant === assistant && !record.stopping);
  }

  /** One that Hermes no longer lists stays while it has a pane, which would otherwise be out of reach. */
  #publish(listed: Assistant[]): void {
    const { feed, known } = this;
    for (const assistant of listed) feed.publish('assistants', assistant.id, assistant);
    for (const id of Object.keys(feed.state.assistants)) {
      if (!listed.some((assistant) => assistant.id === id) && !this.#paneOf(id)) feed.publish('assistants', id, null);
    }
    known.putOrRetry(Object.values(feed.state.assistants));
  }
}
