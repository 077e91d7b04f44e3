import { join } from 'node:path';
import { homeIn } from '../../platform/paths.ts';
import { type Adapter, EVERY_STATE } from '../adapter.ts';
import { titleReader } from '../signals/title.ts';
import { modelFlags } from './model-id.ts';
import { MANIFEST, PLUGIN } from './plugin.ts';
import { askQuota } from './quota.ts';
import { reader } from './reader.ts';
import { fromHook } from './signals.ts';
import { login, unattended } from './unattended.ts';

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
  notes: `With \`--tui\`, its title gives \`idle\`, \`working\` and \`blocked\`. Its classic prompt, the default, sets no title, and is
    \`unknown\` without the plugin that \`paddock integrate hermes\` adds, and with it until the first prompt. The plugin gives
    turns, outcomes and requests. Some turns end with no hook, such as one that is interrupted between retries: at the classic
    prompt these show as \`working\` and then \`stalled\`. Hermes itself records in \`config.yaml\` that the plugin is enabled or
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
    benefit:
      'Whether a turn finished or failed, its last message, and its requests. Its classic prompt has no state without it.',
    files({ env }) {
      const folder = join(env.HERMES_HOME ?? join(homeIn(env), '.hermes'), 'plugins', 'paddock');
      return { [join(folder, 'plugin.yaml')]: MANIFEST, [join(folder, '__init__.py')]: PLUGIN };
    },
    install: () => ['plugins', 'enable', 'paddock'],
    uninstall: ['plugins', 'disable', 'paddock'],
  },
  fromHook,
  fromTitle: titleReader({ blocked: /^⚠/, working: /^⏳/, ready: /^✓/ }),
};
