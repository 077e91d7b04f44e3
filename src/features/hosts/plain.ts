// A host where nothing is installed. Its panes are this host's, and run `ssh -t`.

import { join, quote } from 'shlex';
import { ADAPTERS } from '../../agents/adapters.ts';
import { adapterById } from '../../agents/profiles.ts';
import { RESET_TERMINAL } from '../../panes/ending.ts';
import type { NewPane } from '../../panes/panes.ts';
import type { Environment } from '../../platform/programs.ts';
import type { Launch } from '../../protocol/contract/panes.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Host } from '../../protocol/host.ts';
import { type Master, throughAnyShell } from './ssh/master.ts';

/** Runs a script with the PATH that the user's start-up files give. The words suit sh, zsh and fish alike. */
const afterLogin = (script: string) =>
  `PADDOCK_RUN=${quote(`unset PADDOCK_RUN; ${script}`)} "\${SHELL:-/bin/sh}" -l -i -c 'exec /bin/sh -c "$PADDOCK_RUN"'`;

export async function findAgents(master: Master): Promise<string[]> {
  const looks = ADAPTERS.map(({ id, command }) => `command -v ${command} >/dev/null && echo "has ${id}."`);
  const printed = await master.run(`${afterLogin(looks.join('\n'))} 2>/dev/null; :`);
  return ADAPTERS.map(({ id }) => id).filter((id) => printed.includes(`has ${id}.`));
}

/** Says that the agent has gone, and discards what was typed for it, which must not run in the shell. */
const AFTER_AGENT = `printf %s ${quote(`${RESET_TERMINAL}\x1b]7501;state=clear\x07`)}
stty -icanon -echo min 0 time 1 && cat >/dev/null; stty "$modes"`;

const SHELL = `exec "\${SHELL:-/bin/sh}" -l`;

/** What ssh itself needs, should it have to connect again because the shared connection has no room for a session. */
const FOR_SSH = /^(HOME|PATH|USER|LOGNAME|SSH_AUTH_SOCK)$/;

export function plainProgram(
  { name, target, agents }: Host,
  master: Master,
  { agent, args, model, prompt, remoteCwd }: Launch,
  env: Environment,
): Pick<NewPane, 'command' | 'shownCommand' | 'env'> {
  const adapter = adapterById(agent?.toLowerCase());
  if (agent !== undefined && !(adapter && agents.includes(adapter.id)))
    throw new PaddockError(
      'refused',
      `${agent} was not found on ${name}, which has ${agents.join(', ') || 'no agent'}.`,
    );
  const words = (first: string | undefined) =>
    adapter ? [adapter.command, ...adapter.arguments({ flags: args, model, prompt: first })] : args;
  const directory = remoteCwd?.replace(/^~(\/|$)/, './');
  const enter = directory ? `cd -- ${quote(directory)} || exit\n` : '';
  const program = afterLogin(`${enter}exec ${join(words(prompt))}`);
  const script = adapter
    ? `(${enter}:) || exit\nmodes=$(stty -g); trap : INT QUIT\n${program}\n${AFTER_AGENT}\n${enter}${SHELL}`
    : args.length > 0
      ? program
      : `${enter}${SHELL}`;
  const options = [
    'ControlMaster=no',
    'RemoteCommand=none',
    'ClearAllForwardings=yes',
    'EscapeChar=none',
    'LogLevel=ERROR',
  ];
  return {
    command: [
      ...master.command,
      '-tt',
      ...options.flatMap((option) => ['-o', option]),
      '--',
      target,
      throughAnyShell(`export COLORTERM=truecolor\n${script}`),
    ],
    shownCommand: adapter || args.length > 0 ? words(undefined) : ['ssh', target],
    env: Object.fromEntries(Object.entries(env).filter(([variable]) => FOR_SSH.test(variable))),
  };
}
