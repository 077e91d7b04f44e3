import type { Adapter } from '../adapter.ts';

const FOLDER = '.gemini/antigravity-cli';
const GOOGLE_ACCOUNT = [
  'cloudcode-pa.googleapis.com',
  'daily-cloudcode-pa.googleapis.com',
  'oauth2.googleapis.com',
  'www.googleapis.com',
];

export const unattended: Adapter['unattended'] = ({ cwd, env, skipsApprovals }) => ({
  keys: ['GEMINI_API_KEY'],
  variables: ['GOOGLE_GEMINI_BASE_URL'],
  endpoints: env.GEMINI_API_KEY ? [env.GOOGLE_GEMINI_BASE_URL || 'generativelanguage.googleapis.com'] : GOOGLE_ACCOUNT,
  // As over SSH, it then keeps its sign-in in a file and not in the keyring.
  env: { SSH_CONNECTION: '127.0.0.1 0 127.0.0.1 0' },
  flags: skipsApprovals ? ['--dangerously-skip-permissions'] : [],
  // An older version gives no signal before a first prompt, so one could never be typed.
  promptsOnResume: true,
  integrated: true,
  files: {
    [`${FOLDER}/settings.json`]: JSON.stringify({
      trustedWorkspaces: [cwd],
      ...(env.GEMINI_API_KEY && { modelProvider: 'gemini' }),
    }),
    [`${FOLDER}/cache/onboarding.json`]: JSON.stringify({ onboardingComplete: true, consumerOnboardingComplete: true }),
  },
});

/** It has no command for this. It asks as it starts. */
export const login: Adapter['login'] = { args: [], files: [`${FOLDER}/antigravity-oauth-token`] };
