import { join } from 'node:path';
import type { Adapter } from '../adapter.ts';
import { text } from '../signals/payload.ts';
import { usersSettings } from '../unattended/settings.ts';
import { homeOf } from './start-up.ts';

const GOOGLE_ACCOUNT = ['cloudcode-pa.googleapis.com', 'oauth2.googleapis.com', 'www.googleapis.com'];

export const unattended: Adapter['unattended'] = async ({ cwd, env, skipsApprovals }) => {
  const name = text((await usersSettings(join(homeOf(env), 'settings.json'))).values, 'model.name');
  const byKey = Boolean(env.GEMINI_API_KEY);
  return {
    keys: ['GEMINI_API_KEY'],
    variables: ['GOOGLE_GEMINI_BASE_URL', 'GEMINI_MODEL', 'GOOGLE_CLOUD_PROJECT'],
    endpoints: byKey ? [env.GOOGLE_GEMINI_BASE_URL || 'generativelanguage.googleapis.com'] : GOOGLE_ACCOUNT,
    // The first overrides a project's own settings. It asks for approvals with or without a sandbox.
    env: { GEMINI_SANDBOX: 'false', NO_BROWSER: 'true' },
    flags: skipsApprovals ? ['--approval-mode=yolo'] : [],
    // It would send a prompt among its flags before a conversation had loaded, and so without that.
    promptsOnResume: false,
    files: {
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: byKey ? 'gemini-api-key' : 'oauth-personal' } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        model: { name },
      }),
      '.gemini/trustedFolders.json': JSON.stringify({ [cwd]: 'TRUST_FOLDER' }),
    },
  };
};

/** It has no command for this. It asks as it starts. */
export const login: Adapter['login'] = { args: [], files: ['.gemini/oauth_creds.json'] };
