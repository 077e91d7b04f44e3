// Works out what a pane runs on this host: an agent, a command or the user's shell.

import type { AgentLaunch } from '../agents/launch.ts';
import type { Profile } from '../agents/profiles.ts';
import type { NewPane } from '../panes/panes.ts';
import { expandHome } from '../platform/paths.ts';
import type { Environment } from '../platform/programs.ts';
import { findProgram, isInteractiveShell, userShell } from '../platform/programs.ts';
import { SYSTEM } from '../platform/system.ts';
import type { Config } from '../protocol/config.ts';
import { PaddockError } from '../protocol/errors.ts';
import type { Continuation, FlagsMemory, LaunchRequest } from './request.ts';

export type PaneProgram = Pick<
  NewPane,
  'command' | 'shownCommand' | 'env' | 'launched' | 'job' | 'fallback' | 'enrich'
>;

export function shellCommand({ shell }: Config, env: Environment): string[] {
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

export function commandProgram(
  { args = [], cwd, setup, shownCommand }: LaunchRequest,
  config: Config,
  env: Environment,
): PaneProgram {
  const [program] = args;
  // The set-up may be what installs it.
  if (program !== undefined && !setup) assertRunnable(program, env, cwd);
  const command = program === undefined ? shellCommand(config, env) : args;
  const job = program === undefined || isInteractiveShell(command) ? 'shell' : 'command';
  return { env, command, shownCommand: shownCommand ?? command, launched: null, job };
}

/** The one place where a conversation becomes an agent's arguments. */
function continuing({ adapter, name }: Profile, { how, id, log }: Continuation, cwd: string): AgentLaunch['continues'] {
  const args = adapter[how]?.({ id, log, cwd });
  if (!args) throw new PaddockError('refused', `${name} cannot ${how} a conversation.`);
  return how === 'resume' ? { args, conversation: id, resumed: true } : { args, conversation: undefined, forkOf: id };
}

/** Flags that the request names take the place of those that its conversation ran with. */
export async function agentLaunchOf(
  profile: Profile,
  request: LaunchRequest,
  memory: FlagsMemory,
): Promise<AgentLaunch> {
  const { cwd, args = [], model, prompt, continues, flags, sandbox } = request;
  const saved =
    continues && !flags && !sandbox && args.length === 0 ? await memory.of(profile, continues.id) : undefined;
  return {
    cwd,
    args,
    model,
    prompt,
    variables: continues?.variables ?? request.variables,
    exactly: flags ?? (saved && { flags: saved.flags, model: model ?? saved.model }),
    continues: continues ? continuing(profile, continues, cwd) : sandbox?.startsAs,
  };
}
