import { join } from 'node:path';
import type { Adapter } from '../adapter.ts';
import { homeFolder } from '../logs/folders.ts';
import { list, text } from '../signals/payload.ts';
import { definedProvider } from '../unattended/provider.ts';
import { usersSettings } from '../unattended/settings.ts';

const DIALECT = { reference: /\$\{(\w+)\}/, example: `"apiKey": "\${MY_KEY}"` };

export const unattended: Adapter['unattended'] = async ({ env, skipsApprovals }) => {
  const own = await usersSettings(join(homeFolder(env, 'FACTORY_HOME_OVERRIDE'), '.factory', 'settings.json'));
  const model = text(own.values, 'sessionDefaultSettings.model') ?? text(own.values, 'model');
  const customModels = list(own.values, 'customModels').filter((custom) => model && text(custom, 'id') === model);
  const custom = definedProvider(customModels[0], { file: own.path, dialect: DIALECT, env });
  const sessionDefaultSettings = { model, interactionMode: 'auto', autonomyLevel: skipsApprovals ? 'high' : 'off' };
  return {
    // It needs an account for the user's own models too.
    keys: ['FACTORY_API_KEY'],
    variables: [...(custom.keys ?? []), ...custom.variables],
    endpoints: ['*.factory.ai', ...custom.endpoints],
    flags: [],
    files: { '.factory/settings.json': JSON.stringify({ sessionDefaultSettings, customModels }) },
  };
};
