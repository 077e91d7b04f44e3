import { join } from 'node:path';
import { type Adapter, chooseByArrows, EVERY_STATE } from '../adapter.ts';
import { pluginModule } from '../signals/plugin.ts';
import { fromPlugin } from '../signals/plugin-reports.ts';
import { extension } from './extension.ts';
import { familyArguments, followSession, injectExtension, portable } from './family.ts';
import { reader } from './reader.ts';
import { login, unattended } from './unattended.ts';

export const pi: Adapter = {
  id: 'pi',
  name: 'Pi',
  command: 'pi',
  tested: '1.11.0',
  notes: `States come from Pi's program status reports, also when it is typed into a shell. An extension that is added to the
    launch gives the footer, the last message and the text of dialogs. Pi asks no permission of its own: Paddock answers your
    extensions' yes-or-no and choice dialogs by keys, and leaves other kinds to the pane.`,
  capabilities: {
    states: EVERY_STATE,
    answers: ['allow', 'deny', 'option'],
    modelFlag: true,
    firstPrompt: true,
  },
  app: 'pi',
  markers: ['PI_CODING_AGENT', 'PI_SESSION_ID', 'PI_SESSION_FILE', 'PI_PROVIDER', 'PI_MODEL', 'PI_REASONING_LEVEL'],
  homeVariables: ['PI_CODING_AGENT_DIR', 'PI_CODING_AGENT_SESSION_DIR'],
  promptBox: {
    start: /(?<=^─{2}.*\n)/gm,
    row: /^/,
    end: /\n─{2}/,
    placeholder: /^\[paste#\d+\+?\d+(lines|chars)\]$/,
  },
  pluginTakesPrompts: true,
  arguments: familyArguments,
  // With an id in place of the path, it may stop to ask.
  resume: ({ log }) => ['--session', log],
  fork: ({ log }) => ['--fork', log],
  movable: ['fork'],
  portable,
  startsWith: /^(-[crn]|--(continue|resume|session|session-id|fork|name))(=|$)|^@/,
  reader,
  unattended,
  login,
  oneShot: (run, input) =>
    run(['-p', '--no-session', '--no-tools', '--no-skills', '--no-prompt-templates'], { input, files: {} }),
  inject: injectExtension(() => pluginModule('pi', extension, followSession)),
  addMcp({ flags, folder }, { name, command, args }) {
    const registration = JSON.stringify([name, { command, args, exposure: 'direct' }]);
    return {
      flags: ['-e', join(folder, 'paddock-mcp.js'), ...flags],
      files: { 'paddock-mcp.js': `export default (host) => void host.registerMcpServer?.(...${registration});\n` },
    };
  },
  fromHook: fromPlugin,

  answer({ ask }, answer) {
    if (!ask) return null;
    if (answer.type === 'deny') return answer.reason ? null : { keys: ['Escape'] };
    if (answer.type === 'option') return chooseByArrows(answer.index);
    return answer.type === 'allow' && ask.kind === 'permission' ? { keys: ['Enter'] } : null;
  },

  async listModels(run) {
    // The columns are provider, model and context size.
    const rows = (await run(['--list-models'])).matchAll(/^(\S+) +(\S+) +[\d.]+[KM]? /gm);
    return [...rows].map(([, provider, name = '']) => ({ id: `${provider}/${name}`, name }));
  },
};
