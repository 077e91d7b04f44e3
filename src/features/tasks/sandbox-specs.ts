// What a task's sandboxes are made of: the project's settings, and the environment of whoever asked.

import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { Git } from '../../git/git.ts';
import { environmentAt } from '../../launch/environment/index.ts';
import type { Settings } from '../../platform/config/settings.ts';
import type { LoginEnvironment } from '../../platform/login-environment.ts';
import { expandHome } from '../../platform/paths.ts';
import type { Environment } from '../../platform/programs.ts';
import { gitFolders } from '../../platform/project.ts';
import type { TaskSettings } from '../../protocol/config.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { HOST_PATTERN } from '../../protocol/network.ts';
import { SANDBOX_KINDS, type SandboxKind } from '../../protocol/task.ts';
import { DEFAULT_KIND, ownSettings, SANDBOXES } from '../../sandboxes/kinds.ts';
import type { Policy } from '../../sandboxes/network/policy.ts';
import type { KindRequest, SandboxRequest } from '../../sandboxes/sandboxes.ts';
import { cwdOf, homeOf, type TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';

export const DEFAULTS = {
  sandbox: DEFAULT_KIND,
  image: 'paddock-sandbox',
  memory_mb: 4096,
  pids: 2048,
  approvals: true,
  copy: false,
  check_minutes: 60,
  network: 'allow-list',
} as const;

type ProjectSettings = TaskSettings & Required<Pick<TaskSettings, keyof typeof DEFAULTS | 'allow' | 'variables'>>;

/** The sandbox's own shell. The user's would lack its start-up files. */
export const SHELL = ['/bin/sh', '-c', 'SHELL=$(command -v bash || echo /bin/sh); export SHELL; exec "$SHELL"'];

const gitValue = (value: string) => `"${value.replace(/["\\]/g, '\\$&').replace(/\n/g, ' ')}"`;

export class SandboxSpecs {
  /** Callers' environments hold secrets, so they are never stored. */
  readonly #callers = new Map<string, Environment>();

  /** Of tasks that are starting, which may wait without end for a remote sandbox. */
  readonly starts = new Map<string, AbortController>();

  constructor(
    private readonly config: Settings,
    private readonly login: LoginEnvironment,
    private readonly records: TaskRecords,
    /** The id of this host. */
    private readonly host: string,
    /** The ports that Paddock itself listens on, which no sandbox may reach. */
    readonly ownPorts: () => number[],
  ) {}

  /** How many tasks may run at once. */
  get limit(): number {
    return this.config.current.tasks.limit;
  }

  /** How many of their checks may. */
  get checkLimit(): number {
    return this.config.current.tasks.checks;
  }

  /** The key under which config.toml has a project's settings, or would. */
  keyOf(project: string): string {
    return (
      Object.keys(this.config.user.tasks.projects).find((path) => expandHome(path).replace(/\/$/, '') === project) ??
      project
    );
  }

  /** Without a project, those for all. */
  settings(project: string | undefined): ProjectSettings {
    const { projects, limit: _, ...all } = this.config.user.tasks;
    const own = (project && projects[this.keyOf(project)]) || {};
    const both = (key: 'allow' | 'variables') => [...(all[key] ?? []), ...(own[key] ?? [])];
    const tables = SANDBOX_KINDS.flatMap((kind) =>
      kind in all && kind in own ? [[kind, { ...ownSettings(kind, all), ...ownSettings(kind, own) }]] : [],
    );
    return {
      ...DEFAULTS,
      ...all,
      ...own,
      ...Object.fromEntries(tables),
      allow: both('allow'),
      variables: both('variables'),
    };
  }

  skipsApprovals({
    sandbox,
    project,
    own,
  }: Pick<TaskRecord, 'sandbox' | 'project'> & { own: { skipsApprovals: boolean } }): boolean {
    return SANDBOXES[sandbox].isolated && (own.skipsApprovals || !this.settings(project).approvals);
  }

  remember(task: string, env: Environment | undefined | null, { unlessKnown = false } = {}): void {
    if (env && !(unlessKnown && this.#callers.has(task))) this.#callers.set(task, env);
    else if (env === null) this.#callers.delete(task);
  }

  async env(task: string): Promise<Environment> {
    return this.#callers.get(task) ?? this.login.get();
  }

  /** Null for no network. `endpoints` are those of the agent's model provider. */
  policy(project: string, endpoints: string[]): Policy | null {
    const { network, allow } = this.settings(project);
    return network === 'none'
      ? null
      : { open: network === 'open', allow: [...endpoints, ...allow], never: this.ownPorts() };
  }

  /** Adds a host to a project's allow-list, and gives the entry for it. */
  async allow(project: string, host: string): Promise<string> {
    const [entry, , port] = HOST_PATTERN.exec(host.trim().toLowerCase()) ?? [];
    if (!entry)
      throw new PaddockError(
        'invalid',
        `"${host}" is no host. Write one as example.com, *.example.com or example.com:8080.`,
      );
    if (this.ownPorts().includes(Number(port)))
      throw new PaddockError('refused', `Port ${port} is Paddock's own, which no task may reach.`);
    if (this.settings(project).network === 'none')
      throw new PaddockError('refused', "This project's tasks have no network. Change tasks.network in config.toml.");
    const key = this.keyOf(project);
    const allowed = this.config.user.tasks.projects[key]?.allow ?? [];
    await this.config.set(['tasks', 'projects', key, 'allow'], [...new Set([...allowed, entry])]);
    return entry;
  }

  kind(kind: SandboxKind, project: string | undefined, hostEnv: Environment): KindRequest {
    const settings = this.settings(project);
    const { image, memory_mb: memoryMb, pids } = settings;
    return { kind, image, settings, limits: { memoryMb, pids }, hostEnv };
  }

  async kindOf({ id, sandbox, project, own }: TaskRecord): Promise<KindRequest> {
    const request = this.kind(sandbox, project, await this.env(id));
    if (!SANDBOXES[sandbox].remote) return request;
    const waiting = (cause: string | null) => this.records.noteWaiting(id, cause);
    return { ...request, waiting, place: own.place, signal: this.starts.get(id)?.signal };
  }

  /** The name under which a remote kind keeps the task's files and its home. */
  workspaceOf({ id }: TaskRecord): string {
    return `paddock-${this.host.slice(0, 6)}-task-${id}`;
  }

  /** A sandbox that has the task's files and nothing else. */
  async bare(task: TaskRecord, role: string, { writable }: { writable: boolean }): Promise<SandboxRequest> {
    // Git reads a linked worktree's history from its repository.
    const repository = task.checkout === 'worktree' ? gitFolders(task.files)?.common : undefined;
    return {
      ...(await this.kindOf(task)),
      workspace: { name: this.workspaceOf(task), root: dirname(task.files), use: writable ? 'write' : 'read' },
      labels: { 'paddock.task': task.id, 'paddock.role': role },
      cwd: cwdOf(task),
      terminal: true,
      mounts: [{ path: task.files, writable }, ...(repository ? [{ path: repository }] : [])],
      env: { PADDOCK_TASK: task.id },
    };
  }

  /** One to work in: with the task's home, the user's git identity, and the project's network and variables. */
  async furnished(task: TaskRecord, role: string): Promise<SandboxRequest> {
    const request = await this.bare(task, role, { writable: true });
    const hostEnv = await environmentAt(task.project, request.hostEnv, this.login);
    const home = homeOf(task);
    mkdirSync(home, { recursive: true, mode: 0o700 });
    const [, name = '', email = ''] =
      /^(.*) <(.*)>/.exec(
        (await Git.at(task.project, hostEnv).ask('var', 'GIT_AUTHOR_IDENT')) ?? 'Paddock <paddock@localhost>',
      ) ?? [];
    const attached = (task.own.attached ?? []).filter(existsSync).map((path) => ({ path, copied: true }));
    const passed = this.settings(task.project).variables.flatMap((variable) =>
      variable in hostEnv ? [[variable, hostEnv[variable]]] : [],
    );
    return {
      ...request,
      hostEnv,
      home,
      policy: this.policy(task.project, task.own.endpoints),
      mounts: [...request.mounts, { path: home, writable: true }, ...attached],
      seed: { '.gitconfig': `[user]\n\tname = ${gitValue(name)}\n\temail = ${gitValue(email)}\n` },
      env: { ...Object.fromEntries(passed), ...request.env },
    };
  }
}
