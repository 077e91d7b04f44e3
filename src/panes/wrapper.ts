// A pane's first process is a small shell script. It runs the program as the foreground job, and writes down how that
// ended, since a server that started later is not its parent and could not find out.

import { type ChildProcess, spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, quote } from 'shlex';
import { HAS_STARVED } from '../platform/cgroups/limits.ts';
import { type Environment, scriptShell } from '../platform/programs.ts';
import { SYSTEM } from '../platform/system.ts';
import { HEARD, prepareEnding, RESET_TERMINAL, WRAPPER_NOTICE } from './ending.ts';
import type { Enriched, Program } from './terminals.ts';

/** A CLI that rejects what was added to its launch does so within this time. */
const REJECTION_SECONDS = 15;

const SETUP_FAILED = `state=blocked:kind=question:msg=${btoa('The set-up of its checkout failed. Look at the pane.')}`;

const forPrintf = (text: string) =>
  text.replace(/[\0-\x1f\\]/g, (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`);

// Its variables have a prefix, because assigning to one that the user exported would pass the new value on.
const SCRIPT = `
exec <>"$1" >&0 2>&0
paddock_file=$2 paddock_shell=$3 paddock_shell_flags=$4 paddock_enriched=$5 paddock_env=$6 paddock_setup=$7 paddock_limit=$8
shift 8
command -p stty -ixon iutf8
set -m
# Silences the shell's remarks on its jobs. bash hands over the terminal by this descriptor, so there it only stops writing.
if [ -n "$BASH_VERSION" ]; then exec 2</dev/tty; else exec 2>/dev/null; fi
trap : INT QUIT
run() {
  paddock_running=yes
  (eval "exec $paddock_env" '"$@"' 2>&1)
  paddock_code=$?
  # There is no prompt to go back to, so a suspended job resumes.
  while [ $paddock_code -gt 128 ] && kill -0 %%; do fg >/dev/null; paddock_code=$?; done
  paddock_running= paddock_starved=
  if [ $paddock_code -eq 137 -a -n "$paddock_limit" ] && (${HAS_STARVED}); then paddock_starved=!; fi
}
explain() {
  [ -z "$paddock_starved" ] || printf '\\nPaddock: killed for memory. This pane may use %s MB, or less if its group has less left.\\n' "$paddock_limit"
}
note() {
  printf '%-16s' "$1 $paddock_code$paddock_starved" 1<>"$paddock_file"
  printf '\\033]7501;${WRAPPER_NOTICE}\\007'
}
finish() {
  if [ -n "$paddock_shell" ]; then
    printf '${forPrintf(RESET_TERMINAL)}'
    explain
    note agent
    # What was typed for the agent must not run in the shell.
    command -p stty -icanon -echo min 0 time 1 && command -p cat >/dev/null
    command -p stty "$paddock_tty"
    set -- "$paddock_shell"
    paddock_shell=
    run "$1" $paddock_shell_flags
  fi
  explain
  note exit
  exit $paddock_code
}
# bash abandons its script when a job dies of Ctrl-C, but runs this first.
[ -z "$BASH_VERSION" ] || trap 'case $?$paddock_running in 1yes | 130yes) paddock_code=130; finish; esac' EXIT
[ -z "$paddock_shell" ] || paddock_tty=$(command -p stty -g)
paddock_go=yes
if [ -n "$paddock_setup" ]; then
  printf 'Paddock: setting up this checkout.\\n'
  run /bin/sh -c "$paddock_setup"
  if [ $paddock_code -ne 0 ]; then
    printf '\\nPaddock: the set-up failed, with exit code %s. Enter goes on anyway, and Ctrl-D does not. ' $paddock_code
    [ -z "$paddock_shell" ] || printf '\\033]7501;${SETUP_FAILED}\\007'
    # Nothing that was typed before the question may answer it.
    paddock_line=$(command -p stty -g)
    command -p stty -icanon min 0 time 0 && command -p cat >/dev/null
    command -p stty "$paddock_line"
    read -r paddock_line || paddock_go=
    echo
    [ -z "$paddock_go" ] || note again
  fi
fi
if [ -z "$paddock_go" ]; then :
elif [ -n "$paddock_enriched" ]; then
  paddock_began=$(command -p date +%s)
  paddock_kept=$paddock_env paddock_env=
  run /bin/sh "$paddock_enriched" "$paddock_kept"
  if [ -e "$paddock_enriched.$paddock_code" -a -e "$paddock_file${HEARD}" ]; then
    echo 'Paddock: resuming the conversation.'
    note again
    run /bin/sh "$paddock_enriched.$paddock_code" "$paddock_kept"
  fi
  paddock_env=$paddock_kept
  # It failed at once, unheard and untouched, so it did nothing that would now be done twice.
  if [ $paddock_code -gt 0 -a $paddock_code -lt 128 -a ! -e "$paddock_file${HEARD}" ] &&
    [ $(($(command -p date +%s) - paddock_began)) -lt ${REJECTION_SECONDS} ]; then
    command -p stty "$paddock_tty"
    echo 'Paddock: starting it again without status hooks.'
    note plain
    run "$@"
  fi
else
  run "$@"
fi
finish`;

/**
 * A shell drops variables whose names it could not use, such as `A.B` and bash's exported functions, and macOS keeps
 * some from it. So each travels inside another, and `restore` is the start of a command that unpacks them.
 */
function smuggled(given: Environment): { env: Environment; restore: string } {
  const odd = Object.entries(given).filter(
    ([name]) => (/^[^-]/.test(name) && !/^[a-z_]\w*$/i.test(name)) || SYSTEM.strippedVariables?.test(name),
  );
  const carriers = odd.map(([name, value], index) => [`PADDOCK_ODD_${index}`, `${name}=${value}`]);
  const words = [...carriers.map(([name]) => `-u ${name}`), ...carriers.map(([name]) => `"$${name}"`)];
  return {
    env: { ...given, ...Object.fromEntries(carriers) },
    restore: odd.length > 0 ? `/usr/bin/env ${words.join(' ')}` : '',
  };
}

interface Wrapped extends Program {
  /** A script that runs `command` with more added to it. Should that fail at once, `command` runs as it is. */
  enriched?: string | undefined;
}

/** `slave` is an open descriptor of `slavePath`. The wrapper opens the path again to make it its controlling terminal. */
export function spawnWrapped(
  program: Wrapped,
  tty: { slave: number; slavePath: string },
  file: string,
  sh = scriptShell(),
): ChildProcess {
  prepareEnding(file);
  const { env, restore } = smuggled(program.env);
  const [shell = '', ...flags] = program.fallback ?? [];
  const { cgroup, limits } = program.confinement ?? {};
  const [first = '', ...args] = [
    ...(cgroup?.enter ?? []),
    sh,
    '-c',
    SCRIPT,
    'paddock',
    tty.slavePath,
    file,
    shell,
    flags.join(' '),
    program.enriched ?? '',
    restore,
    program.setup ?? '',
    cgroup?.enter.length ? `${limits?.memoryMb}` : '',
    ...program.command,
  ];
  const child = spawn(first, args, {
    cwd: program.startsIn ?? program.cwd,
    env,
    detached: true,
    stdio: [tty.slave, tty.slave, tty.slave],
  });
  child.unref();
  return child;
}

export function writeEnrichedScript(path: string, { command, env, restart }: Enriched): string {
  if (restart) writeEnrichedScript(`${path}.${restart.exitCode}`, { command: restart.command, env });
  const exports = Object.entries(env).map(([name, value]) => `export ${name}=${quote(value)}\n`);
  // It holds the first prompt, and perhaps the user's secrets.
  writeFileSync(
    path,
    `command -p rm "$0"\n${exports.join('')}paddock_env=$1\nset -- ${join(command)}\neval "exec $paddock_env" '"$@"'\n`,
    { mode: 0o600 },
  );
  return path;
}
