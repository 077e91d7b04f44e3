import { delimiter } from 'node:path';
import { split } from 'shlex';
import type { Pane } from '../panes/pane.ts';
import type { NewPane, Panes } from '../panes/panes.ts';
import { enclosingPanes } from '../panes/process-tree.ts';
import type { Config } from '../platform/config/schema.ts';
import type { LoginEnvironment } from '../platform/login-environment.ts';
import { type Environment, findProgram } from '../platform/programs.ts';
import type { Table } from '../platform/store.ts';
import type { AgentInfo } from '../protocol/contract/agents.ts';
import type { Launch } from '../protocol/contract/panes.ts';
import { messageOf, PaddockError } from '../protocol/errors.ts';
import { didYouMean } from '../protocol/suggest.ts';
import type { Adapter } from './adapter.ts';
import { ADAPTERS } from './adapters.ts';
import { type StoredActivity, Tracker } from './tracker.ts';

export const AGENT_MARKERS = ADAPTERS.flatMap(({ markers }) => markers);

function adapterFor(id: string): Adapter {
  const adapter = ADAPTERS.find((known) => known.id === id.toLowerCase());
  if (adapter) return adapter;
  const ids = ADAPTERS.map((known) => known.id);
  throw new PaddockError('invalid', `There is no agent "${id}".${didYouMean(id, ids) || ` Use ${ids.join(', ')}.`}`);
}

function configuredFlags(id: string, config: Config): string[] {
  try {
    return split(config.agents[id]?.flags ?? '');
  } catch (error) {
    throw new PaddockError('invalid', `agents.${id}.flags in config.toml cannot be split: ${messageOf(error)}.`);
  }
}

/** Finds and launches agents, and follows their states. */
export class Agents {
  readonly #trackers = new WeakMap<Pane, Tracker>();

  constructor(
    private readonly panes: Panes,
    table: Table<StoredActivity>,
    private readonly login: LoginEnvironment,
  ) {
    panes.on('added', (pane) => this.#trackers.set(pane, new Tracker(pane, table)));
  }

  async list(): Promise<AgentInfo[]> {
    const env = await this.login.get();
    return ADAPTERS.map(({ id, name, command }) => ({ id, name, path: findProgram(command, env) }));
  }

  async prepare(
    { agent = '', args, model, prompt }: Launch,
    callerEnv: Environment,
    config: Config,
  ): Promise<Pick<NewPane, 'command' | 'shownCommand' | 'env' | 'launched'>> {
    const adapter = adapterFor(agent);
    let env = callerEnv;
    if (!findProgram(adapter.command, env)) {
      // The agent's own interpreter is likely to be on the login PATH too.
      env = { ...env, PATH: [env.PATH, (await this.login.get()).PATH].filter(Boolean).join(delimiter) };
    }
    const program = findProgram(adapter.command, env);
    if (!program) {
      throw new PaddockError(
        'refused',
        `${adapter.name} is not installed: \`${adapter.command}\` is on neither this PATH nor your login shell's. Install it, and try again.`,
      );
    }
    const flags = [...configuredFlags(adapter.id, config), ...args];
    const request = { flags, model: model ?? config.agents[adapter.id]?.model };
    const variables = Object.entries(env).filter(([name]) => adapter.homeVariables.includes(name));
    return {
      env,
      command: [program, ...adapter.arguments({ ...request, prompt })],
      shownCommand: [adapter.command, ...adapter.arguments({ ...request, prompt: undefined })],
      launched: { agent: adapter.id, variables: Object.fromEntries(variables) },
    };
  }

  seen(pane: Pane): void {
    this.#trackers.get(pane)?.apply({ type: 'seen' });
  }

  /** Whether a process runs inside a pane that has an agent. One that has gone is taken to have. */
  encloses(pid: number): boolean {
    const around = enclosingPanes(pid);
    if (!around) return true;
    return this.panes.all.some(
      ({ id, record, activity }) => activity.agent !== null && (around.leaders.has(record.pid) || around.ids.has(id)),
    );
  }
}
