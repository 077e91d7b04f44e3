import { type Adapter, usualArguments } from '../adapter.ts';

export const claude: Adapter = {
  id: 'claude',
  name: 'Claude Code',
  command: 'claude',
  app: 'claude-code',
  markers: [
    'CLAUDECODE',
    'CLAUDE_PID',
    'CLAUDE_PROJECT_DIR',
    'CLAUDE_ENV_FILE',
    'CLAUDE_AGENT_SDK_VERSION',
    'CLAUDE_CODE_ENTRYPOINT',
    'CLAUDE_CODE_EXECPATH',
    'CLAUDE_CODE_SSE_PORT',
    'CLAUDE_CODE_SESSION_*',
    'CLAUDE_CODE_CHILD_SESSION',
    'CLAUDE_CODE_MESSAGING_*',
  ],
  homeVariables: ['CLAUDE_CONFIG_DIR'],
  arguments: usualArguments,
};
