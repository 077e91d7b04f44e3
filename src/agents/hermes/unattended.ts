import { join } from 'node:path';
import type { Adapter } from '../adapter.ts';
import { homeFolder } from '../logs/folders.ts';
import { field, text } from '../signals/payload.ts';
import { definedProvider, knownProvider } from '../unattended/provider.ts';
import { entryIn, usersSettings } from '../unattended/settings.ts';

const DIALECT = { reference: /\$\{(\w+)\}/, example: 'key_env: MY_KEY' };
const NOUS = { keys: [], variables: [], endpoints: ['*.nousresearch.com'] };

export const unattended: Adapter['unattended'] = async ({ env, skipsApprovals }) => {
  const own = await usersSettings(join(homeFolder(env, 'HERMES_HOME', '.hermes'), 'config.yaml'));
  const id = text(own.values, 'model.provider')?.replace(/^custom:|^auto$/, '') || undefined;
  const defined = entryIn(own, 'providers', id);
  const chosen = { model: field(own.values, 'model'), providers: id && defined && { [id]: defined } };
  const known = id === 'nous' ? NOUS : knownProvider(id, env);
  return {
    ...definedProvider(chosen, { file: own.path, dialect: DIALECT, env, known }),
    flags: skipsApprovals ? ['--yolo'] : [],
    // Its classic prompt gives no signal before a first prompt, so one could never be typed.
    promptsOnResume: true,
    integrated: true,
    // JSON is YAML too.
    files: { '.hermes/config.yaml': JSON.stringify({ ...chosen, plugins: { enabled: ['paddock'] } }) },
  };
};

export const login: Adapter['login'] = { args: ['auth'], usually: ['add', 'nous'], files: ['.hermes/auth.json'] };
