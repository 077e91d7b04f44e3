import { basename, dirname, join } from 'node:path';
import { quote } from 'shlex';
import { type Adapter, EVERY_STATE, usualArguments, withoutMentions } from '../adapter.ts';
import { hookTable, reportScript } from '../signals/hooks.ts';
import { text } from '../signals/payload.ts';
import { titleReader } from '../signals/title.ts';
import { findConversation, findLog, fromLog, homeOf } from './log.ts';
import { reader } from './reader.ts';
import { login, unattended } from './unattended.ts';

/** It takes an empty list of tools for all of them, so one is named and then removed. */
const WITHOUT_TOOLS = [
  '--tools=read_file',
  '--disallowed-tools=read_file,search_tool,use_tool',
  '--permission-mode=dontAsk',
];

export const grok: Adapter = {
  id: 'grok',
  name: 'Grok',
  command: 'grok',
  tested: '1.0.41',
  notes: `Its log gives turns, outcomes, questions and the footer, and its title says when a tool waits for approval. The log is
    found through Grok's own list of open conversations, so this needs no set-up, and works in a shell too.
    \`paddock integrate grok\` adds the permission mode. Paddock can deny a request but cannot allow one: the digit for
    "Yes, proceed" differs from prompt to prompt, and Enter can turn approvals off. With its title turned off, the state is
    \`unknown\`. This is xAI's CLI, not the community one of the same name.`,
  capabilities: {
    states: EVERY_STATE,
    answers: ['deny', 'option'],
    modelFlag: true,
    firstPrompt: true,
  },
  markers: ['GROK_SESSION_ID', 'GROK_HOOK_*', 'GROK_WORKSPACE_ROOT'],
  homeVariables: ['GROK_HOME'],
  pasteLingersMs: 100,
  // It blinks about twice a second while the terminal is not focused.
  titleBlinkMs: 1200,
  promptBox: {
    // Once its text has scrolled, the first row has no arrow.
    start: /(?<=^ *╭─.*\n) *│ (❯|(?= {2}\S))/gm,
    row: /^ *│/,
    end: /\n *╰─/,
    placeholder: /^\[Pasted:[\d.]+\w+\]$/,
    showsCursor: true,
  },
  arguments: usualArguments,
  resume: ({ id }) => [`--resume=${id}`],
  fork: ({ id }) => [`--resume=${id}`, '--fork-session'],
  portable: {
    path: (log, cwd) => join(encodeURIComponent(cwd), basename(dirname(log)), basename(log)),
    companions: () => ['.'],
  },
  startsWith: /^(-[crswp]|--(continue|resume|fork-session|session-id|restore-code|cwd|worktree|worktree-ref|ref))(=|$)/,
  reader,
  unattended,
  login,

  integration: {
    benefit: 'The permission mode in the footer, such as always-approve.',
    files({ env }) {
      // It refuses a command that names a variable which is not set, so the hook is a script.
      const script = join(homeOf(env), 'hooks', 'paddock.sh');
      const hooks = hookTable('grok', ['SessionStart', 'UserPromptSubmit'], { command: `sh ${quote(script)}` });
      return {
        [script]: `${reportScript('grok', 'Mode')}\n`,
        [join(homeOf(env), 'hooks', 'paddock.json')]: JSON.stringify({ hooks }, null, 2),
      };
    },
  },

  fromHook(_, payload) {
    const [id, mode] = [text(payload, 'sessionId'), text(payload, 'permissionMode')];
    if (!id || !mode || text(payload, 'subagentType')) return [];
    return [
      { type: 'conversation', id },
      { type: 'facts', facts: { mode }, conversation: id },
    ];
  },
  fromTitle: titleReader({ blocked: /^⚠ Action Required/, working: /^[\u2800-\u28ff] /, ready: /(^| - )grok$/ }),
  fromLog,
  isAtPrompt: (place, job) => job.sandboxed || findConversation(place, job) !== null || 'soon',
  findConversation,
  findLog,

  answer({ ask }, answer) {
    if (answer.type === 'option') return answer.index < 9 ? { keys: [`${answer.index + 1}`] } : null;
    return answer.type === 'deny' && !answer.reason && ask?.tentative ? { keys: ['C-c'] } : null;
  },

  oneShot: (run, prompt) => run([`--single=${withoutMentions(prompt)}`, '--verbatim', ...WITHOUT_TOOLS], { files: {} }),

  listModels: async (run) =>
    [...(await run(['models'])).matchAll(/^ +[*-] (\S+)/gm)].map(([, id = '']) => ({ id, name: id })),
};
