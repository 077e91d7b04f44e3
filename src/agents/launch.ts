import { cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { split } from 'shlex';
import type { NewPane } from '../panes/panes.ts';
import { buildAt, nodeOf } from '../platform/builds.ts';
import type { LoginEnvironment } from '../platform/login-environment.ts';
import { instancePaths } from '../platform/paths.ts';
import { type Environment, findProgram, withUsualNames } from '../platform/programs.ts';
import { SYSTEM } from '../platform/system.ts';
import type { Launch } from '../protocol/contract/panes.ts';
import { PaddockError } from '../protocol/errors.ts';
import { CREDENTIAL_VARIABLE } from '../protocol/messages.ts';
import type { Adapter, Injection, McpServer } from './adapter.ts';
import { type Profile, passedOver } from './profiles.ts';

export interface AgentLaunch extends Pick<Launch, 'cwd' | 'args' | 'model' | 'prompt'> {
  /** The HOME and the adapter's variables under which its conversation was saved. */
  variables?: Environment | undefined;
  /** In place of those from the settings and the request. */
  exactly?: { flags: string[]; model: string | undefined } | undefined;
  /** The flags that continue a conversation, and its id: as `forkOf` if they continue a copy of it. */
  continues?:
    | { args: string[]; conversation: string | undefined; resumed?: boolean; forkOf?: string | undefined }
    | undefined;
  /** Its program inside a sandbox, the whole environment for that, and Node there if it can reach the tool socket. */
  boxed?: { command: string[]; env: Environment; node?: string[] | undefined } | undefined;
}

export const homeVariablesIn = (env: Environment, adapter: Adapter): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name]) => name === 'HOME' || adapter.homeVariables.includes(name)));

/** The profile's program, from the caller's PATH or else the login shell's, and the environment to run it in. */
export async function locate(profile: Profile, callerEnv: Environment, login: LoginEnvironment) {
  const [name = '', ...rest] = profile.command;
  const env = withUsualNames({ ...callerEnv, ...profile.env });
  // The agent's own interpreter is likely to be on the login PATH too.
  if (!findProgram(name, env)) env.PATH = [env.PATH, (await login.get()).PATH].filter(Boolean).join(delimiter);
  const program = findProgram(name, env);
  if (program) return { command: [program, ...rest], env };
  const advice = (await passedOver(profile, login)) ?? 'Install it, and try again.';
  throw new PaddockError(
    'refused',
    `${profile.name} is not installed: \`${name}\` is on neither this PATH nor your login shell's. ${advice}`,
  );
}

export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, name), content, { mode: 0o600 });
  }
}

/** Puts what `add` gives in the launch's folder. */
function inject(folder: string, add: () => Injection | undefined): Injection | undefined {
  try {
    const injection = add();
    writeFiles(folder, injection?.files ?? {});
    for (const [name, target] of Object.entries(injection?.links ?? {})) {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      rmSync(join(folder, name), { force: true });
      symlinkSync(target, join(folder, name));
    }
    return injection;
  } catch {
    // As when the user's own settings cannot be read to be merged. The agent will say what is wrong with them.
    return undefined;
  }
}

/** On the host it is named by way of a link, which outlasts an upgrade. A sandbox gets a copy. */
function toolServer(folder: string, nodeInSandbox: string[] | undefined): McpServer {
  const { builds, toolSocket } = instancePaths();
  const script = join(nodeInSandbox ? folder : buildAt(builds, 'good'), 'mcp.mjs');
  if (nodeInSandbox) cpSync(join(import.meta.dirname, 'mcp.mjs'), script);
  const [command = '', ...args] = [...(nodeInSandbox ?? [nodeOf(join(builds, 'good'))]), script, toolSocket];
  return { name: 'paddock', command, args, variables: [CREDENTIAL_VARIABLE] };
}

export async function prepareLaunch(
  profile: Profile,
  { args, model: chosenModel, prompt: firstPrompt, cwd, variables, exactly, continues, boxed }: AgentLaunch,
  from: { env: Environment; login: LoginEnvironment },
): Promise<Pick<NewPane, 'command' | 'shownCommand' | 'env' | 'launched' | 'enrich'>> {
  const { adapter, settings } = profile;
  const model = exactly ? exactly.model : (chosenModel ?? settings.model);
  const unsupported =
    (model && !adapter.capabilities.modelFlag && 'model') ||
    (firstPrompt && !adapter.capabilities.firstPrompt && 'first prompt');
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
  // The agent would begin under its trust dialog, and then lose that turn as it restarts.
  const held =
    !boxed && settings.status_reporting !== false && adapter.folderTrust?.({ cwd, env }, flags) === 'undecided';
  const prompt = held ? undefined : firstPrompt;
  const launched: NonNullable<NewPane['launched']> = {
    agent: profile.id,
    adapter: adapter.id,
    variables: homeVariablesIn(env, adapter),
    flags: ownFlags,
    model,
    reporting: settings.status_reporting !== false,
    conversation: continues?.conversation,
    resumed: continues?.resumed,
    forkOf: continues?.forkOf,
    heldPrompt: held ? firstPrompt : undefined,
  };
  return {
    env,
    launched,
    command: [...command, ...adapter.arguments({ flags, model, prompt })],
    shownCommand: [...profile.command, ...adapter.arguments({ flags, model, prompt: undefined })],
    enrich(folder) {
      // Nothing that a sandbox has written is read for this.
      const place = boxed ? { cwd: folder, env: { ...env, HOME: folder } } : { cwd, env };
      const launching = { ...place, flags, folder };
      // Hooks are lines for sh.
      const hooks = inject(folder, () =>
        launched.reporting && SYSTEM.posix ? adapter.inject?.(launching) : undefined,
      );
      const hooked = { ...launching, flags: hooks?.flags ?? flags };
      const hasTools = settings.mcp && (!boxed || boxed.node);
      const tools = inject(folder, () =>
        hasTools ? adapter.addMcp?.(hooked, toolServer(folder, boxed?.node)) : undefined,
      );
      if (hooks?.conversation) launched.conversation = hooks.conversation;
      const added = tools ?? hooks;
      if (!added) return null;
      // A sandbox ends with its program.
      const restart = boxed ? undefined : hooks?.restart;
      return {
        env: { ...hooks?.env, ...tools?.env },
        command: [...command, ...adapter.arguments({ flags: added.flags, model, prompt })],
        restart: restart && {
          exitCode: restart.exitCode,
          command: [...command, ...adapter.arguments({ flags: restart.flags, model, prompt: undefined })],
        },
      };
    },
  };
}
