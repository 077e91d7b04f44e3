// A Docker daemon of the tests' own, with images that are made from this machine's programs.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findProgram } from '../../src/platform/programs.ts';

const PATH = `${process.env.PATH}:/usr/sbin:/sbin`;

/** What is missing for that. */
export const dockerNeeds = [
  ...['docker', 'dockerd', 'busybox', 'git', 'curl', 'unshare'].filter((program) => !findProgram(program, { PATH })),
  ...(process.getuid?.() === 0 ? [] : ['root']),
];

function copyWithLibraries(root: string, program: string, name: string) {
  let libraries: string[] = [];
  try {
    libraries = execFileSync('ldd', [program], { encoding: 'utf8', stdio: 'pipe' }).match(/\/\S+/g) ?? [];
  } catch {
    // It is linked statically.
  }
  for (const [from = '', to = ''] of [[program, name], ...libraries.map((path) => [path, path])]) {
    mkdirSync(join(root, dirname(to)), { recursive: true });
    cpSync(from, join(root, to), { dereference: true });
  }
}

/** A tar file in `folder`, with busybox, git, curl, and these programs of the machine's, by the path that each has inside. */
export function packRoot(folder: string, programs: Record<string, string>): string {
  const root = mkdtempSync(join(folder, 'root-'));
  const usual = Object.fromEntries(
    ['busybox', 'git', 'curl'].map((program) => [`/bin/${program}`, findProgram(program, { PATH }) ?? '']),
  );
  for (const [inside, program] of Object.entries({ ...usual, ...programs })) copyWithLibraries(root, program, inside);
  for (const applet of execFileSync('busybox', ['--list'], { encoding: 'utf8' }).trim().split('\n'))
    if (!existsSync(join(root, 'bin', applet))) symlinkSync('busybox', join(root, 'bin', applet));
  mkdirSync(join(root, 'tmp'), { recursive: true });
  chmodSync(join(root, 'tmp'), 0o1777);
  execFileSync('tar', ['-C', root, '--mode=a+rX', '-cf', `${root}.tar`, '.']);
  return `${root}.tar`;
}

/** With `bridged`, its containers can have a network among themselves. */
export async function startDocker({ bridged = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'paddock-docker-'));
  const namespaces = ['--cgroup', '--mount', '--net', '--pid', '--fork', '--kill-child', '--mount-proc'];
  const network = bridged ? '--bip=172.17.0.1/16' : '--bridge=none';
  const daemon = spawn('unshare', [...namespaces, join(import.meta.dirname, 'dockerd.sh'), folder, network], {
    env: { PATH },
    stdio: ['pipe', 'ignore', 'inherit'],
  });
  const env = { DOCKER_HOST: `unix://${folder}/docker.sock` };
  const docker = (...args: string[]) =>
    execFileSync('docker', args, { env: { ...env, PATH, HOME: folder }, encoding: 'utf8', stdio: 'pipe' });
  for (let tries = 0; ; await sleep(100)) {
    try {
      docker('version');
      break;
    } catch {
      if (++tries === 300 || daemon.exitCode !== null)
        throw new Error(`dockerd did not start:\n${readFileSync(join(folder, 'log'), 'utf8')}`);
    }
  }
  return {
    env,
    folder,
    docker,
    /** Starts a line of shell in the daemon's namespaces. It ends with them. */
    startBeside: (line: string) => void daemon.stdin.write(`${line}\n`),
    makeImage(name: string, programs: Record<string, string> = {}, changes: string[] = []) {
      docker(
        'import',
        '-c',
        'ENV PATH=/bin',
        ...changes.flatMap((change) => ['-c', change]),
        packRoot(folder, programs),
        name,
      );
    },
    async stop() {
      daemon.stdin.end();
      await once(daemon, 'exit');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
