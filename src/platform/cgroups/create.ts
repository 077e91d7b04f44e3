// Limits on the memory, the processes and the CPU of a command and all that it starts.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants, mkdirSync, rmdirSync, writeFileSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../../protocol/errors.ts';
import type { Enforcement } from '../../protocol/group.ts';
import { signal } from '../processes.ts';
import type { Environment } from '../programs.ts';
import { SYSTEM } from '../system.ts';
import { CPU_PERIOD_US, enforcedOn, folderOf, type Limits, memoryKillsIn, ROOT, read } from './limits.ts';
import { inScope } from './scopes.ts';

const REMOVAL = { tries: 100, everyMs: 10 };

/** Plain data, so that a later server can remove it. */
export interface Cgroup {
  /** Words that run a command inside it. */
  enter: string[];
  /** Those that Paddock made. */
  folders: string[];
  /** Whether the folders above those are Paddock's too, and go with the last one in them. */
  shared?: boolean;
}

function succeeds(attempt: () => void): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}

type Settings = (limits: Limits) => [file: string, value: number | string][];

const bytesOf = ({ memoryMb }: Limits) => memoryMb * 2 ** 20;
const quotaOf = ({ cpus }: Limits) => cpus && Math.ceil(cpus * CPU_PERIOD_US);

const VERSION_1: Record<string, Settings> = {
  // The limit with swap may never be below the one without.
  memory: (limits) => [
    ['memory.memsw.limit_in_bytes', -1],
    ['memory.limit_in_bytes', bytesOf(limits)],
    ['memory.memsw.limit_in_bytes', bytesOf(limits)],
  ],
  pids: ({ pids }) => [['pids.max', pids]],
  cpu: (limits) => [['cpu.cfs_quota_us', quotaOf(limits) || -1]],
};

const VERSION_2: Settings = (limits) => [
  ['memory.max', bytesOf(limits)],
  ['memory.swap.max', 0],
  ['pids.max', limits.pids],
  ['cpu.max', `${quotaOf(limits) || 'max'} ${CPU_PERIOD_US}`],
];

interface Hierarchy {
  parent: string;
  /** The file by which a process joins. */
  members: string;
  settings: Settings;
}

function hierarchiesFor({ within }: Limits): Hierarchy[] {
  const found: Hierarchy[] = [];
  for (const [controller, settings] of Object.entries(VERSION_1)) {
    const parent = (controller !== 'cpu' || within?.limits.cpus) && folderOf('self', controller);
    // Moving only the calling thread spares the kernel a wait of many milliseconds.
    if (parent) found.push({ parent, members: 'tasks', settings });
  }
  // In version 2 a cgroup with processes cannot hand controllers down, so a new one goes beside this process's own.
  const unified = found.length === 0 && folderOf('self');
  const above = unified && (unified === `${ROOT}/` ? ROOT : dirname(unified));
  if (above && /memory|pids/.test(read(join(above, 'cgroup.subtree_control'))))
    found.push({ parent: above, members: 'cgroup.procs', settings: VERSION_2 });
  return found.filter(({ parent }) =>
    [parent, join(parent, 'cgroup.procs')].every((path) => succeeds(() => accessSync(path, constants.W_OK))),
  );
}

/** What the kernel refuses is left for reading back to find. */
function makeFolder(folder: string, settings: ReturnType<Settings>): string {
  mkdirSync(folder, { recursive: true });
  for (const [file, value] of settings) succeeds(() => writeFileSync(join(folder, file), `${value}`, { flag: 'r+' }));
  return folder;
}

const HAND_DOWN = ['+memory', '+pids', '+cpu'].map((controller): [string, string] => [
  'cgroup.subtree_control',
  controller,
]);

const JOIN = 'while [ "$1" != -- ]; do echo 0 >"$1" || exit; shift; done; shift; exec "$@"';

/** By a systemd user scope, else by cgroups that this user may make, else not at all. */
export async function createCgroup(name: string, limits: Limits, env: Environment): Promise<Cgroup> {
  const scope = await inScope(name, limits, env);
  if (scope) return { enter: scope, folders: [] };
  const { within } = limits;
  const lists = hierarchiesFor(limits).map(({ parent, members, settings }) => {
    const above = within ? makeFolder(join(parent, within.name), [...settings(within.limits), ...HAND_DOWN]) : parent;
    return join(makeFolder(join(above, name), settings(limits)), members);
  });
  return {
    enter: lists.length > 0 ? ['/bin/sh', '-c', JOIN, 'sh', ...lists, '--'] : [],
    folders: lists.map((list) => dirname(list)),
    shared: within !== undefined,
  };
}

/** Starts a process under these limits, and reads them back. */
export async function probeCgroup(name: string, limits: Limits, env: Environment): Promise<Enforcement> {
  if (!SYSTEM.posix) return { by: null, memory: false, pids: false, cpu: false };
  const cgroup = await createCgroup(name, limits, env);
  const [program = '', ...args] = [...cgroup.enter, '/bin/sh', '-c', 'echo; read -r _'];
  const child = spawn(program, args, { env: {}, stdio: ['pipe', 'pipe', 'ignore'] });
  const ended = once(child, 'close');
  await Promise.race([once(child.stdout, 'data'), ended]);
  const enforced = enforcedOn(child.pid ?? 0, limits);
  child.stdin.destroy();
  await ended;
  await removeCgroup(cgroup);
  const by = cgroup.folders.length > 0 ? 'cgroup' : cgroup.enter.length > 0 ? 'systemd' : null;
  return { by, memory: !!by && enforced.memory, pids: !!by && enforced.pids, cpu: enforced.cpu };
}

export const killedForMemory = ({ folders }: Cgroup): boolean => folders.some((folder) => memoryKillsIn(folder) > 0);

/** Kills whatever is left in it. A scope goes by itself. */
export async function removeCgroup({ folders, shared }: Cgroup): Promise<void> {
  for (const folder of folders) {
    for (let tries = 0; tries < REMOVAL.tries; tries++) {
      for (const pid of read(join(folder, 'cgroup.procs')).split('\n').map(Number)) if (pid > 0) signal(pid, 'SIGKILL');
      const gone = await rmdir(folder).then(
        () => true,
        (error) => hasCode(error, 'ENOENT'),
      );
      if (gone) break;
      await sleep(REMOVAL.everyMs);
    }
    if (shared) succeeds(() => rmdirSync(dirname(folder)));
  }
}
