import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { homeIn } from '../../platform/paths.ts';
import { checkoutRoot, inMainCheckout } from '../../platform/project.ts';
import type { Adapter, AgentContext } from '../adapter.ts';
import { hookCommand } from '../signals/hooks.ts';
import { field, text } from '../signals/payload.ts';

const EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'Stop',
  'StopFailure',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'PostToolBatch',
];

/** A request can wait over a weekend. */
const REQUEST_TIMEOUT_S = 7 * 24 * 3600;

type Settings = { hooks?: Record<string, unknown[]> } & Record<string, unknown>;

/** Only the last `--settings` counts, so the user's are taken out of their flags and merged into Paddock's. */
function takeSettings(flags: string[], cwd: string): { rest: string[]; settings: Settings } {
  const rest: string[] = [];
  let value = '{}';
  const words = flags.values();
  for (const flag of words) {
    if (flag === '--settings') {
      const next = words.next();
      if (next.done) throw new Error('--settings needs a value.');
      value = next.value;
    } else if (flag.startsWith('--settings=')) value = flag.slice('--settings='.length);
    else rest.push(flag);
  }
  return { rest, settings: value.trim().startsWith('{') ? JSON.parse(value) : readJson(resolve(cwd, value)) };
}

const readJson = (path: string): Settings => JSON.parse(new TextDecoder().decode(readFileSync(path)));

/** Its local settings are those at the root of the main checkout, wherever in a repository it starts. */
function projectSettings(cwd: string): string[] {
  const root = checkoutRoot(cwd) ?? cwd;
  const local = [cwd, root, inMainCheckout(root) ?? root].map((folder) => join(folder, '.claude/settings.local.json'));
  return [join(cwd, '.claude/settings.json'), ...local];
}

/** The status line that would have run. Null if that cannot be told, and then it is left alone. */
function usersStatusLine(given: Settings, flags: string[], { cwd, env }: AgentContext): object | null {
  const home = env.CLAUDE_CONFIG_DIR ?? join(homeIn(env), '.claude');
  try {
    if (field(given, 'statusLine')) return field(given, 'statusLine') as object;
    // A repository's own command must run only as Claude Code decides, and not because Paddock passed it on.
    const own = join(home, 'settings.json');
    const inProject = projectSettings(cwd).some(
      (path) => path !== own && existsSync(path) && field(readJson(path), 'statusLine'),
    );
    if (inProject || flags.some((flag) => flag.startsWith('--setting-sources'))) return null;
    return (existsSync(own) && (field(readJson(own), 'statusLine') as object)) || {};
  } catch {
    return null;
  }
}

/** Paddock's status line takes the place of the user's, so it runs theirs on the same input. */
function statusLine(theirs: object): object {
  const command = text(theirs, 'command');
  const report = hookCommand('claude', 'StatusLine');
  const both = `paddock_input=$(cat); printf '%s\\n' "$paddock_input" | ${report}; printf '%s\\n' "$paddock_input" | {\n${command}\n}`;
  return { ...theirs, type: 'command', command: command ? both : report };
}

export const inject: Adapter['inject'] = ({ flags, folder, ...place }) => {
  const { rest, settings } = takeSettings(flags, place.cwd);
  const hooks = { ...settings.hooks };
  const add = (event: string, hook: object) => {
    hooks[event] = [...(hooks[event] ?? []), { hooks: [{ type: 'command', ...hook }] }];
  };
  for (const event of EVENTS) add(event, { command: hookCommand('claude', event) });
  // The agent's own prompt shows while this hook waits, except for a subagent's request.
  const command = hookCommand('claude', 'PermissionRequest', { awaitReplyUnless: '"agent_id"' });
  add('PermissionRequest', { command, timeout: REQUEST_TIMEOUT_S });

  const theirs = usersStatusLine(settings, rest, place);
  return {
    flags: ['--settings', join(folder, 'settings.json'), ...rest],
    files: {
      'settings.json': JSON.stringify({ ...settings, hooks, ...(theirs && { statusLine: statusLine(theirs) }) }),
    },
  };
};
