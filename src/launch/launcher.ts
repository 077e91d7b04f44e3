import { type Continuation, prepareLaunch } from '../agents/launch.ts';
import { findProfile } from '../agents/profiles.ts';
import type { Pane } from '../panes/pane.ts';
import { type NewPane, newPaneId, type Panes } from '../panes/panes.ts';
import type { Membership } from '../panes/record.ts';
import { createCgroup, removeCgroup } from '../platform/cgroups/create.ts';
import type { Settings } from '../platform/config/settings.ts';
import type { LoginEnvironment } from '../platform/login-environment.ts';
import { expandHome, isTaskFile, TASK_FILES_REFUSAL } from '../platform/paths.ts';
import { isInteractiveShell } from '../platform/processes.ts';
import { type Environment, findProgram, userShell } from '../platform/programs.ts';
import { realFolder } from '../platform/project.ts';
import { assertPosix, SYSTEM } from '../platform/system.ts';
import type { Config } from '../protocol/config.ts';
import type { Launch } from '../protocol/contract/panes.ts';
import { PaddockError } from '../protocol/errors.ts';
import type { Workspaces } from './workspaces.ts';

export interface LauncherParts {
  panes: Panes;
  workspaces: Workspaces;
  settings: Settings;
  login: LoginEnvironment;
}

/** `id` is for a caller that records the pane first. `into` is a pane whose program has ended, to start in again. */
export type FullLaunch = Launch &
  Continuation & { id?: string; into?: Pane; setup?: string | undefined; member?: Membership };

function shellCommand({ shell }: Config, env: Environment): string[] {
  const program = shell === undefined ? userShell(env) : findProgram(expandHome(shell), env);
  if (!program) throw new PaddockError('invalid', `The shell "${shell}" that config.toml names was not found.`);
  return [program, ...SYSTEM.shellFlags];
}

function assertRunnable(program: string, env: Environment, cwd: string): void {
  if (findProgram(program, env, cwd)) return;
  const advice = /\s/.test(program) && SYSTEM.posix ? ` To run a line of shell, use: -- sh -c '${program}'` : '';
  const where = program.includes('/') ? 'is missing or not executable' : 'was not found on PATH';
  throw new PaddockError('refused', `The command "${program}" ${where}.${advice}`);
}

/** Starts a pane in a workspace: an agent, a command or the user's shell. */
export async function launch(parts: LauncherParts, request: FullLaunch): Promise<Pane> {
  const { panes, workspaces, settings, login } = parts;
  const { agent, args, name, size, scheme } = request;
  if (agent === undefined && (request.model !== undefined || request.prompt !== undefined)) {
    throw new PaddockError('invalid', 'A model or a prompt needs an agent. Add --agent.');
  }
  if (request.setup || args[0] === '/bin/sh')
    assertPosix("A line for sh, as in a set-up, a check or a recipe's command,");
  const cwd = realFolder(request.cwd);
  if ([cwd, request.variables?.HOME ?? '/'].some(isTaskFile)) throw new PaddockError('refused', TASK_FILES_REFUSAL);
  const root = request.workspace ? workspaces.get(request.workspace).path : workspaces.rootFor(cwd);
  if (request.workspace && workspaces.get(request.workspace).plainHost)
    throw new PaddockError('refused', 'A plain host has only panes of `ssh -t`: no groups, recipes or history.');
  const config = settings.forProject(root, request.config);
  const env = { ...(request.env ?? (await login.get())), PWD: cwd };
  const shell = shellCommand(config, env);
  const create = async (
    program: Pick<NewPane, 'command' | 'shownCommand' | 'env' | 'launched' | 'job' | 'fallback'>,
  ) => {
    const { into, setup, id = into?.id ?? newPaneId(), member = into?.record.member } = request;
    const cgroup = member && (await createCgroup(`paddock-${id}`, member.limits, env));
    try {
      return panes.create({
        ...program,
        id,
        into,
        setup,
        cwd,
        name,
        size,
        scheme,
        private: request.private,
        workspace: request.workspace ?? workspaces.open(root).id,
        member: member && { ...member, cgroup },
      });
    } catch (error) {
      if (cgroup && !into) await removeCgroup(cgroup);
      throw error;
    }
  };

  if (agent !== undefined) {
    const prepared = await prepareLaunch(findProfile(agent, config), request, { env, login });
    return create({ ...prepared, job: 'agent', fallback: shell });
  }
  const command = args.length > 0 ? args : shell;
  // The set-up may be what installs it.
  if (!request.setup) assertRunnable(command[0] ?? '', env, cwd);
  return create({
    env,
    command,
    shownCommand: command,
    launched: null,
    job: args.length === 0 || isInteractiveShell(command) ? 'shell' : 'command',
  });
}
