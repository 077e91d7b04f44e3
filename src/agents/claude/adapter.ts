import { basename, join } from 'node:path';
import { type Adapter, mcpServersOf, usualArguments } from '../adapter.ts';
import { answer } from './answer.ts';
import { askQuota, listModels, WITHOUT_EFFECTS } from './control.ts';
import { findConversation, isShowing } from './conversation.ts';
import { inject } from './inject.ts';
import { reader } from './reader.ts';
import { fromHook, fromLog, fromStatus } from './signals.ts';
import { login, unattended } from './unattended.ts';

const SUBCOMMAND =
  /^(agents|attach|auth|config|doctor|gateway|help|import|install|kill|log(s|in|out)|mcp|plugins?|purge|respawn|rm|stop|ultrareview|update|upgrade|[a-z]+(-[a-z]+)+)$/;

export const claude: Adapter = {
  id: 'claude',
  name: 'Claude Code',
  command: 'claude',
  tested: '2.1.358',
  notes: `States come from its program status reports, also when it is typed into a shell. Hooks and a status line that are added
    to the launch give requests and the footer. An answer goes to the request's own hook, or for a subagent's request by keys.
    An approved plan goes on in the permission mode from before planning. Trusting a folder is left to the pane. Its log
    gives its task list. Left at an empty prompt moves the conversation to a background process, where it is followed;
    another that you open from that list is followed from its next prompt.`,
  capabilities: {
    states: ['idle', 'working', 'blocked', 'done', 'failed', 'stalled'],
    answers: ['allow', 'allow-conversation', 'deny', 'option', 'text'],
    modelFlag: true,
    firstPrompt: true,
  },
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
  restoresPrompt: true,
  switchesInATurn: true,
  promptBox: {
    // The top of a box that is taller than the pane is off the screen.
    start: /(?<=^─{8}.*\n)(❯|(?=!))|(?<![\s\S])(❯|(?=\n* {2,}\S))/gm,
    row: /^( {2}|$)/,
    end: /\n─{8}/,
    placeholder: /^!?\[Pastedtext#\d+(\+\d+lines?)?\]$/,
    image: /\[Image#\d+\]/g,
  },
  // Even after `--`, a prompt that is the name of a subcommand runs that. With a space after it, it does not.
  arguments: ({ prompt, ...rest }) => usualArguments({ ...rest, prompt: prompt?.replace(SUBCOMMAND, '$& ') }),
  resume: ({ id }) => [`--resume=${id}`],
  fork: ({ id }) => [`--resume=${id}`, '--fork-session'],
  movable: ['resume', 'fork'],
  portable: {
    path: (log, cwd) => join(cwd.replace(/[^a-zA-Z0-9]/g, '-').slice(0, 200), basename(log)),
    companions: (log) => [basename(log, '.jsonl')],
  },
  startsWith: /^(-[crwn]|--(continue|resume|fork-session|session-id|from-pr|teleport|worktree|tmux|name))(=|$)/,
  reader,
  inject,
  addMcp: ({ flags }, server) => ({ flags: [`--mcp-config=${JSON.stringify(mcpServersOf(server))}`, ...flags] }),
  unattended,
  login,
  fromHook,
  fromLog,
  fromStatus,
  answer,
  listModels,
  askQuota,
  findConversation,
  isShowing,

  oneShot: (run, input) =>
    run(['-p', '--tools', '', '--disable-slash-commands', ...WITHOUT_EFFECTS], {
      input,
      files: {},
      // Otherwise a word such as @/etc/passwd attaches that file.
      env: { CLAUDE_CODE_DISABLE_ATTACHMENTS: '1' },
    }),
};
