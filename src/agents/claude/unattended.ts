import type { Adapter } from '../adapter.ts';

export const unattended: Adapter['unattended'] = ({ cwd, env, skipsApprovals }) => ({
  keys: ['ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN', 'ANTHROPIC_AUTH_TOKEN'],
  variables: ['ANTHROPIC_BASE_URL', 'ANTHROPIC_MODEL'],
  // The second is where a sign-in is refreshed.
  endpoints: [env.ANTHROPIC_BASE_URL || 'api.anthropic.com', 'platform.claude.com'],
  env: {
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    // As root it skips approvals only if it is told that it is in a sandbox.
    ...(skipsApprovals && { IS_SANDBOX: '1' }),
  },
  flags: skipsApprovals ? ['--dangerously-skip-permissions'] : [],
  promptsOnResume: true,
  files: {
    '.claude.json': JSON.stringify({
      hasCompletedOnboarding: true,
      hasSeenAutoDefaultNudge: true,
      projects: { [cwd]: { hasTrustDialogAccepted: true } },
      customApiKeyResponses: {
        approved: env.ANTHROPIC_API_KEY ? [env.ANTHROPIC_API_KEY.slice(-20)] : [],
        rejected: [],
      },
    }),
    // Its own default would let a model decide in place of the user.
    '.claude/settings.json': JSON.stringify({
      permissions: { defaultMode: 'default' },
      skipDangerousModePermissionPrompt: skipsApprovals,
    }),
  },
});

export const login: Adapter['login'] = { args: ['auth', 'login'], files: ['.claude/.credentials.json'] };
