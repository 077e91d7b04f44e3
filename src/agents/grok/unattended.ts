import { join } from 'node:path';
import { stringify } from 'smol-toml';
import type { Adapter } from '../adapter.ts';
import { text } from '../signals/payload.ts';
import { definedProvider } from '../unattended/provider.ts';
import { entryIn, usersSettings } from '../unattended/settings.ts';
import { homeOf } from './log.ts';

const DIALECT = { reference: /\$\{(\w+)\}/, example: 'env_key = "MY_KEY"' };
const XAI = { keys: ['XAI_API_KEY'], variables: [], endpoints: ['api.x.ai', 'cli-chat-proxy.grok.com', 'auth.x.ai'] };

export const unattended: Adapter['unattended'] = async ({ env, model, skipsApprovals }) => {
  const own = await usersSettings(join(homeOf(env), 'config.toml'));
  const name = model ?? text(own.values, 'models.default');
  const defined = entryIn(own, 'model', name);
  const config = {
    cli: { auto_update: false, use_leader: false },
    ...(name && { models: { default: name } }),
    ...(name && defined && { model: { [name]: defined } }),
  };
  return {
    ...definedProvider(defined, { file: own.path, dialect: DIALECT, env, ...(!defined?.base_url && { known: XAI }) }),
    env: { GROK_CHANGELOG_OFFLINE: '1' },
    flags: ['--trust', ...(skipsApprovals ? ['--always-approve'] : [])],
    startsAs: (id) => [`--session-id=${id}`],
    promptsOnResume: true,
    files: { '.grok/config.toml': stringify(config) },
  };
};

export const login: Adapter['login'] = { args: ['login'], usually: ['--device-auth'], files: ['.grok/auth.json'] };
