import { join } from 'node:path';
import { type Adapter, chooseByArrows, EVERY_STATE, mcpServersOf, withoutMentions } from '../adapter.ts';
import { familyArguments, followSession, injectExtension, portable } from '../pi/family.ts';
import { list, number, text } from '../signals/payload.ts';
import { pluginModule } from '../signals/plugin.ts';
import { fromPlugin } from '../signals/plugin-reports.ts';
import { titleReader } from '../signals/title.ts';
import { extension } from './extension.ts';
import { holdUntilStarted } from './hold.ts';
import { askQuota } from './quota.ts';
import { reader } from './reader.ts';
import { needsSetUp } from './start-up.ts';
import { unattended } from './unattended.ts';

export const omp: Adapter = {
  id: 'omp',
  name: 'Oh My Pi',
  command: 'omp',
  tested: '18.2.3',
  notes: `An extension that is added to the launch reports turns, tools, approvals and questions, and answers go by keys.
    Its set-up wizard shows as \`blocked\`, and is left to the pane. Other extensions' dialogs are not seen. When it is typed
    into a shell, only its title is read, which gives \`idle\`, \`working\` and \`blocked\`, and \`unknown\` in the wizard of a first run.`,
  capabilities: {
    states: EVERY_STATE,
    answers: ['allow', 'deny', 'option'],
    modelFlag: true,
    firstPrompt: true,
  },
  markers: [],
  homeVariables: [
    'PI_CODING_AGENT_DIR',
    'PI_CODING_AGENT_SESSION_DIR',
    'PI_CONFIG_DIR',
    'OMP_PROFILE',
    'XDG_DATA_HOME',
  ],
  pasteLingersMs: 100,
  promptBox: {
    start: /^╰─(?= |$)/gm,
    row: /^( {3}|$)/,
    end: /\n(?! {3}\S)|$/,
    placeholder: /^(📄#\d+|\[paste#\d+.*\])$/iu,
  },
  pluginTakesPrompts: true,
  arguments: familyArguments,
  resume: ({ log }) => ['--resume', log],
  fork: ({ log }) => ['--fork', log],
  movable: ['fork'],
  portable,
  startsWith: /^(-[cr]|--(continue|resume|session|fork|cwd|from-claude|from-codex))(=|$)|^@/,
  reader,
  unattended,
  askQuota,
  oneShot: (run, prompt) =>
    run(['-p', '--no-session', '--no-tools', '--no-skills', '--no-lsp', '--no-title'], {
      input: withoutMentions(prompt),
      files: {},
    }),
  inject: injectExtension(() => pluginModule('omp', extension, followSession, holdUntilStarted)),
  addMcp: ({ flags, folder }, server) => ({
    flags: ['-e', join(folder, 'mcp'), ...flags],
    files: { 'mcp/index.ts': 'export default () => {};\n', 'mcp/.mcp.json': JSON.stringify(mcpServersOf(server)) },
  }),
  fromHook: fromPlugin,
  fromTitle: titleReader({ blocked: /^π !( |$)/, working: /^π [\u2800-\u28ff○◔◑◕●:\\|/-]( |$)/, ready: /^π >( |$)/ }),
  isAtPrompt: (place, job) => !needsSetUp(place, job) || 'soon',

  answer({ ask }, answer) {
    if (!ask) return null;
    if (ask.kind === 'question') {
      const cursor = number(ask.data, 'questions.0.recommended') ?? 0;
      return answer.type === 'option' && ask.options?.[cursor] ? chooseByArrows(answer.index, cursor) : null;
    }
    if (answer.type === 'deny') return answer.reason ? null : { keys: ['Escape'] };
    return answer.type === 'allow' && ask.text ? { keys: ['Enter'] } : null;
  },

  async listModels(run) {
    return list(JSON.parse(await run(['models', '--json'])), 'models').flatMap((model) => {
      const id = text(model, 'selector');
      return id ? { id, name: text(model, 'name') ?? id } : [];
    });
  },
};
