// Limits on the memory and the processes of a command and all that it starts. A limit counts only once it has been read
// back from inside, since systemd and the kernel both accept limits that they do not enforce.

import { execFile } from 'node:child_process';
import { accessSync, constants, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { hasCode } from '../protocol/errors.ts';
import type { Enforced } from '../protocol/task.ts';
import { signal } from './processes.ts';
import { type Environment, findProgram } from './programs.ts';

const ROOT = '/sys/fs/cgroup';
const REMOVAL = { tries: 100, everyMs: 10 };

export interface Limits {
  memoryMb: number;
  pids: number;
}

/** Plain data, so that a later server can remove it. */
export interface Cgroup {
  /** Words that run a command inside it. */
  enter: string[];
  /** Those that Paddock made. */
  folders: string[];
}

const read = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8').trim() : '');

/** The folder of a process's cgroup, from the text of `/proc/PID/cgroup`. No controller means version 2. */
function folderIn(membership: string, controller = ''): string | null {
  const lines = membership.split('\n').map((line) => /^\d+:([^:]*):(.*)$/.exec(line));
  const path = lines.find((line) => line?.[1]?.split(',').includes(controller))?.[2];
  return path === undefined ? null : join(ROOT, controller, path);
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

interface Plan {
  parent: string;
  /** The file by which a process joins. */
  members: string;
  settings: Record<string, number>;
}

/** In version 2 a cgroup with processes cannot hand controllers down, so a new one goes beside this process's own. */
function plansFor({ memoryMb, pids }: Limits): Plan[] {
  const bytes = memoryMb * 2 ** 20;
  const membership = read('/proc/self/cgroup');
  const [memory, count, unified] = ['memory', 'pids', ''].map((controller) => folderIn(membership, controller));
  const above = unified && (unified === `${ROOT}/` ? ROOT : dirname(unified));
  const plans: (Plan | false | '' | null | undefined)[] = [
    // Moving only the calling thread spares the kernel a wait of many milliseconds.
    memory && {
      parent: memory,
      members: 'tasks',
      settings: { 'memory.limit_in_bytes': bytes, 'memory.memsw.limit_in_bytes': bytes },
    },
    count && { parent: count, members: 'tasks', settings: { 'pids.max': pids } },
    !memory &&
      above &&
      /memory|pids/.test(read(join(above, 'cgroup.subtree_control'))) && {
        parent: above,
        members: 'cgroup.procs',
        settings: { 'memory.max': bytes, 'memory.swap.max': 0, 'pids.max': pids },
      },
  ];
  return plans.flatMap((plan) =>
    plan && isWritable(plan.parent) && isWritable(join(plan.parent, 'cgroup.procs')) ? plan : [],
  );
}

const scopeFlags = new Map<string, Promise<string[]>>();

/** Null without a user manager. */
async function inScope(name: string, { memoryMb, pids }: Limits, env: Environment): Promise<string[] | null> {
  const { XDG_RUNTIME_DIR: runtime } = env;
  const program = findProgram('systemd-run', env);
  if (!program || !runtime || !existsSync(join(runtime, 'systemd', 'private'))) return null;
  // Newer versions would expand a `$` in the command's own arguments.
  const flags =
    scopeFlags.get(program) ??
    promisify(execFile)(program, ['--help']).then(({ stdout }) =>
      stdout.includes('--expand-environment') ? ['--expand-environment=no'] : [],
    );
  scopeFlags.set(program, flags);
  const properties = [`MemoryMax=${memoryMb}M`, 'MemorySwapMax=0', `TasksMax=${pids}`].flatMap((property) => [
    '-p',
    property,
  ]);
  return [
    '/usr/bin/env',
    `XDG_RUNTIME_DIR=${runtime}`,
    program,
    '-q',
    '--user',
    '--scope',
    '--collect',
    `--description=${name}`,
    ...(await flags),
    ...properties,
    '--',
  ];
}

const JOIN = 'while [ "$1" != -- ]; do echo 0 >"$1" || exit; shift; done; shift; exec "$@"';

/** By a systemd user scope, else by cgroups that this user may make, else not at all. */
export async function createCgroup(name: string, limits: Limits, env: Environment): Promise<Cgroup> {
  const scope = await inScope(name, limits, env);
  if (scope) return { enter: scope, folders: [] };
  const plans = plansFor(limits).map(({ parent, ...plan }) => ({ ...plan, folder: join(parent, name) }));
  for (const { folder, settings } of plans) {
    mkdirSync(folder, { recursive: true });
    for (const [file, value] of Object.entries(settings))
      if (existsSync(join(folder, file))) writeFileSync(join(folder, file), `${value}`);
  }
  const lists = plans.map(({ folder, members }) => join(folder, members));
  return {
    enter: plans.length > 0 ? ['/bin/sh', '-c', JOIN, 'sh', ...lists, '--'] : [],
    folders: plans.map(({ folder }) => folder),
  };
}

/** Shell that prints the limits in force on itself, a line for memory and one for processes. */
export const READ_LIMITS = `
at() { while IFS=: read -r _ names path; do case ",$names," in *",$1,"*) echo "$path";; esac; done </proc/self/cgroup; }
limit() { cat "${ROOT}/$1$(at $1)/$2" || cat "${ROOT}/$1/$2" || cat "${ROOT}$(at '')/$1.max" || echo none; } 2>/dev/null
limit memory memory.limit_in_bytes; limit pids pids.max`;

export function enforcedBy(printed: string, { memoryMb, pids }: Limits): Enforced {
  const [bytes = Number.NaN, count = Number.NaN] = printed.trim().split('\n').slice(-2).map(Number);
  return { memory: bytes <= memoryMb * 2 ** 20, pids: count <= pids };
}

export const killedForMemory = ({ folders }: Cgroup): boolean =>
  folders.some((folder) =>
    /^oom_kill [1-9]/m.test(read(join(folder, 'memory.oom_control')) + read(join(folder, 'memory.events'))),
  );

/** Kills whatever is left in it. A scope goes by itself. */
export async function removeCgroup({ folders }: Cgroup): Promise<void> {
  for (const folder of folders) {
    for (let tries = 0; tries < REMOVAL.tries; tries++) {
      for (const pid of read(join(folder, 'cgroup.procs')).split('\n').map(Number)) if (pid > 0) signal(pid, 'SIGKILL');
      if (
        await rmdir(folder).then(
          () => true,
          (error) => hasCode(error, 'ENOENT'),
        )
      )
        break;
      await sleep(REMOVAL.everyMs);
    }
  }
}
