import { type Adapter, usualArguments } from '../adapter.ts';
import { list, text } from '../signals/payload.ts';
import { answer } from './answer.ts';
import { inject } from './inject.ts';
import { reader } from './reader.ts';
import { fromHook, fromLog } from './signals.ts';

const SUBCOMMAND =
  /^(agents|attach|auth|config|doctor|gateway|help|import|install|kill|log(s|in|out)|mcp|plugins?|purge|respawn|rm|stop|ultrareview|update|upgrade|[a-z]+(-[a-z]+)+)$/;

const WITHOUT_EFFECTS = ['--no-session-persistence', '--strict-mcp-config', '--settings', '{"disableAllHooks":true}'];

export const claude: Adapter = {
  id: 'claude',
  name: 'Claude Code',
  command: 'claude',
  tested: '2.1.358',
  notes: `States come from its program status reports, also when it is typed into a shell. Hooks and a status line that are added
    to the launch give requests and the footer. An answer goes to the request's own hook, or for a subagent's request by keys.
    Approving a plan and trusting a folder are left to the pane.`,
  capabilities: {
    states: ['idle', 'working', 'blocked', 'done', 'failed', 'stalled'],
    answers: ['allow', 'allow-conversation', 'deny', 'option', 'text'],
    ...{
      modelFlag: true,
      firstPrompt: true,
      mcp: true,
    },
  },
  app: 'claude-code',
  markers: [
    ...['CLAUDECODE', 'CLAUDE_PID', 'CLAUDE_PROJECT_DIR', 'CLAUDE_ENV_FILE', 'CLAUDE_AGENT_SDK_VERSION'],
    ...['CLAUDE_CODE_ENTRYPOINT', 'CLAUDE_CODE_EXECPATH', 'CLAUDE_CODE_SSE_PORT', 'CLAUDE_CODE_SESSION_*'],
    ...['CLAUDE_CODE_CHILD_SESSION', 'CLAUDE_CODE_MESSAGING_*'],
  ],
  homeVariables: ['CLAUDE_CONFIG_DIR'],
  restoresPrompt: true,
  // Even after `--`, a prompt that is the name of a subcommand runs that. With a space after it, it does not.
  arguments: ({ prompt, ...rest }) => usualArguments({ ...rest, prompt: prompt?.replace(SUBCOMMAND, '$& ') }),
  resume: ({ id }) => [`--resume=${id}`],
  fork: ({ id }) => [`--resume=${id}`, '--fork-session'],
  movable: ['resume', 'fork'],
  startsWith: /^(-[crwn]|--(continue|resume|fork-session|session-id|from-pr|teleport|worktree|tmux|name))(=|$)/,
  reader,
  inject,
  fromHook,
  fromLog,
  answer,

  async listModels(run) {
    const request = { type: 'control_request', request_id: '1', request: { subtype: 'initialize' } };
    const response = /^.*"control_response".*(?=\n)/m;
    const output = await run(
      ['-p', '--input-format=stream-json', '--output-format=stream-json', '--verbose', ...WITHOUT_EFFECTS],
      {
        input: `${JSON.stringify(request)}\n`,
        until: response,
      },
    );
    return list(JSON.parse(response.exec(output)?.[0] ?? '{}'), 'response.response.models').flatMap((model) => {
      const id = text(model, 'value');
      return id ? { id, name: text(model, 'displayName') ?? id } : [];
    });
  },
};
