import { join } from 'node:path';
import type { Adapter } from '../adapter.ts';
import { text } from '../signals/payload.ts';
import { definedProvider, knownProvider, providerOf } from '../unattended/provider.ts';
import { entryIn, usersSettings } from '../unattended/settings.ts';
import { agentFolderOf } from './reader.ts';

/** It takes a value for a variable's name if there is such a variable. */
const DIALECT = { reference: /^([A-Z][A-Z\d]*(?:_[A-Z\d]+)+)$/, example: 'apiKey: MY_KEY' };

export const unattended: Adapter['unattended'] = async ({ env, skipsApprovals, ...chosen }) => {
  const folder = agentFolderOf(env);
  const { values } = await usersSettings(join(folder, 'config.yml'));
  const models = await usersSettings(join(folder, 'models.yml'));
  const model = chosen.model ?? text(values, 'modelRoles.default');
  const id = providerOf(model);
  const defined = entryIn(models, 'providers', id);
  return {
    ...definedProvider(defined, { file: models.path, dialect: DIALECT, env, known: knownProvider(id, env) }),
    env: { OMP_SKIP_SETUP: '1' },
    // By itself it never asks.
    flags: [`--approval-mode=${skipsApprovals ? 'yolo' : 'always-ask'}`],
    promptsOnResume: true,
    // JSON is YAML too.
    files: {
      '.omp/agent/config.yml': JSON.stringify({ modelRoles: { default: model }, startup: { checkUpdate: false } }),
      '.omp/agent/models.yml': JSON.stringify({ providers: id && defined ? { [id]: defined } : {} }),
    },
  };
};
