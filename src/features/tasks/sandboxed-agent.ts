// What an agent needs to run in a sandbox: its program, its key or sign-in, its settings and its provider's hosts.

import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Unattended } from '../../agents/adapter.ts';
import { locate } from '../../agents/launch.ts';
import { findProfile, type Profile } from '../../agents/profiles.ts';
import type { LaunchRequest } from '../../launch/request.ts';
import type { Settings } from '../../platform/config/settings.ts';
import type { LoginEnvironment } from '../../platform/login-environment.ts';
import type { Environment } from '../../platform/programs.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { SANDBOXES } from '../../sandboxes/kinds.ts';
import { destinationOf, entryFor } from '../../sandboxes/network/policy.ts';
import type { SandboxRequest } from '../../sandboxes/sandboxes.ts';
import type { History } from '../history/history.ts';
import { promptFor } from './prompts.ts';
import { cwdOf, homeOf, type TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { SandboxSpecs } from './sandbox-specs.ts';

export const UNKNOWN_AGENT: Unattended = { variables: [], endpoints: [], flags: [], files: {} };

/** The agent's program as the sandbox knows it, and what must be mounted for it. */
export async function programOf(
  login: LoginEnvironment,
  profile: Profile,
  { kind, hostEnv }: Pick<SandboxRequest, 'kind' | 'hostEnv'>,
) {
  if (!SANDBOXES[kind].sharesPrograms) return { command: profile.command, programs: [], hostEnv };
  const { command, env } = await locate(profile, hostEnv, login);
  return { command, programs: command.slice(0, 1), hostEnv: env.PATH ? { ...hostEnv, PATH: env.PATH } : hostEnv };
}

function credentialsOf(logins: string, { id, adapter }: Profile): SandboxRequest['shared'] {
  const folder = join(logins, id);
  return adapter.login && existsSync(folder) && readdirSync(folder).length > 0
    ? { folder, files: adapter.login.files }
    : null;
}

/** On the host it keeps the user's environment, but not the way to their own sign-in. */
export const withoutHomes = (env: Environment, { adapter }: Profile): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !adapter.homeVariables.includes(name)));

export class SandboxedAgents {
  constructor(
    private readonly settings: Settings,
    private readonly login: LoginEnvironment,
    private readonly history: History,
    private readonly specs: SandboxSpecs,
    private readonly records: TaskRecords,
    /** Holds, for each agent, the credentials that `sandbox login` got. */
    private readonly logins: string,
  ) {}

  /** It goes on in the task's conversation, if that has been saved. */
  async requestFor(task: TaskRecord, agent: string, { prompted = true } = {}): Promise<Partial<LaunchRequest>> {
    const { settings, login, history, specs, records, logins } = this;
    const profile = findProfile(agent, settings.forProject(task.project));
    const { adapter } = profile;
    const request = await specs.furnished(task, 'agent');
    const { command, ...found } = await programOf(login, profile, request);
    const { isolated, remote } = SANDBOXES[task.sandbox];
    const hasKeys = (await remote?.())?.hasKeys?.(request.settings);
    const [cwd, hostEnv] = [cwdOf(task), { ...found.hostEnv, ...profile.env }];
    const skipsApprovals = specs.skipsApprovals(task);
    const model = task.own.model ?? profile.settings.model;
    const unattended =
      (await adapter.unattended?.({ cwd, env: hostEnv, model, isolated, skipsApprovals })) ?? UNKNOWN_AGENT;
    // A sign-in is shared by way of a folder on this machine.
    const shared = remote ? null : credentialsOf(logins, profile);
    const keys = hasKeys ? undefined : unattended.keys;
    if (keys && !shared && !keys.some((key) => hostEnv[key])) {
      const ways = [
        ...(keys.length > 0 ? [`set ${keys.join(' or ')}`] : []),
        ...(adapter.login && !remote ? [`run \`paddock sandbox login ${profile.id}\` once`] : []),
      ];
      throw new PaddockError(
        'refused',
        `${profile.name} is not signed in for tasks, and your own sign-in is never copied. To sign in, ${ways.join(', or ') || 'use a sandbox on this machine'}. Then retry.`,
      );
    }

    const endpoints = unattended.endpoints.flatMap((address) => {
      const destination = destinationOf(address.includes('://') ? address : `https://${address}`);
      return destination ? entryFor(destination) : [];
    });
    records.note(task.id, { own: { endpoints } });
    const passed = [...(keys ?? []), ...unattended.variables].flatMap((name) =>
      hostEnv[name] && !(hasKeys && unattended.keys?.includes(name)) ? [[name, hostEnv[name]]] : [],
    );
    const hooks = unattended.integrated ? adapter.integration?.files({ env: { HOME: '.' }, folder: '.' }) : {};
    const home = homeOf(task);
    const logs = { home, folders: adapter.reader?.homes({ HOME: home }).map((path) => relative(home, path)) ?? [] };
    const box: SandboxRequest = {
      ...request,
      shared,
      logs,
      programs: found.programs,
      hostEnv: withoutHomes(found.hostEnv, profile),
      policy: specs.policy(task.project, endpoints),
      seed: { ...request.seed, ...hooks, ...unattended.files },
      env: { ...request.env, ...Object.fromEntries(passed), ...unattended.env },
    };
    history.homes.remember([{ agent: profile.id, adapter: adapter.id, env: { HOME: home } }]);
    const continues = await history.continuationOf(adapter, task.own.conversation);
    const conversation = randomUUID();
    const startArgs = continues ? undefined : unattended.startsAs?.(conversation);
    const prompt = prompted ? promptFor(task, continues ? 'resumed' : 'new') : '';
    const isArgument = continues ? unattended.promptsOnResume : adapter.capabilities.firstPrompt;
    records.note(task.id, { own: { unsent: (!isArgument && prompt) || null } });
    return {
      agent,
      model,
      args: [...unattended.flags, ...task.own.flags],
      prompt: isArgument ? prompt : undefined,
      continues,
      sandbox: {
        request: box,
        role: 'agent',
        task: task.id,
        agentCommand: command,
        startsAs: startArgs && { args: startArgs, conversation },
      },
    };
  }
}
