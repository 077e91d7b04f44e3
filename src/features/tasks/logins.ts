import { mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { findProfile } from '../../agents/profiles.ts';
import type { Launcher } from '../../launch/launcher.ts';
import type { Pane } from '../../panes/pane.ts';
import { newPaneId } from '../../panes/panes.ts';
import type { Settings } from '../../platform/config/settings.ts';
import type { LoginEnvironment } from '../../platform/login-environment.ts';
import type { Environment } from '../../platform/programs.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { SandboxKind } from '../../protocol/task.ts';
import { SANDBOXES } from '../../sandboxes/kinds.ts';
import type { Sandboxes, SandboxRequest } from '../../sandboxes/sandboxes.ts';
import type { SandboxSpecs } from './sandbox-specs.ts';
import { programOf, UNKNOWN_AGENT, withoutHomes } from './sandboxed-agent.ts';

/** Sign-ins for tasks in sandboxes, which never get the user's own. */
export class Logins {
  constructor(
    private readonly launcher: Launcher,
    private readonly settings: Settings,
    private readonly login: LoginEnvironment,
    private readonly specs: SandboxSpecs,
    private readonly sandboxes: Sandboxes,
    /** Has a folder of credentials for each agent. */
    private readonly logins: string,
  ) {}

  /** Starts a pane in which the agent signs in. */
  async start(asked: {
    agent: string;
    args: string[];
    project: string;
    kind: SandboxKind;
    env: Environment;
  }): Promise<Pane> {
    const { settings, specs, sandboxes, logins } = this;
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
    const { command, programs, hostEnv } = await programOf(this.login, profile, kind);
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
      policy: { open: true, allow: specs.settings(asked.project).allow, never: specs.ownPorts() },
    };
    const args = [...login.args, ...(asked.args.length > 0 ? asked.args : (login.usually ?? []))];
    return this.launcher.launch({
      by: null,
      id,
      cwd: home,
      project: asked.project,
      args: [...command, ...args],
      shownCommand: [...profile.command, ...login.args],
      sandbox: { request: box, role: 'login', task: null },
    });
  }

  forget(agent: string): Promise<void> {
    return rm(join(this.logins, findProfile(agent, this.settings.user).id), { recursive: true, force: true });
  }
}
