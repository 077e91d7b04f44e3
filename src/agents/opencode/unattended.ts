import { join } from 'node:path';
import type { Adapter } from '../adapter.ts';
import { homeFolder } from '../logs/folders.ts';
import { text } from '../signals/payload.ts';
import { definedProvider, knownProvider, providerOf } from '../unattended/provider.ts';
import { entryIn, usersSettings } from '../unattended/settings.ts';

const DIALECT = { reference: /\{env:(\w+)\}/, example: '"apiKey": "{env:MY_KEY}"' };

/** Without these it starts by installing a package for plugins, which Paddock's does not use. */
const NOTHING_TO_INSTALL = {
  '.config/opencode/node_modules/.keep': '',
  '.config/opencode/package-lock.json': JSON.stringify({
    packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } },
  }),
};

export const unattended: Adapter['unattended'] = async ({ env, skipsApprovals, ...chosen }) => {
  const folder = join(homeFolder(env, 'XDG_CONFIG_HOME', '.config'), 'opencode');
  const own = await usersSettings(join(folder, 'opencode.json'), join(folder, 'opencode.jsonc'));
  const model = chosen.model ?? text(own.values, 'model');
  const id = providerOf(model);
  const defined = entryIn(own, 'provider', id);
  const config = {
    model,
    autoupdate: false,
    provider: id && defined && { [id]: defined },
    // By itself it asks for none of these.
    permission: skipsApprovals ? 'allow' : { bash: 'ask', edit: 'ask', webfetch: 'ask' },
  };
  return {
    ...definedProvider(defined, { file: own.path, dialect: DIALECT, env, known: knownProvider(id, env) }),
    // A project's own settings make it install too, and it would go on trying for a minute.
    env: { OPENCODE_DISABLE_MODELS_FETCH: '1', npm_config_fetch_retries: '0' },
    flags: [],
    files: { '.config/opencode/opencode.json': JSON.stringify(config), ...NOTHING_TO_INSTALL },
  };
};

export const login: Adapter['login'] = { args: ['auth', 'login'], files: ['.local/share/opencode/auth.json'] };
