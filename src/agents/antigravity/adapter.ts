import { join } from 'node:path';
import { homeIn } from '../../platform/paths.ts';
import { type Adapter, EVERY_STATE } from '../adapter.ts';
import { hookCommand } from '../signals/hooks.ts';
import { field, outcomeOfError, text } from '../signals/payload.ts';
import { questionOf } from '../signals/question.ts';
import type { Signal } from '../signals/signal.ts';
import { askQuota } from './quota.ts';
import { reader } from './reader.ts';
import { login, unattended } from './unattended.ts';

const QUESTION_TOOL = 'ask_question';

/** Its reference and its examples name these differently. */
const FINISHED = ['NO_TOOL_CALL', 'TERMINAL_STEP_TYPE', 'INJECTED_RESPONSE', 'model_stop'];

function hook(event: string, print: string) {
  return { type: 'command', command: hookCommand('antigravity', event, { print }), timeout: 5 };
}

/** PreToolUse must decide on the tool, and silence can deny it. `ask` leaves that to the user's own rules. */
const hooks = () => ({
  PreInvocation: [hook('PreInvocation', '{}')],
  PreToolUse: [{ matcher: QUESTION_TOOL, hooks: [hook('PreToolUse', '{"decision":"ask"}')] }],
  PostToolUse: [{ matcher: QUESTION_TOOL, hooks: [hook('PostToolUse', '{}')] }],
  Stop: [hook('Stop', '{}')],
});

function fromStop(payload: unknown): Signal[] {
  const reason = text(payload, 'terminationReason');
  if (reason && FINISHED.includes(reason))
    return field(payload, 'fullyIdle') === false ? [] : [{ type: 'turn-end', outcome: 'done' }];
  if (reason === 'USER_CANCELED') return [{ type: 'turn-end', outcome: 'interrupted' }];
  const message = text(payload, 'error') ?? reason;
  return [{ type: 'turn-end', outcome: outcomeOfError(message), message }];
}

function meaningOf(event: string, payload: unknown): Signal[] {
  switch (event) {
    case 'PreInvocation': {
      const model = text(payload, 'modelName') ?? null;
      // A call to the model also means that no question waits, however it was closed.
      return [{ type: 'answered' }, { type: 'turn-start' }, { type: 'facts', facts: { model } }];
    }
    case 'PreToolUse': {
      if (text(payload, 'toolCall.name') !== QUESTION_TOOL) return [];
      return [
        { type: 'ask', ask: { key: QUESTION_TOOL, kind: 'question', ...questionOf(field(payload, 'toolCall.args')) } },
      ];
    }
    case 'PostToolUse':
      return [{ type: 'answered' }];
    case 'Stop':
      return fromStop(payload);
    default:
      return [];
  }
}

export const antigravity: Adapter = {
  id: 'antigravity',
  name: 'Antigravity',
  command: 'agy',
  tested: null,
  notes: `Versions that send program status reports, as 1.5.9 does, need no set-up for their state.
    \`paddock integrate antigravity\` adds a plugin with hooks, which give the conversation, the model and questions. The one
    route for a single launch, \`--add-dir\`, would widen the agent's workspace, so Paddock does not use it.
    An older version is \`unknown\` without the plugin, and with it until the first prompt. There a permission prompt and Esc
    show as \`working\` and then \`stalled\`, and a new conversation after Esc is not followed.`,
  capabilities: {
    states: EVERY_STATE,
    answers: [],
    modelFlag: true,
    firstPrompt: true,
  },
  app: 'antigravity',
  markers: [
    'ANTIGRAVITY_AGENT',
    'ANTIGRAVITY_CONVERSATION_ID',
    'ANTIGRAVITY_TRAJECTORY_ID',
    'ANTIGRAVITY_CSRF_TOKEN',
    'ANTIGRAVITY_LS_*',
  ],
  homeVariables: [],
  arguments: ({ flags, model, prompt }) => [
    ...(model ? ['--model', model] : []),
    ...flags,
    ...(prompt ? [`--prompt-interactive=${prompt}`] : []),
  ],
  resume: ({ id }) => [`--conversation=${id}`],
  startsWith: /^(-[cip]|--(continue|conversation|prompt-interactive))(=|$)/,
  reader,
  unattended,
  login,
  askQuota,
  // A space keeps a first dash or slash from meaning anything.
  oneShot: (run, prompt) => run(['-p', ` ${prompt}`], { files: {} }),

  integration: {
    benefit: 'Its conversation, model and questions. A version that sends no status reports has no state without it.',
    files({ env }) {
      const folder = join(homeIn(env), '.gemini', 'config', 'plugins', 'paddock');
      return {
        [join(folder, 'plugin.json')]: JSON.stringify({ name: 'paddock' }, null, 2),
        [join(folder, 'hooks.json')]: JSON.stringify({ paddock: hooks() }, null, 2),
      };
    },
  },

  fromHook(event, payload) {
    const id = text(payload, 'conversationId');
    if (!id) return [];
    return [
      { type: 'conversation', id },
      ...meaningOf(event, payload).map((signal) => ({ ...signal, conversation: id })),
    ];
  },
};
