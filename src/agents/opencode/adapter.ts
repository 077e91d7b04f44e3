import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Answer } from '../../protocol/inbox.ts';
import { type Adapter, EVERY_STATE } from '../adapter.ts';
import { field, list } from '../signals/payload.ts';
import { pluginModule } from '../signals/plugin.ts';
import { fromPlugin } from '../signals/plugin-reports.ts';
import type { Ask } from '../signals/signal.ts';
import { plugin } from './plugin.ts';
import { reader } from './reader.ts';
import { login, unattended } from './unattended.ts';

const PLUGIN_FILE = 'paddock-plugin.js';

const WITHOUT_TOOLS = { agent: { paddock: { mode: 'primary', permission: { '*': 'deny' } } } };

/** The file that the user names for the interface, as it must read in another folder. */
function usersConfig(path: string | undefined): { plugin: unknown[] } {
  if (!path || !existsSync(path)) return { plugin: [] };
  const config = JSON.parse(readFileSync(path, 'utf8'));
  const anchored = (name: unknown) => (/^\.\.?\//.test(`${name}`) ? resolve(dirname(path), `${name}`) : name);
  const plugins = list(config, 'plugin')
    // A pane that is started from inside OpenCode inherits the file of that launch.
    .filter((entry) => !`${entry}`.endsWith(PLUGIN_FILE))
    .map((entry) => (Array.isArray(entry) ? entry.with(0, anchored(entry[0])) : anchored(entry)));
  return { ...config, plugin: plugins };
}

/** The parameters of the call by which the plugin answers. */
function parametersFor({ kind, options = [], data }: Ask, answer: Answer): object | null {
  if (kind === 'permission') {
    if (answer.type === 'deny') return { reply: 'reject', message: answer.reason };
    return answer.type === 'allow' ? { reply: 'once' } : null;
  }
  if (answer.type === 'deny') return answer.reason ? null : {};
  if (answer.type === 'option') return { answers: [[options[answer.index]]] };
  const takesText = list(data, 'questions').length === 1 && field(data, 'questions.0.custom') !== false;
  return answer.type === 'text' && takesText ? { answers: [[answer.text]] } : null;
}

export const opencode: Adapter = {
  id: 'opencode',
  name: 'OpenCode',
  command: 'opencode',
  tested: '1.19.5',
  notes: `A plugin that is added to the launch, through \`OPENCODE_TUI_CONFIG\`, reports on the conversation on the screen.
    It answers a request by its id, without keys. While OpenCode waits more than two minutes to retry after a quota, the
    state is \`failed\`, with that time. "Allow always" is left to the pane, since it allows a pattern in every conversation.
    The state is \`unknown\` when it is typed into a shell, with \`--pure\`, or if your own \`OPENCODE_TUI_CONFIG\` has comments.`,
  capabilities: {
    states: EVERY_STATE,
    answers: ['allow', 'deny', 'option', 'text'],
    modelFlag: true,
    firstPrompt: true,
  },
  markers: ['OPENCODE', 'OPENCODE_PID', 'OPENCODE_CALLER', 'OPENCODE_CLIENT'],
  homeVariables: ['XDG_DATA_HOME', 'OPENCODE_DB'],
  pasteLingersMs: 250,
  promptBox: {
    // It starts with an empty row. Only suggestions, which have a bar on both sides, are joined to that.
    start: /(?<=^(?:(?! *┃).*|.*┃.*┃ *)\n *┃ *\n) *┃/gm,
    row: /^ *┃/,
    end: /\n *┃ *\n *┃.*\n *╹/,
    placeholder: /^\[Pasted~\d+lines?\]$/,
    image: /\[Image\d+\]/g,
    hint: /Ask anything/,
    edge: /^ *╹▀+/m,
    showsCursor: true,
  },
  arguments: ({ flags, model, prompt }) => [
    ...flags,
    ...(model ? [`--model=${model}`] : []),
    ...(prompt ? [`--prompt=${prompt}`] : []),
  ],
  resume: ({ id }) => [`--session=${id}`],
  fork: ({ id }) => [`--session=${id}`, '--fork'],
  startsWith: /^(-[cs]|--(continue|session|fork|prompt))(=|$)/,
  reader,
  unattended,
  login,
  // A title saves it asking the model for one.
  oneShot: (run, input) =>
    run(['run', '--agent=paddock', '--title=Paddock'], {
      input,
      env: { OPENCODE_DB: ':memory:' },
      files: { 'opencode.json': JSON.stringify(WITHOUT_TOOLS) },
    }),

  inject({ flags, folder, cwd, env }) {
    const config = usersConfig(env.OPENCODE_TUI_CONFIG && resolve(cwd, env.OPENCODE_TUI_CONFIG));
    config.plugin.push(pathToFileURL(join(folder, PLUGIN_FILE)).href);
    return {
      flags,
      env: { OPENCODE_TUI_CONFIG: join(folder, 'tui.json') },
      files: { 'tui.json': JSON.stringify(config), [PLUGIN_FILE]: pluginModule('opencode', plugin) },
    };
  },
  addMcp({ flags, env }, { name, command, args }) {
    const theirs = JSON.parse(env.OPENCODE_CONFIG_CONTENT || '{}');
    const mcp = { ...theirs.mcp, [name]: { type: 'local', command: [command, ...args] } };
    return { flags, env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...theirs, mcp }) } };
  },
  fromHook: fromPlugin,

  answer({ ask }, answer) {
    const parameters = ask?.awaitsReply ? parametersFor(ask, answer) : null;
    return parameters && { reply: JSON.stringify(parameters) };
  },

  listModels: async (run) => ((await run(['models'])).match(/^\S+\/\S+$/gm) ?? []).map((id) => ({ id, name: id })),
};
