import { randomUUID } from 'node:crypto';
import { basename, join, resolve } from 'node:path';
import { type Adapter, EVERY_STATE } from '../adapter.ts';
import { lastingFlags } from '../own-flags.ts';
import { hookTable } from '../signals/hooks.ts';
import { text } from '../signals/payload.ts';
import type { Signal } from '../signals/signal.ts';
import { titleReader } from '../signals/title.ts';
import { findConversation, isLoading } from './conversation.ts';
import { findLog, fromLog } from './log.ts';
import { reader } from './reader.ts';
import { folderTrust, hasSignInMethod } from './start-up.ts';
import { login, unattended } from './unattended.ts';

const IMPORT_FLAG = '--session-file=';
const BAD_INPUT = 42;
const NO_TOOLS = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n';
const CHOOSES_CONVERSATION = /^(-r|--resume|--session-id|--session-file)(=|$)/;

/** Those whose first choice is "Allow once". Others' can mean more: leaving plan mode also accepts every edit. */
const ALLOWED_BY_ONE = /^(run_shell_command|write_file|replace|web_fetch|mcp_.+)$/;

export const gemini: Adapter = {
  id: 'gemini',
  name: 'Gemini CLI',
  command: 'gemini',
  tested: '0.72.0',
  notes: `Its title gives the state. Its log, found by a conversation id that Paddock chooses, gives outcomes, the footer and the
    text of requests. It is followed through \`/clear\`, a resume by id and a fork. After \`/resume\`, or when it is typed into
    a shell with no id, turns end as \`idle\` and requests have no text, unless \`paddock integrate gemini\` has linked an
    extension that tells the id.
    A subagent's request, or one of several tool calls made at once, has no text and is left to the pane. Its dialogs about a
    quota or a loop give no signal but stop its spinner, so a turn with no output for 3 s shows as \`blocked\`. In a remote
    sandbox or on a plain host they show as \`working\` and then \`stalled\`. The state is \`unknown\` with its dynamic title
    turned off, and before the first turn while its settings record no sign-in method. While they record no choice about
    trusting the folder it is \`blocked\`, and a first prompt is queued. When it restarts itself, Paddock resumes the conversation.`,
  capabilities: {
    states: EVERY_STATE,
    answers: ['allow', 'deny', 'option'],
    modelFlag: true,
    firstPrompt: true,
  },
  markers: ['GEMINI_CLI', 'GEMINI_CLI_IDE_*', 'GEMINI_SESSION_ID', 'GEMINI_PROJECT_DIR'],
  homeVariables: ['GEMINI_CLI_HOME'],
  pasteLingersMs: 300,
  silentUnderDialogs: true,
  promptBox: {
    start: /(?<=^ *[▄╭─].*\n)[ │]*[>*]/gm,
    row: /^([ │]|$)/,
    end: /\n *[▀╰─]/,
    placeholder: /^\[PastedText:\d+(lines|chars)(#\d+)?\]$/,
    image: /\[Image[^\]]*\]/g,
    pathMarks: /[@\\'"]/g,
    hint: /Type your message/,
  },
  arguments: ({ flags, model, prompt }) => [
    ...flags,
    ...(model ? [`--model=${model}`] : []),
    ...(prompt ? [`--prompt-interactive=${prompt}`] : []),
  ],
  resume: ({ id }) => [`--resume=${id}`],
  fork: ({ log }) => [`${IMPORT_FLAG}${log}`],
  movable: ['fork'],
  portable: { path: (log) => join('paddock-moved', basename(log)), forks: true },
  startsWith: /^(-[ripw]|--(resume|session-id|session-file|prompt|prompt-interactive|worktree))(=|$)/,
  reader,
  unattended,
  login,

  inject({ flags, folder, cwd }) {
    const imported = flags.find((flag) => flag.startsWith(IMPORT_FLAG));
    if (imported) {
      // A fork chooses its own id, and is found by the file that it names. So each gets a name of its own.
      const link = 'forked.jsonl';
      return {
        flags: flags.map((flag) => (flag === imported ? IMPORT_FLAG + join(folder, link) : flag)),
        links: { [link]: resolve(cwd, imported.slice(IMPORT_FLAG.length)) },
      };
    }
    if (flags.some((flag) => CHOOSES_CONVERSATION.test(flag))) return { flags };
    const conversation = randomUUID();
    return {
      flags: [`--session-id=${conversation}`, ...flags],
      conversation,
      // It restarts itself after a change of trust, sign-in or settings, and then refuses an id that has a log.
      restart: { exitCode: BAD_INPUT, flags: [...lastingFlags(gemini, flags, []), `--resume=${conversation}`] },
    };
  },

  integration: {
    benefit: 'Results, failures and the text of requests, also after /resume, and when you type `gemini` into a shell.',
    files: ({ folder }) => ({
      [join(folder, 'gemini-extension.json')]: JSON.stringify({ name: 'paddock', version: '1.0.0' }, null, 2),
      // It shows a hook's name while that runs, or else the whole command.
      [join(folder, 'hooks', 'hooks.json')]: JSON.stringify(
        { hooks: hookTable('gemini', ['SessionStart'], { name: 'paddock' }) },
        null,
        2,
      ),
    }),
    install: (folder) => ['extensions', 'link', '--consent', folder],
    uninstall: ['extensions', 'uninstall', 'paddock'],
  },

  fromHook(_, payload) {
    const id = text(payload, 'session_id');
    if (!id) return [];
    // At launch this comes before its trust screen.
    const ready: Signal[] = text(payload, 'source') === 'clear' ? [{ type: 'ready', conversation: id }] : [];
    return [{ type: 'conversation', id }, ...ready];
  },
  fromTitle: titleReader({ blocked: /^✋ /, working: /^[✦⏲] /, ready: /^◇ / }),
  folderTrust,
  isAtPrompt: (place, job) => hasSignInMethod(place) && (!isLoading(place, job) || 'soon'),
  fromLog,
  findConversation,
  findLog,

  oneShot: (run, input) =>
    run(['--skip-trust', '--extensions=none', '--policy=no-tools.toml'], {
      input,
      files: { 'no-tools.toml': NO_TOOLS },
    }),

  answer({ ask }, answer) {
    if (!ask) return null;
    if (answer.type === 'deny') return answer.reason ? null : { keys: ['Escape'] };
    if (answer.type === 'option')
      return answer.index < 9 && text(ask.data, 'questions.0.type') === 'choice'
        ? { keys: [`${answer.index + 1}`] }
        : null;
    return answer.type === 'allow' && ask.tool && ALLOWED_BY_ONE.test(ask.tool) ? { keys: ['1'] } : null;
  },

  async listModels(run) {
    return (JSON.parse(await run(['--list-models', '-o', 'json'])) as unknown[]).flatMap((model) => {
      const id = text(model, 'id');
      return id ? { id, name: text(model, 'displayName') ?? id } : [];
    });
  },
};
