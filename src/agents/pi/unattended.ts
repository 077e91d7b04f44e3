import { join } from 'node:path';
import type { Adapter } from '../adapter.ts';
import { homeFolder } from '../logs/folders.ts';
import { text } from '../signals/payload.ts';
import { definedProvider, knownProvider, providerOf } from '../unattended/provider.ts';
import { entryIn, picked, usersSettings } from '../unattended/settings.ts';

const DIALECT = { reference: /\$\{?(\w+)\}?/, example: '"apiKey": "$MY_KEY"' };

export const unattended: Adapter['unattended'] = async ({ env, model }) => {
  const folder = homeFolder(env, 'PI_CODING_AGENT_DIR', '.pi', 'agent');
  const { values } = await usersSettings(join(folder, 'settings.json'));
  const models = await usersSettings(join(folder, 'models.json'));
  const id = providerOf(model) ?? text(values, 'defaultProvider');
  const defined = entryIn(models, 'providers', id);
  return {
    ...definedProvider(defined, { file: models.path, dialect: DIALECT, env, known: knownProvider(id, env) }),
    env: { PI_OFFLINE: '1' },
    // This trusts the folder. It has no approvals to skip.
    flags: ['--approve'],
    promptsOnResume: true,
    files: {
      '.pi/agent/settings.json': JSON.stringify(
        picked(values, 'defaultProvider', 'defaultModel', 'defaultThinkingLevel'),
      ),
      '.pi/agent/models.json': JSON.stringify({ providers: id && defined ? { [id]: defined } : {} }),
    },
  };
};

/** The user names the provider. */
export const login: Adapter['login'] = { args: ['auth', 'login', '--no-browser'], files: ['.pi/agent/auth.json'] };
