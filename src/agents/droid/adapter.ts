import { readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { type Adapter, EVERY_STATE, type Injection, type LaunchContext, usualArguments } from '../adapter.ts';
import { hookTable } from '../signals/hooks.ts';
import { list } from '../signals/payload.ts';
import { reader } from './reader.ts';
import { fromHook, fromLog } from './signals.ts';
import { unattended } from './unattended.ts';

const EVENTS = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Notification', 'Stop'];

type Settings = { hooks?: Record<string, unknown>; mcp?: { mcpServers?: object } };

/** It takes one settings file for a launch, so Paddock's includes the user's. */
function addSettings({ flags, folder, cwd, env }: LaunchContext, add: (theirs: Settings) => Settings): Injection {
  const rest = flags.flatMap((flag) => (flag.startsWith('--settings=') ? flag.split(/=(.*)/s, 2) : flag));
  const index = rest.lastIndexOf('--settings');
  const path = index === -1 ? env.FACTORY_RUNTIME_SETTINGS_PATH : rest.splice(index, 2)[1];
  const theirs = path ? JSON.parse(readFileSync(resolve(cwd, path), 'utf8')) : {};
  return {
    flags: [...rest, '--settings', join(folder, 'settings.json')],
    files: { 'settings.json': JSON.stringify({ ...theirs, ...add(theirs) }) },
  };
}

export const droid: Adapter = {
  id: 'droid',
  name: 'Factory Droid',
  command: 'droid',
  tested: null,
  notes: `Hooks are added to the launch through \`--settings\`, merged with your own, and its log tells of a failed turn.
    No hook tells of an answer, so a request shows as \`blocked\` until its tool has finished, and with Droid's notice in place
    of the command. Its terminal interface has no flag for a model. When it is typed into a shell, the state is \`unknown\`.`,
  capabilities: {
    states: EVERY_STATE,
    answers: [],
    modelFlag: false,
    firstPrompt: true,
  },
  markers: ['FACTORY_PROJECT_DIR'],
  homeVariables: ['FACTORY_HOME_OVERRIDE'],
  arguments: usualArguments,
  resume: ({ id }) => ['--resume', id],
  fork: ({ id }) => ['--fork', id],
  portable: {
    path: (log, cwd) => join(cwd.replaceAll('/', '-'), basename(log)),
    companions: (log) => [basename(log).replace(/jsonl$/, 'settings.json')],
  },
  startsWith: /^(-[rw]|--(resume|last|fork|cwd|worktree))(=|$)/,
  reader,
  unattended,
  // It may only read, unless it is given more.
  oneShot: (run, input) => run(['exec'], { input, files: {} }),

  inject: (launch) =>
    addSettings(launch, (theirs) => {
      const hooks = { ...theirs.hooks };
      for (const [event, ours] of Object.entries(hookTable('droid', EVENTS)))
        hooks[event] = [...list(hooks, event), ...ours];
      return { hooks };
    }),
  addMcp: (launch, { name, command, args }) =>
    addSettings(launch, ({ mcp }) => ({
      mcp: { ...mcp, mcpServers: { ...mcp?.mcpServers, [name]: { type: 'stdio', command, args } } },
    })),
  fromHook,
  fromLog,
};
