import { join } from 'node:path';
import { stringify } from 'smol-toml';
import type { Adapter } from '../adapter.ts';
import { homeFolder } from '../logs/folders.ts';
import { text } from '../signals/payload.ts';
import { definedProvider, knownProvider } from '../unattended/provider.ts';
import { entryIn, picked, usersSettings } from '../unattended/settings.ts';

const DIALECT = { reference: /(?!)/, example: 'env_key = "MY_KEY"' };

/** Only a provider's `env_key` makes its terminal interface take a key from the environment. */
const BY_KEY = { name: 'OpenAI', env_key: 'OPENAI_API_KEY', wire_api: 'responses' };

const ESCALATE =
  'Your own sandbox cannot start on this machine, so a command that runs in it fails. Request escalated permissions for every command.';

export const unattended: Adapter['unattended'] = async ({ cwd, env, isolated, skipsApprovals }) => {
  const own = await usersSettings(join(homeFolder(env, 'CODEX_HOME', '.codex'), 'config.toml'));
  const named = text(own.values, 'model_provider');
  const defined = entryIn(own, 'model_providers', named);
  const base_url = text(own.values, 'openai_base_url') ?? env.OPENAI_BASE_URL ?? 'https://api.openai.com/v1';
  const provider = defined ?? (env.OPENAI_API_KEY ? { ...BY_KEY, base_url } : undefined);
  const id = (defined && named) || 'openai-key';
  const known = knownProvider(defined && !defined.requires_openai_auth ? id : 'openai');
  const config = {
    ...picked(own.values, 'model', 'model_reasoning_effort', 'model_context_window', 'chatgpt_base_url'),
    ...(provider && { model_provider: id, model_providers: { [id]: provider } }),
    ...(isolated && !skipsApprovals && { developer_instructions: ESCALATE }),
    check_for_update_on_startup: false,
    cli_auth_credentials_store: 'file',
    analytics: { enabled: false },
    // It would fetch its catalogue of plugins, from hosts that then show as refused.
    features: { daemon_auto_start: false, plugins: false },
    projects: { [cwd]: { trust_level: 'trusted' } },
  };
  const access = definedProvider(provider, { file: own.path, dialect: DIALECT, env, known });
  // With a sign-in it does not start until it has read its account, wherever its provider is.
  const account =
    defined?.requires_openai_auth || !provider
      ? [text(own.values, 'chatgpt_base_url') ?? [], known.endpoints].flat()
      : [];
  return {
    ...access,
    endpoints: [...new Set([...access.endpoints, ...account])],
    // These are flags, since a resumed conversation keeps its own over those of the file. With no sandbox of its own it
    // would never ask, and with one that cannot start, it can do only what is approved.
    flags: skipsApprovals
      ? ['--dangerously-bypass-approvals-and-sandbox']
      : ['--ask-for-approval=on-request', `--sandbox=${isolated ? 'read-only' : 'workspace-write'}`],
    files: { '.codex/config.toml': stringify(config) },
  };
};

export const login: Adapter['login'] = { args: ['login'], usually: ['--device-auth'], files: ['.codex/auth.json'] };
