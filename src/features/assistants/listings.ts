// What Hermes lists: its profiles and its models.

import * as z from 'zod';
import { modelId } from '../../agents/hermes/model-id.ts';
import type { Assistant } from '../../protocol/assistant.ts';
import type { Model } from '../../protocol/contract/agents.ts';
import { printable } from '../../protocol/text.ts';
import type { Gateway } from './gateway.ts';

/** Hermes asks every provider in turn. */
const MODELS_MS = 45_000;

/** A name becomes an argument of Hermes, so it must not look like a flag or a path. */
const NAME = /^[a-z0-9][\w-]*$/i;

const label = z.string().trim().catch('');

const profile = z.object({
  name: z.string(),
  display_name: label,
  description: label,
  ui_meta: z
    .object({ 'hermes-bots': z.object({ title: label }) })
    .optional()
    .catch(undefined),
  canonical_session: z.object({ id: z.string() }).nullish(),
});

export async function listProfiles(gateway: Pick<Gateway, 'call'>, include_sessions: boolean) {
  return (await gateway.call('profiles.list', { include_sessions }, z.object({ profiles: z.array(profile) }))).profiles;
}

export async function listAssistants(gateway: Pick<Gateway, 'call'>): Promise<Assistant[]> {
  return (await listProfiles(gateway, false))
    .filter(({ name }) => name !== 'default' && NAME.test(name))
    .map(({ name, display_name, description, ui_meta }) => ({
      id: name,
      title: printable(ui_meta?.['hermes-bots'].title || display_name || name),
      description: printable(description),
    }));
}

const provider = z.object({
  slug: z.string(),
  name: label,
  models: z.array(z.string()).nullish(),
  authenticated: z.boolean().nullish(),
  unavailable_models: z.array(z.string()).nullish(),
});

/** Those that can be used now, by a profile or else by the service's own. */
export async function listModels(gateway: Pick<Gateway, 'call'>, profile?: string): Promise<Model[]> {
  const options = z.object({ providers: z.array(provider) });
  const { providers } = await gateway.call('model.options', { profile, refresh: true }, options, MODELS_MS);
  return providers
    .filter(({ authenticated }) => authenticated !== false)
    .flatMap(({ slug, name, models, unavailable_models }) =>
      (models ?? [])
        .filter((model) => !unavailable_models?.includes(model))
        .map((model) => ({ id: modelId(slug, model), name: `${model} (${name || slug})` })),
    );
}
