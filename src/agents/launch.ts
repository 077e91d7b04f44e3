import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { split } from 'shlex';
import type { NewPane } from '../panes/panes.ts';
import type { LoginEnvironment } from '../platform/login-environment.ts';
import { type Environment, findProgram } from '../platform/programs.ts';
import type { Launch } from '../protocol/contract/panes.ts';
import { PaddockError } from '../protocol/errors.ts';
import type { Adapter, Injection, Place } from './adapter.ts';
import type { Profile } from './profiles.ts';

/** What a launch may need beyond what a client can ask for. */
export interface Continuation {
  /** The HOME and the adapter's variables under which its conversation was saved. */
  variables?: Environment;
  /** In place of those from the settings and the request. */
  exactly?: { flags: string[]; model: string | undefined };
  /** The flags that continue a conversation, and its id unless it is a fork. */
  continues?: { args: string[]; conversation: string | undefined };
  /** Its program inside a sandbox, and the whole environment for that. */
  boxed?: { command: string[]; env: Environment };
}

export const homeVariablesIn = (env: Environment, adapter: Adapter): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name]) => name === 'HOME' || adapter.homeVariables.includes(name)));

/** The profile's program, from the caller's PATH or else the login shell's, and the environment to run it in. */
export async function locate(profile: Profile, callerEnv: Environment, login: LoginEnvironment) {
  const [name = '', ...rest] = profile.command;
  const env = { ...callerEnv, ...profile.env };
  // The agent's own interpreter is likely to be on the login PATH too.
  if (!findProgram(name, env)) env.PATH = [env.PATH, (await login.get()).PATH].filter(Boolean).join(delimiter);
  const program = findProgram(name, env);
  if (program) return { command: [program, ...rest], env };
  throw new PaddockError(
    'refused',
    `${profile.name} is not installed: \`${name}\` is on neither this PATH nor your login shell's. Install it, and try again.`,
  );
}

export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, name), content, { mode: 0o600 });
  }
}

function inject({ adapter, settings }: Profile, launch: Place & { flags: string[]; folder: string }): Injection | null {
  try {
    const injection = settings.status_reporting === false ? undefined : adapter.inject?.(launch);
    writeFiles(launch.folder, injection?.files ?? {});
    for (const [name, target] of Object.entries(injection?.links ?? {})) {
      mkdirSync(launch.folder, { recursive: true, mode: 0o700 });
      rmSync(join(launch.folder, name), { force: true });
      symlinkSync(target, join(launch.folder, name));
    }
    return injection ?? null;
  } catch {
    // As when the user's own settings cannot be read to be merged. The agent will say what is wrong with them.
    return null;
  }
}

export async function prepareLaunch(
  profile: Profile,
  { args, model: chosenModel, prompt, cwd, variables, exactly, continues, boxed }: Launch & Continuation,
  from: { env: Environment; login: LoginEnvironment },
): Promise<Pick<NewPane, 'command' | 'shownCommand' | 'env' | 'launched' | 'enrich'>> {
  const { adapter, settings } = profile;
  const model = exactly ? exactly.model : (chosenModel ?? settings.model);
  const unsupported =
    (model && !adapter.capabilities.modelFlag && 'model') ||
    (prompt && !adapter.capabilities.firstPrompt && 'first prompt');
  if (unsupported)
    throw new PaddockError(
      'invalid',
      `Paddock cannot give ${profile.name} a ${unsupported}. Pass its own flags after --.`,
    );

  const others = Object.entries(from.env).filter(([name]) => !variables || !adapter.homeVariables.includes(name));
  const { command, env } =
    boxed ?? (await locate(profile, { ...Object.fromEntries(others), ...variables }, from.login));
  const ownFlags = exactly?.flags ?? [...split(settings.flags ?? ''), ...args];
  const flags = [...ownFlags, ...(continues?.args ?? [])];
  const launched: NonNullable<NewPane['launched']> = {
    ...{ agent: profile.id, adapter: adapter.id, variables: homeVariablesIn(env, adapter), flags: ownFlags, model },
    reporting: settings.status_reporting !== false,
    conversation: continues?.conversation,
  };
  return {
    env,
    launched,
    command: [...command, ...adapter.arguments({ flags, model, prompt })],
    shownCommand: [...profile.command, ...adapter.arguments({ flags, model, prompt: undefined })],
    enrich(folder) {
      // Nothing that a sandbox has written is read for this.
      const place = boxed ? { cwd: folder, env: { ...env, HOME: folder } } : { cwd, env };
      const injection = inject(profile, { ...place, flags, folder });
      if (injection?.conversation) launched.conversation = injection.conversation;
      return (
        injection && {
          env: injection.env ?? {},
          command: [...command, ...adapter.arguments({ flags: injection.flags, model, prompt })],
        }
      );
    },
  };
}
