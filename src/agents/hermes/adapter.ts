import { join } from 'node:path';
import { type Adapter, EVERY_STATE } from '../adapter.ts';
import { field, outcomeOfError, text } from '../signals/payload.ts';
import type { Signal } from '../signals/signal.ts';
import { titleReader } from '../signals/title.ts';
import { modelFlags } from './model-id.ts';
import { MANIFEST, PLUGIN } from './plugin.ts';
import { askQuota } from './quota.ts';
import { reader } from './reader.ts';
import { login, unattended } from './unattended.ts';

function fromTurnEnd(payload: unknown): Signal {
  if (field(payload, 'interrupted')) return { type: 'turn-end', outcome: 'interrupted' };
  if (field(payload, 'completed') && !field(payload, 'failed')) return { type: 'turn-end', outcome: 'done' };
  const message = text(payload, 'turn_exit_reason');
  return { type: 'turn-end', outcome: outcomeOfError(message), message };
}

function fromHook(event: string, payload: unknown): Signal[] {
  const [conversation, command = ''] = [text(payload, 'session_id'), text(payload, 'command')];
  const ofTurn = { conversation, turn: text(payload, 'turn_id') };
  switch (event) {
    case 'pre_llm_call':
      // A conversation that was compressed has a parent too, so a subagent is known by starting during a turn.
      if (!conversation) return [];
      return [
        { type: 'conversation', id: conversation },
        { type: 'turn-start', ...ofTurn },
        { type: 'facts', facts: { model: text(payload, 'model') ?? null }, conversation },
      ];
    case 'post_llm_call':
      return [{ type: 'said', text: text(payload, 'assistant_response') ?? '', ...ofTurn }];
    case 'on_session_end':
      return [{ ...fromTurnEnd(payload), ...ofTurn }];
    case 'pre_approval_request':
      // This also fires for an approval that is given automatically.
      return [{ type: 'ask', ask: { key: command, kind: 'permission', text: command, tentative: true } }];
    case 'post_approval_response':
      return [{ type: 'answered', key: command }];
    default:
      return [];
  }
}

/** A resumed conversation names its own profile, which must replace any in the user's flags. */
function withLastProfile(flags: string[]): string[] {
  const places = flags.flatMap((flag, index) => (/^(-p|--profile)(=|$)/.test(flag) ? index : []));
  const dropped = places.slice(0, -1).flatMap((index) => (flags[index]?.includes('=') ? index : [index, index + 1]));
  return flags.filter((_, index) => !dropped.includes(index));
}

export const hermes: Adapter = {
  id: 'hermes',
  name: 'Hermes',
  command: 'hermes',
  tested: null,
  notes: `With no set-up, its title gives \`idle\`, \`working\` and \`blocked\`. \`paddock integrate hermes\` adds a plugin that gives
    outcomes and the command that waits for approval. Hermes itself records in \`config.yaml\` that the plugin is enabled or
    disabled. The plugin goes into the default profile, or the one that \`home\` names, and may not be heard from a shared
    gateway process. Before 0.21, Hermes exits after a first prompt.`,
  capabilities: {
    states: EVERY_STATE,
    answers: [],
    modelFlag: true,
    firstPrompt: true,
  },
  markers: [],
  homeVariables: ['HERMES_HOME'],
  arguments: ({ flags, model, prompt }) => [
    ...(prompt && !flags.includes('chat') ? ['chat'] : []),
    ...withLastProfile(flags),
    ...(model ? modelFlags(model) : []),
    ...(prompt ? [`--query=${prompt}`] : []),
  ],
  resume({ id, log }) {
    const profile = /\/profiles\/([^/]+)\/state\.db$/.exec(log)?.[1];
    return [...(profile ? ['--profile', profile] : []), `--resume=${id}`];
  },
  startsWith: /^(-[qrcw]|--(query|query-file|resume|continue|create-if-missing|in|worktree))(=|$)/,
  reader,
  unattended,
  login,
  askQuota,
  // `-z` would bypass approvals. This source keeps the run out of its lists.
  oneShot: (run, input) => run(['chat', '--oneshot', '-Q', '--source=tool', '--query-file=-'], { input, files: {} }),

  integration: {
    benefit: 'Whether a turn finished or failed, its last message, and the command that waits for approval.',
    files({ env }) {
      const folder = join(env.HERMES_HOME ?? join(env.HOME ?? '', '.hermes'), 'plugins', 'paddock');
      return { [join(folder, 'plugin.yaml')]: MANIFEST, [join(folder, '__init__.py')]: PLUGIN };
    },
    install: () => ['plugins', 'enable', 'paddock'],
    uninstall: ['plugins', 'disable', 'paddock'],
  },
  fromHook,
  fromTitle: titleReader({ blocked: /^⚠/, working: /^⏳/, ready: /^✓/ }),
};
