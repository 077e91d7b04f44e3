import { homedir } from 'node:os';
import { prepareLaunch } from '../../agents/launch.ts';
import { findProfile } from '../../agents/profiles.ts';
import { foldName } from '../../panes/names.ts';
import type { Pane } from '../../panes/pane.ts';
import { KeyedLock } from '../../platform/concurrency.ts';
import { type Assistant, type AssistantService, sortedAssistants } from '../../protocol/assistant.ts';
import type { ColorScheme } from '../../protocol/colors.ts';
import type { Model, ModelCatalog } from '../../protocol/contract/agents.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import { didYouMean } from '../../protocol/suggest.ts';
import { ensureBotChat } from './bot-chat.ts';
import { Link } from './link.ts';
import { listModels } from './listings.ts';
import { AGENT, type AssistantsParts, KNOWN_ASSISTANTS } from './parts.ts';

const LONGEST_PANE_NAME = 40;

interface OpenRequest {
  assistant: string;
  scheme: ColorScheme;
}

/** Hermes's named profiles, each with at most one pane. */
export class Assistants {
  readonly #link: Link;
  readonly #locks = new KeyedLock();
  #halted = false;

  constructor(private readonly parts: AssistantsParts) {
    this.#link = new Link(parts, (assistants) => this.#publish(assistants));
  }

  async followSettings(): Promise<void> {
    const { settings, feed, panes } = this.parts;
    const { enabled, start_service, port } = settings.current.assistants;
    const dropped = this.#link.drop(enabled && start_service ? port : null);
    // A failure is published as the state of the connection.
    if (this.#isOn) return void (await Promise.all([dropped, this.#link.reach().catch(() => {})]));
    for (const id of Object.keys(feed.state.assistants)) feed.publish('assistants', id, null);
    feed.publish('assistantService', AGENT, null);
    await Promise.all([dropped, panes.stop(panes.all.filter(({ record }) => record.assistant))]);
  }

  halt(): Promise<void> {
    this.#halted = true;
    return this.#link.drop(null);
  }

  async refresh(): Promise<{ service: AssistantService; assistants: Assistant[] }> {
    const { state } = this.parts.feed;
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
    return this.parts.catalogs.catalog({ id: `assistant ${id}`, name: title }, refresh, () => this.listModels(id));
  }

  get #isOn(): boolean {
    return this.parts.settings.current.assistants.enabled && !this.#halted;
  }

  #assertOn(): void {
    if (!this.#isOn) throw new PaddockError('refused', 'Assistants were switched off meanwhile.');
  }

  async #reach() {
    this.#assertOn();
    return this.#link.reach();
  }

  async #launch({ assistant, scheme }: OpenRequest, chat: string): Promise<Pane> {
    const { panes, settings, login } = this.parts;
    const cwd = homedir();
    // The launcher's flags and model are left out, and no directory is named: the profile has its own.
    const launch = {
      cwd,
      args: [],
      scheme,
      private: false,
      exactly: { flags: ['--profile', assistant, '--tui'], model: settings.user.assistants.profiles[assistant]?.model },
      continues: { args: [`--resume=${chat}`], conversation: chat },
    };
    const env = { ...(await login.get()), PWD: cwd };
    const prepared = await prepareLaunch(findProfile(AGENT, settings.user), launch, { env, login });
    this.#assertOn();
    const name = assistant.slice(0, LONGEST_PANE_NAME);
    const taken = panes.all.some(({ id, record }) => [id, foldName(record.name)].includes(foldName(name)));
    return panes.create({
      ...prepared,
      cwd,
      size: undefined,
      scheme,
      assistant,
      workspace: null,
      job: 'agent',
      private: false,
      name: taken ? undefined : name,
      into: this.#paneOf(assistant),
    });
  }

  #get(id: string): Assistant {
    const known = Object.values(this.parts.feed.state.assistants);
    const assistant = known.find((assistant) => assistant.id === id);
    if (assistant) return assistant;
    const ids = known.map((assistant) => assistant.id);
    const advice = didYouMean(id, ids) || ' `paddock assistants ls` lists them.';
    throw new PaddockError('not-found', `There is no assistant "${id}".${advice}`);
  }

  #paneOf(assistant: string): Pane | undefined {
    return this.parts.panes.all.find(({ record }) => record.assistant === assistant && !record.stopping);
  }

  /** One that Hermes no longer lists stays while it has a pane, which would otherwise be out of reach. */
  #publish(listed: Assistant[]): void {
    const { feed, facts } = this.parts;
    for (const assistant of listed) feed.publish('assistants', assistant.id, assistant);
    for (const id of Object.keys(feed.state.assistants)) {
      if (!listed.some((assistant) => assistant.id === id) && !this.#paneOf(id)) feed.publish('assistants', id, null);
    }
    facts.putOrRetry(KNOWN_ASSISTANTS.key, Object.values(feed.state.assistants));
  }
}
