// A profile is an agent as the user has set it up: a known one, a second account of one, or a CLI of their own.

import { isAbsolute } from 'node:path';
import { split } from 'shlex';
import type { LoginEnvironment } from '../platform/login-environment.ts';
import { expandHome } from '../platform/paths.ts';
import type { Environment } from '../platform/programs.ts';
import { type Config, userConfig } from '../protocol/config.ts';
import type { Capabilities } from '../protocol/contract/agents.ts';
import { messageOf, PaddockError } from '../protocol/errors.ts';
import { didYouMean } from '../protocol/suggest.ts';
import type { Adapter } from './adapter.ts';
import { ADAPTERS } from './adapters.ts';

type AgentSettings = Config['agents'][string];

export interface Profile {
  id: string;
  name: string;
  adapter: Adapter;
  /** The program, and any arguments that always follow it. */
  command: string[];
  /** What makes it this account. */
  env: Environment;
  settings: AgentSettings;
}

export const adapterById = (id: string | undefined): Adapter | undefined => ADAPTERS.find((known) => known.id === id);

/** A CLI that the user has named. It gets a state if it sends program status reports. */
export const OTHER_CLI: Adapter = {
  id: 'other',
  name: '',
  command: '',
  tested: null,
  markers: [],
  homeVariables: [],
  capabilities: { states: [], answers: [], modelFlag: false, firstPrompt: false },
  arguments: ({ flags }) => flags,
};

export const capabilitiesOf = (adapter: Adapter): Capabilities => ({
  ...adapter.capabilities,
  models: adapter.listModels !== undefined,
  integration: adapter.integration !== undefined,
  history: adapter.reader !== undefined,
  resume: adapter.resume !== undefined,
  fork: adapter.fork !== undefined,
  move: adapter.portable !== undefined,
  quota: adapter.askQuota !== undefined,
  mcp: adapter.addMcp !== undefined,
  oneShot: adapter.oneShot !== undefined,
});

export function profilesIn({ agents }: Config): Profile[] {
  return [...new Set([...ADAPTERS.map(({ id }) => id), ...Object.keys(agents)])].flatMap((id) => {
    const settings = agents[id] ?? {};
    const known = adapterById(settings.extends ?? id);
    if (!known && !settings.command) return [];
    const adapter = known ?? OTHER_CLI;
    const [program = adapter.command, ...rest] = split(settings.command ?? '');
    const [homeVariable] = adapter.homeVariables;
    return {
      id,
      adapter,
      settings,
      command: [expandHome(program), ...rest],
      name: settings.name ?? (adapter.id === id ? adapter.name : known ? `${known.name} (${id})` : id),
      env: settings.home && homeVariable ? { [homeVariable]: expandHome(settings.home) } : {},
    };
  });
}

/** For an agent whose command the user's shell redefines, unless their settings say how it is to run. */
export async function passedOver({ id, command: [name = ''], settings }: Profile, login: LoginEnvironment) {
  if ((settings.command ?? settings.flags) !== undefined || !(await login.redefines(name))) return null;
  return `\`${name}\` is an alias or a function in your shell, and Paddock does not run those. To have what it adds, set \`command\` or \`flags\` under [agents.${id}] in config.toml.`;
}

export function findProfile(id: string, config: Config): Profile {
  const profiles = profilesIn(config);
  const profile = profiles.find((known) => known.id.toLowerCase() === id.toLowerCase());
  if (profile) return profile;
  const ids = profiles.map((known) => known.id);
  throw new PaddockError('invalid', `There is no agent "${id}".${didYouMean(id, ids) || ` Use ${ids.join(', ')}.`}`);
}

function* faultsOf(id: string, settings: AgentSettings): Generator<[key: string | null, message: string]> {
  const ids = ADAPTERS.map((known) => known.id);
  const adapter = adapterById(settings.extends ?? id);
  const unknown = (name: string, otherwise: string) =>
    `"${name}" is not a known agent.${didYouMean(name, ids) || otherwise}`;
  if (!adapter && settings.extends) yield ['extends', unknown(settings.extends, ` Use ${ids.join(', ')}.`)];
  else if (!adapter && !settings.command)
    yield [null, unknown(id, ' Give it a `command`, or `extends` for a second account.')];
  else if (!adapterById(id) && adapterById(id.toLowerCase())) yield [null, unknown(id, '')];
  if (settings.mcp && !adapter?.addMcp)
    yield ['mcp', 'this agent takes no MCP server for one launch. Add `paddock mcp` to its own settings instead'];
  if (settings.home && !adapter?.homeVariables.length) yield ['home', 'this agent has no variable that moves its home'];
  if (settings.home && !isAbsolute(expandHome(settings.home))) yield ['home', 'give a full path, starting with / or ~'];
  for (const key of ['command', 'flags'] as const) {
    try {
      split(settings[key] ?? '');
    } catch (error) {
      yield [key, messageOf(error)];
    }
  }
}

/** The user's config, with the checks that need to know the agents. */
export const checkedConfig = userConfig.superRefine(({ agents }, context) => {
  for (const [id, settings] of Object.entries(agents)) {
    for (const [key, message] of faultsOf(id, settings)) {
      context.addIssue({ code: 'custom', path: ['agents', id, ...(key ? [key] : [])], message });
    }
  }
});
