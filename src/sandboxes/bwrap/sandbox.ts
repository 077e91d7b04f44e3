import { existsSync, lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { type Cgroup, createCgroup, killedForMemory, removeCgroup } from '../../platform/cgroups/create.ts';
import { enforcedBy, READ_LIMITS } from '../../platform/cgroups/limits.ts';
import { instancePaths, isWithin } from '../../platform/paths.ts';
import { type Environment, findProgram } from '../../platform/programs.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import { printedBy } from '../run.ts';
import type { Sandbox, SandboxSpec } from '../sandbox.ts';
import { managerVariables, pathFolders, SYSTEM, toolchains } from '../toolchains.ts';

/** What programs read from /etc. The rest may hold secrets that this user can read. */
const IN_ETC =
  /^(passwd|group|hosts|nsswitch\.conf|localtime|timezone|os-release|services|protocols|mime\.types|shells|profile|bash\.bashrc|bashrc|inputrc|terminfo|fonts|alternatives|ld\.so\..*|ca-certificates.*|crypto-policies|java.*|python.*|perl|maven|vim|static)$/;
const CERTIFICATES = [
  '/etc/ssl/certs',
  '/etc/ssl/cert.pem',
  '/etc/ssl/openssl.cnf',
  '/etc/pki/tls/certs',
  '/etc/pki/tls/cert.pem',
  '/etc/pki/ca-trust',
];

/** Finding toolchains reads every folder on PATH, so its answer is kept this long. */
const TOOLCHAINS_MS = 60_000;

// With a new session a terminal would have no job control. That is safe here, since nothing outside reads this pty.
const ISOLATION = ['--unshare-all', '--unshare-user', '--disable-userns', '--die-with-parent', '--cap-drop', 'ALL'];

const known = new Map<string, string[]>();

function hostMounts(env: Environment, programs: string[]): string[] {
  const key = JSON.stringify([env.PATH, env.HOME, programs]);
  const before = known.get(key);
  if (before) return before;
  const { state, data, tasks, config } = instancePaths();
  const system = SYSTEM.filter(existsSync).flatMap((path) =>
    lstatSync(path).isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : ['--ro-bind', path, path],
  );
  const settings = [
    ...readdirSync('/etc')
      .filter((name) => IN_ETC.test(name))
      .map((name) => join('/etc', name)),
    ...CERTIFICATES,
  ];
  // On some systems homes lie under /usr.
  const covered = [env.HOME ?? '/', state, data].filter(
    (path) => existsSync(path) && SYSTEM.some((folder) => isWithin(folder, path)),
  );
  const own = toolchains(env, [process.execPath, ...programs], [state, tasks, config]).filter(
    (path) => !settings.some((folder) => isWithin(folder, path)),
  );
  const mounts = [
    ...system,
    ...covered.flatMap((path) => ['--tmpfs', path]),
    ...[...settings, ...own].flatMap((path) => ['--ro-bind-try', path, path]),
  ];
  known.set(key, mounts);
  setTimeout(() => known.delete(key), TOOLCHAINS_MS);
  return mounts;
}

function argumentsFor({ name, cwd, mounts, limits, programs, hostEnv }: SandboxSpec): string[] {
  const scratch = (path: string) => ['--size', `${limits.memoryMb * 2 ** 20}`, '--tmpfs', path];
  return [
    ...ISOLATION,
    '--hostname',
    name,
    '--unsetenv',
    'XDG_RUNTIME_DIR',
    // Root could otherwise write the kernel's settings.
    '--proc',
    '/proc',
    '--remount-ro',
    '/proc',
    '--dev',
    '/dev',
    ...scratch('/dev/shm'),
    ...scratch('/tmp'),
    ...hostMounts(hostEnv, programs),
    ...mounts.flatMap(({ path, at = path, writable }) => [writable ? '--bind' : '--ro-bind', path, at]),
    '--remount-ro',
    '/',
    '--chdir',
    cwd,
    '--',
  ];
}

function fixFor(said: string): string {
  if (/Unknown option/.test(said)) return 'Install bubblewrap 0.8 or later.';
  return 'It needs unprivileged user namespaces. On Ubuntu 24.04 and later, AppArmor must allow them for bwrap: load the `bwrap-userns-restrict` profile of the apparmor-profiles package.';
}

export const bwrap: Sandbox<Cgroup> = {
  kind: 'bwrap',
  isolated: true,
  sharesPrograms: true,

  async make(box) {
    const { hostEnv } = box;
    const program = findProgram('bwrap', hostEnv);
    if (!program) {
      const fix =
        process.platform === 'linux' ? 'Install the bubblewrap package' : 'It needs Linux, so use --sandbox docker';
      throw new PaddockError('refused', `bwrap is not installed. ${fix}, and retry.`);
    }
    const args = argumentsFor(box);
    const handle = await createCgroup(box.name, box.limits, hostEnv);
    const env = { ...managerVariables(hostEnv), PATH: pathFolders(hostEnv).join(':') };
    return { handle, env, enter: [...handle.enter, program, ...args], node: [process.execPath] };
  },

  async probe({ limits }, { enter, env, handle }) {
    await printedBy([...enter, '/bin/sh', '-c', ':'], env).catch((error) => {
      throw new PaddockError(
        'refused',
        `bwrap could not start a sandbox: ${messageOf(error)}\n${fixFor(messageOf(error))}`,
      );
    });
    return enforcedBy(await printedBy([...handle.enter, '/bin/sh', '-c', READ_LIMITS], env), limits);
  },

  killedForMemory,
  remove: removeCgroup,
};
