// Runs an agent in a sandbox: for a task, or to sign in.

import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Unattended } from '../../agents/adapter.ts';
import { locate, prepareLaunch } from '../../agents/launch.ts';
import { findProfile, type Profile } from '../../agents/profiles.ts';
import type { Pane } from '../../panes/pane.ts';
import { newPaneId } from '../../panes/panes.ts';
import type { Settings } from '../../platform/config/settings.ts';
import type { LoginEnvironment } from '../../platform/login-environment.ts';
import type { Environment } from '../../platform/programs.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { SandboxKind } from '../../protocol/task.ts';
import { SANDBOXES } from '../../sandboxes/kinds.ts';
import { destinationOf, entryFor } from '../../sandboxes/network/policy.ts';
import type { Sandboxes, SandboxRequest } from '../../sandboxes/sandboxes.ts';
import type { History } from '../history/history.ts';
import { cwdOf, homeOf, type TaskRecord, type TaskRecords } from './record.ts';
import { type Enlisted, plainly, type SandsandboxPanes } from './sandbox-panes.ts';
import type { SandboxSpecs } from './sandbox-specs.ts';

const UNKNOWN_AGENT: Unattended = { variables: [], endpoints: [], flags: [], files: {} };

export interface SandboxedAgentParts {
  settings: Settings;
  login: LoginEnvironment;
  history: History;
  sandboxes: Sandboxes;
  sandboxPanes: SandsandboxPanes;
  specs: SandboxSpecs;
  records: TaskRecords;
  /** Holds, for each agent, the credentials that `sandbox login` got. */
  logins: string;
}

/** The agent's program as the sandbox knows it, and what must be mounted for it. */
async function programOf(
  { login }: SandboxedAgentParts,
  profile: Profile,
  { kind, hostEnv }: Pick<SandboxRequest, 'kind' | 'hostEnv'>,
) {
  if (!SANDBOXES[kind].sharesPrograms) return { command: profile.command, programs: [], hostEnv };
  const { command, env } = await locate(profile, hostEnv, login);
  return { command, programs: command.slice(0, 1), hostEnv: { ...hostEnv, PATH: env.PATH ?? '' } as Environment };
}

function credentialsOf({ logins }: SandboxedAgentParts, { id, adapter }: Profile): SandboxRequest['shared'] {
  const folder = join(logins, id);
  return adapter.login && existsSync(folder) && readdirSync(folder).length > 0
    ? { folder, files: adapter.login.files }
    : null;
}

/** On the host it keeps the user's environment, but not the way to their own sign-in. */
const withoutHomes = (env: Environment, { adapter }: Profile): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !adapter.homeVariables.includes(name)));

/** It is told `first` in a new conversation, and `later` in its own from before. */
export async function startAgent(
  parts: SandboxedAgentParts,
  task: TaskRecord,
  id: string,
  prompts: { first: string; later: string },
  enlisted?: Enlisted,
): Promise<Pane> {
  const { settings, login, history, sandboxPanes, specs, records } = parts;
  const profile = findProfile(task.agent ?? '', settings.forProject(task.project));
  const { adapter } = profile;
  const request = await specs.furnished(task, 'agent');
  const { command, ...found } = await programOf(parts, profile, request);
  const { isolated, remote } = SANDBOXES[task.sandbox];
  const hasKeys = (await remote?.())?.hasKeys?.(request.settings);
  const [cwd, hostEnv] = [cwdOf(task), { ...found.hostEnv, ...profile.env }];
  const skipsApprovals = isolated && !specs.settings(task.project).approvals;
  const model = task.own.model ?? profile.settings.model;
  const unattended =
    (await adapter.unattended?.({ cwd, env: hostEnv, model, isolated, skipsApprovals })) ?? UNKNOWN_AGENT;
  // A sign-in is shared by way of a folder on this machine.
  const shared = remote ? null : credentialsOf(parts, profile);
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
  const saved =
    task.own.conversation && adapter.resume ? await history.locate(adapter.id, { id: task.own.conversation }) : null;
  const resumes = saved && !saved.copyOnly && adapter.resume?.({ id: saved.ownId, log: saved.path, cwd });
  const conversation = resumes ? saved.ownId : randomUUID();
  const args = resumes || unattended.startsAs?.(conversation);
  const prompt = resumes ? prompts.later : prompts.first;
  const prompted = resumes ? unattended.promptsOnResume : adapter.capabilities.firstPrompt;
  records.note(task.id, { own: { unsent: prompted ? null : prompt } });
  return sandboxPanes.start(
    { id, project: task.project, box, role: 'agent', task: task.id, enlisted },
    async ({ enter, env, node }) => ({
      job: 'agent',
      ...(await prepareLaunch(
        profile,
        {
          cwd,
          args: [...unattended.flags, ...task.own.flags],
          model,
          scheme: 'dark',
          private: false,
          prompt: prompted ? prompt : undefined,
          boxed: { command: [...enter, ...command], env, node: enlisted && node },
          ...(args && { continues: { args, conversation } }),
        },
        { env, login },
      )),
    }),
  );
}

export async function startLogin(
  parts: SandboxedAgentParts,
  asked: { agent: string; args: string[]; project: string; kind: SandboxKind; env: Environment },
): Promise<Pane> {
  const { settings, specs, sandboxes, sandboxPanes, logins } = parts;
  const profile = findProfile(asked.agent, settings.user);
  const { login, unattended } = profile.adapter;
  if (!login)
    throw new PaddockError(
      'refused',
      `Paddock knows no sign-in of ${profile.name} that works in a sandbox. Give it a key in the environment.`,
    );
  if (SANDBOXES[asked.kind].remote)
    throw new PaddockError(
      'refused',
      `A sign-in stays on this machine, so ${asked.kind} cannot use it. Give those tasks a key, or name another --sandbox.`,
    );
  const kind = specs.kind(asked.kind, asked.project, asked.env);
  await sandboxes.probe(kind);
  const { command, programs, hostEnv } = await programOf(parts, profile, kind);
  const [id, folder] = [newPaneId(), join(logins, profile.id)];
  const home = join(sandboxes.folder(id), 'home');
  for (const path of [folder, home]) mkdirSync(path, { recursive: true, mode: 0o700 });
  const place = { cwd: home, env: { HOME: home }, model: undefined, isolated: true, skipsApprovals: false };
  const { env = {}, files: seed } = (await unattended?.(place)) ?? UNKNOWN_AGENT;
  const box: SandboxRequest = {
    ...kind,
    programs,
    hostEnv: withoutHomes(hostEnv, profile),
    labels: { 'paddock.role': 'login' },
    terminal: true,
    home,
    cwd: home,
    mounts: [{ path: home, writable: true }],
    shared: { folder, files: login.files },
    env,
    seed,
    policy: { open: true, allow: specs.settings(asked.project).allow, never: specs.webPorts },
  };
  const args = [...login.args, ...(asked.args.length > 0 ? asked.args : (login.usually ?? []))];
  const program = plainly([...command, ...args], [...profile.command, ...login.args]);
  return sandboxPanes.start({ id, project: asked.project, box, role: 'login', task: null }, program);
}
