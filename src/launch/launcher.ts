// The one way to start a program in a pane. Whoever asks, and wherever it runs, a request is admitted by its group's
// grants, is kept out of a conversation that is open, and gets that conversation's flags.

import { locate, prepareLaunch } from '../agents/launch.ts';
import { reportsFolder } from '../agents/listening/hooks.ts';
import { findProfile } from '../agents/profiles.ts';
import { REPORTS_VARIABLE } from '../agents/signals/hooks.ts';
import type { Pane } from '../panes/pane.ts';
import type { Panes } from '../panes/panes.ts';
import { newPaneId } from '../panes/panes.ts';
import { KeyedLock } from '../platform/concurrency.ts';
import type { Settings } from '../platform/config/settings.ts';
import type { LoginEnvironment } from '../platform/login-environment.ts';
import { isTaskFile, TASK_FILES_REFUSAL } from '../platform/paths.ts';
import type { Environment } from '../platform/programs.ts';
import { realFolder } from '../platform/project.ts';
import { assertPosix } from '../platform/system.ts';
import type { Config } from '../protocol/config.ts';
import { PaddockError } from '../protocol/errors.ts';
import type { SandboxEntry } from '../sandboxes/sandboxes.ts';
import { environmentAt } from './environment/index.ts';
import type { Places } from './places.ts';
import type { PaneProgram } from './programs.ts';
import { agentLaunchOf, commandProgram, shellCommand } from './programs.ts';
import type { Admission, FlagsMemory, LaunchRequest } from './request.ts';
import type { Workspaces } from './workspaces.ts';

export class AlreadyOpen extends PaddockError {
  constructor(readonly pane: Pane) {
    super('refused', `That conversation is already open in ${pane.mention}.`);
  }
}

function assertSound({ agent, model, prompt, setup, args, sandbox, grant }: LaunchRequest): void {
  if (agent === undefined && (model !== undefined || prompt !== undefined))
    throw new PaddockError('invalid', 'A model or a prompt needs an agent. Add --agent.');
  if (setup || args?.[0] === '/bin/sh') assertPosix("A line for sh, as in a set-up, a check or a recipe's command,");
  if (grant && grant.sandbox !== 'host' && !sandbox)
    throw new PaddockError(
      'refused',
      `The group's grant keeps its members in ${grant.sandbox}, and that would run outside.`,
    );
}

export class Launcher {
  /** Two agents in one conversation would write over each other, so requests for one wait for each other. */
  readonly #conversations = new KeyedLock();

  constructor(
    private readonly panes: Panes,
    private readonly workspaces: Workspaces,
    private readonly places: Places,
    private readonly settings: Settings,
    private readonly login: LoginEnvironment,
    private readonly admission: Admission,
    private readonly flags: FlagsMemory,
  ) {}

  launch(request: LaunchRequest): Promise<Pane> {
    const { continues } = request;
    const start = () => this.admit(request, (admitted) => this.#start(admitted));
    if (continues?.how !== 'resume') return start();
    return this.#conversations.hold(continues.id, () => {
      this.assertNotOpen(continues.id, request.into);
      return start();
    });
  }

  /** For a caller that has to make something first, such as a checkout, which a refusal must not leave behind. */
  admit<Request extends LaunchRequest, T>(request: Request, start: (admitted: Request) => Promise<T>): Promise<T> {
    if (request.grant) return start(request);
    return this.admission.admit(request, (grant) => start({ ...request, grant, by: null, worker: undefined }));
  }

  async assertInstalled(agent: string, project: string, config: string | undefined, env: Environment): Promise<void> {
    await locate(findProfile(agent, this.settings.forProject(project, config)), env, this.login);
  }

  /** It is open where its agent sleeps too, so only that pane, as `into`, can go on with it. */
  assertNotOpen(conversation: string, into?: Pane): void {
    const others = this.panes.all.filter((pane) => pane !== into);
    const open = others.find((pane) => pane.running && pane.currentInfo().conversation === conversation);
    if (open) throw new AlreadyOpen(open);
  }

  async #start(asked: LaunchRequest): Promise<Pane> {
    assertSound(asked);
    const request = { ...asked, cwd: asked.sandbox ? asked.cwd : realFolder(asked.cwd) };
    const { cwd, grant, into, plain, assistant } = request;
    const id = grant?.pane ?? request.id ?? into?.id ?? newPaneId();
    const workspace = grant?.workspace ?? request.workspace;
    const root = assistant ? undefined : this.#rootOf(request, workspace);
    const config = root ? this.settings.forProject(root, request.config ?? grant?.config) : this.settings.user;
    const env = { ...(await this.#environmentOf(request)), PWD: cwd };

    const { abandon, entry, ...place } = await this.places.open(id, request, env);
    try {
      const program = plain
        ? ({ ...plain, launched: null, job: 'command' } as const)
        : await this.#programOf(request, config, entry?.env ?? env, entry);
      return this.panes.create({
        ...place,
        ...program,
        env: this.places.environment(program.env, cwd),
        variablesFor: (folder) => ({ [REPORTS_VARIABLE]: reportsFolder(folder) }),
        id,
        into,
        cwd,
        assistant,
        task: request.task,
        workspace: workspace ?? (root ? this.workspaces.open(root).id : null),
        setup: request.setup,
        name: request.name,
        purpose: request.purpose,
        size: request.size,
        scheme: request.scheme ?? 'dark',
        private: request.private ?? false,
      });
    } catch (error) {
      await abandon();
      throw error;
    }
  }

  async #environmentOf({ cwd, env: given, sandbox, plain, agent, args = [], setup }: LaunchRequest) {
    const env = given ?? (await this.login.get());
    // The user's shell sees to its own.
    const isShell = agent === undefined && args.length === 0 && !setup;
    return sandbox || plain || isShell ? env : environmentAt(cwd, env, this.login);
  }

  /** The project whose settings apply. */
  #rootOf(
    { cwd, project, agent, continues, variables, sandbox, plain }: LaunchRequest,
    workspace: string | undefined,
  ): string {
    const home = (continues?.variables ?? variables)?.HOME;
    if (!sandbox && (isTaskFile(cwd) || (home && isTaskFile(home))))
      throw new PaddockError('refused', TASK_FILES_REFUSAL);
    if (!workspace) return this.workspaces.rootFor(project ?? cwd, { becomesTask: agent !== undefined });
    const { path, plainHost } = this.workspaces.get(workspace);
    if (plainHost && !plain)
      throw new PaddockError('refused', 'A plain host has only panes of `ssh -t`: no groups, recipes or history.');
    return path;
  }

  async #programOf(
    request: LaunchRequest,
    config: Config,
    env: Environment,
    entry?: SandboxEntry,
  ): Promise<PaneProgram> {
    const { agent, args = [], sandbox, grant, assistant, task } = request;
    if (agent === undefined) {
      if (!entry) return commandProgram(request, config, env);
      const shownCommand = request.shownCommand ?? args;
      return { command: [...entry.enter, ...args], shownCommand, env, launched: null, job: 'command' };
    }
    const profile = findProfile(agent, config);
    const boxed = entry && {
      command: [...entry.enter, ...(sandbox?.agentCommand ?? profile.command)],
      env,
      node: grant && entry.node,
    };
    const launch = { ...(await agentLaunchOf(profile, request, this.flags)), boxed };
    const program = await prepareLaunch(profile, launch, { env, login: this.login });
    // A pane that is not the user's own ends with its agent.
    return {
      ...program,
      job: 'agent',
      ...(!sandbox && !assistant && !task && { fallback: shellCommand(config, env) }),
    };
  }
}
