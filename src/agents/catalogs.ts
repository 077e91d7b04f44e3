import type { Table } from '../platform/store.ts';
import type { Model, ModelCatalog } from '../protocol/contract/agents.ts';
import { messageOf, PaddockError } from '../protocol/errors.ts';
import type { CliRunner } from './cli-runner.ts';
import type { Profile } from './profiles.ts';

const CATALOG_FRESH_MS = 24 * 60 * 60 * 1000;

/** The models that each agent has listed. */
export class Catalogs {
  readonly #modelSources = new Map<string, (() => Promise<Model[]>) | null>();

  constructor(
    private readonly cli: CliRunner,
    private readonly table: Table<ModelCatalog>,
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
    const list = this.#modelSources.get(profile.id) ?? (listModels && (() => listModels(this.cli.runner(profile))));
    if (!list) throw new PaddockError('refused', `${profile.name} cannot list its models. Give a model's id yourself.`);
    return this.catalog(profile, refresh, list);
  }

  /** What `list` last gave under this id. It is asked again after a day, and a failure keeps the old models. */
  async catalog(
    profile: Pick<Profile, 'id' | 'name'>,
    refresh: boolean,
    list: () => Promise<Model[]>,
  ): Promise<ModelCatalog> {
    const known = this.table.get(profile.id) ?? { models: [], fetchedAt: null, error: null };
    if (!refresh && known.fetchedAt && Date.now() - Date.parse(known.fetchedAt) < CATALOG_FRESH_MS) return known;
    try {
      const models = await list();
      if (models.length === 0) throw new Error('it listed none');
      const catalog = { models, fetchedAt: new Date().toISOString(), error: null };
      this.table.putOrRetry(profile.id, catalog);
      return catalog;
    } catch (error) {
      return { ...known, error: `${profile.name} did not give its models: ${messageOf(error)}` };
    }
  }
}
