import { join } from 'node:path';
import { type Adapter, EVERY_STATE } from '../adapter.ts';
import { hookCommand } from '../signals/hooks.ts';
import { field, outcomeOfError, questionOf, text } from '../signals/payload.ts';
import type { Signal } from '../signals/signal.ts';
import { askQuota } from './quota.ts';
import { reader } from './reader.ts';
import { login, unattended } from './unattended.ts';

const QUESTION_TOOL = 'ask_question';

function hook(event: string, print?: string) {
  return { type: 'command', command: hookCommand('antigravity', event, print ? { print } : {}), timeout: 5 };
}

/** Anything that PreToolUse prints decides on the tool, so it prints nothing, and hears of questions alone. */
const hooks = () => ({
  PreInvocation: [hook('PreInvocation', '{}')],
  PreToolUse: [{ matcher: QUESTION_TOOL, hooks: [hook('PreToolUse')] }],
  PostToolUse: [{ matcher: QUESTION_TOOL, hooks: [hook('PostToolUse', '{}')] }],
  Stop: [hook('Stop')],
});

function fromStop(payload: unknown): Signal[] {
  if (field(payload, 'fullyIdle') === false) return [];
  const reason = text(payload, 'terminationReason');
  if (reason === 'NO_TOOL_CALL') return [{ type: 'turn-end', outcome: 'done' }];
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
  notes: `The state is \`unknown\` until \`paddock integrate antigravity\` has added a plugin with hooks, and then until the first
    prompt. The one route for a single launch, \`--add-dir\`, would widen the agent's workspace, so Paddock does not use it.
    Only a question shows as \`blocked\`. A permission prompt and Esc fire no hook, so they show as \`working\` and then
    \`stalled\`, and a new conversation after Esc is not followed.`,
  capabilities: {
    states: EVERY_STATE,
    answers: [],
    modelFlag: true,
    firstPrompt: true,
  },
  markers: [],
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
    benefit: 'Whether it is working, has finished, has failed or asks a question. Without it, its state is unknown.',
    files({ env }) {
      const folder = join(env.HOME ?? '', '.gemini', 'config', 'plugins', 'paddock');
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
