import { createHash } from 'node:crypto';
import { basename, join } from 'node:path';
import { PaddockError } from '../../protocol/errors.ts';
import { type Adapter, usualArguments } from '../adapter.ts';
import { headOf } from '../logs/peek.ts';
import { hookCommand } from '../signals/hooks.ts';
import { list, text } from '../signals/payload.ts';
import { findConversation, findLog, titleFlags } from './conversation.ts';
import { askQuota } from './quota.ts';
import { reader } from './reader.ts';
import { fromHook, fromLog } from './signals.ts';
import { login, unattended } from './unattended.ts';

const EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'Stop',
  'Interrupt',
];

const WITHOUT_TOOLS = ['hooks', 'shell_tool', 'multi_agent'].map((feature) => `--disable=${feature}`);

/** A log's first record has the whole system prompt. */
const LONGEST_HEADER = 256 * 1024;

/** The longest that Codex allows some of them. */
const TIMEOUT_S = 3;

/** Each hook comes with a hash that trusts just it, for just this launch. */
function hookFlags(): string[] {
  const hooks = EVENTS.map((event) => {
    const name = event.replace(/\B(?=[A-Z])/g, '_').toLowerCase();
    const command = hookCommand('codex', event);
    // Codex hashes this with its keys sorted.
    const identity = { event_name: name, hooks: [{ async: false, command, timeout: TIMEOUT_S, type: 'command' }] };
    const hash = createHash('sha256').update(JSON.stringify(identity)).digest('hex');
    return {
      setting: `hooks.${event}=[{hooks=[{type="command",command=${JSON.stringify(command)},timeout=${TIMEOUT_S}}]}]`,
      trust: `"/<session-flags>/config.toml:${name}:0:0"={trusted_hash="sha256:${hash}"}`,
    };
  });
  const settings = [...hooks.map(({ setting }) => setting), `hooks.state={${hooks.map(({ trust }) => trust)}}`];
  return settings.flatMap((setting) => ['-c', setting]);
}

export const codex: Adapter = {
  id: 'codex',
  name: 'Codex',
  command: 'codex',
  tested: '0.177.4',
  notes: `States come from its program status reports, also when it is typed into a shell. Hooks that are added to the launch give
    requests, and its log gives plans, failures, the quota and context use. Answers go by keys, and only a command, a patch
    or a plan can be allowed. If you pass hooks as flags, Paddock adds none. It gives no signal when "Implement this plan?"
    is closed, so Paddock goes by the keys: after a click on "No" it stays \`blocked\` until the next Enter or Esc.
    Paddock adds the conversation's id to its title. With a \`terminal_title\` of your own, or in a shell, going back to
    a conversation that is already open is followed only from the next prompt.`,
  capabilities: {
    states: ['idle', 'working', 'blocked', 'done', 'failed', 'stalled'],
    answers: ['allow', 'deny', 'option'],
    modelFlag: true,
    firstPrompt: true,
  },
  app: 'codex',
  markers: ['CODEX_THREAD_ID', 'CODEX_SESSION_ID', 'CODEX_SANDBOX*', 'CODEX_CI', 'CODEX_MANAGED_*'],
  homeVariables: ['CODEX_HOME'],
  promptBox: {
    start: /^(›|(?=!))/gm,
    row: /^( {2}|$)/,
    end: /\n *(\n|$)|$/,
    placeholder: /^\[PastedContent\d+chars\](#\d+)?$/,
    decoration: /[⠁⠂⠄⠈⠐⠠⡀⢀]/g,
    image: /\[Image#\d+\]/g,
    showsCursor: true,
  },
  arguments: usualArguments,
  // Without a directory it would ask which to use.
  resume: ({ id, cwd }) => ['resume', `--cd=${cwd}`, '--', id],
  fork: ({ id, cwd }) => ['fork', `--cd=${cwd}`, '--', id],
  movable: ['resume', 'fork'],
  portable: {
    path: (log) => join(...(/(\d{4})-(\d\d)-(\d\d)/.exec(basename(log))?.slice(1) ?? []), basename(log)),
    companions(log) {
      if (!/"history_base":\s*\{/.test(headOf(log, LONGEST_HEADER).split('\n')[0] ?? '')) return [];
      throw new PaddockError(
        'refused',
        'That conversation is a fork or was rewound, so Codex keeps its start in another log.',
      );
    },
  },
  startsWith: /^(resume|fork|-[Ci]|--(last|all|cd|image|worktree))(=|$)/,
  reader,
  unattended,
  login,

  inject({ flags, ...place }) {
    // Its shared background server would belong to the first pane that started it, and end when that pane is stopped.
    const embedded = flags.includes('--no-daemon') ? [] : ['--no-daemon'];
    // Hooks that the user passes as flags would replace these, or be replaced.
    const ownHooks = flags.some((flag) => /(^|=|^-c)hooks[.=]/.test(flag));
    return { flags: [...embedded, ...titleFlags(place, flags), ...(ownHooks ? [] : hookFlags()), ...flags] };
  },
  addMcp({ flags }, { name, command, args, variables }) {
    const fields = Object.entries({ command, args, env_vars: variables, tool_timeout_sec: 3600 });
    const table = fields.map(([key, value]) => `${key}=${JSON.stringify(value)}`);
    return { flags: ['-c', `mcp_servers.${name}={${table}}`, ...flags] };
  },
  fromHook,
  fromLog,
  findConversation,
  findLog,
  askQuota,

  oneShot: (run, input) =>
    run(['exec', '--ephemeral', '--skip-git-repo-check', '--sandbox=read-only', ...WITHOUT_TOOLS, '-'], {
      input,
      files: {},
    }),

  // Its prompt does not show while a hook waits, so answers go by keys.
  answer({ ask }, answer) {
    if (!ask) return null;
    if (answer.type === 'deny' && !answer.reason) return { keys: ['Escape'] };
    if (ask.plan) return answer.type === 'allow' ? { keys: ['1'] } : null;
    if (answer.type === 'option' && ask.kind === 'question' && answer.index < 9)
      return { keys: [`${answer.index + 1}`] };
    return answer.type === 'allow' && (ask.tool === 'Bash' || ask.tool === 'apply_patch') ? { keys: ['y'] } : null;
  },

  async listModels(run) {
    return list(JSON.parse(await run(['debug', 'models'])), 'models').flatMap((model) => {
      const id = text(model, 'slug');
      return id && text(model, 'visibility') !== 'hide' ? { id, name: text(model, 'display_name') ?? id } : [];
    });
  },
};
