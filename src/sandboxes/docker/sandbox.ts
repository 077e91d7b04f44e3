import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { NO_PIPES_VARIABLE } from '../../agents/signals/hooks.ts';
import { enforcedBy, READ_LIMITS } from '../../platform/cgroups/limits.ts';
import { loadedLibraries } from '../../platform/own-process.ts';
import { instancePaths } from '../../platform/paths.ts';
import { hasCode, messageOf, PaddockError } from '../../protocol/errors.ts';
import { printedBy } from '../run.ts';
import type { Mount, Sandbox, SandboxSpec } from '../sandbox.ts';
import { BRIDGED_PROXY, type Bridge } from './bridge.ts';
import { callEngine, EngineError, removeContainer } from './engine.ts';
import type { Description } from './run.ts';
import { engineSocket } from './socket.ts';

const NODE_FOLDER = '/.paddock-node';

type Handle = Omit<Description, 'container' | 'bridge'>;

/** An image need not have Node, so the relay runs on the host's, with that one's own loader and libraries. */
function hostNode(): { mounts: Mount[]; node: string[] } {
  if (process.platform !== 'linux') return { mounts: [], node: ['node'] };
  const libraries = loadedLibraries();
  // A library is asked for by its name and major version.
  const inside = (path: string) => join(NODE_FOLDER, basename(path).replace(/(\.so\.\d+)[.\d]*$/, '$1'));
  const loader = libraries.find((path) => basename(path).startsWith('ld-'));
  return {
    mounts: [...libraries, process.execPath].map((path) => ({ path, at: inside(path) })),
    node: [...(loader ? [inside(loader), '--library-path', NODE_FOLDER] : []), inside(process.execPath)],
  };
}

const inVirtualMachine = ({ hostEnv }: SandboxSpec) =>
  process.platform !== 'linux' || hostEnv.PADDOCK_DOCKER_VM === '1';

function bridgeFor({ folder, inside, mounts }: SandboxSpec, node: string[]): Bridge {
  const { toolSocket } = instancePaths();
  copyFileSync(join(import.meta.dirname, 'box-bridge.js'), join(folder, 'net', 'bridge.mjs'));
  return {
    command: [...node, '--v8-pool-size=1', `${inside}/bridge.mjs`],
    sockets: [
      ...(mounts.some(({ path }) => path === dirname(toolSocket)) ? [{ path: toolSocket, at: toolSocket }] : []),
      { path: join(folder, 'net', 'proxy'), at: BRIDGED_PROXY },
    ],
  };
}

const rootless = new Map<string, boolean>();

/** Under a rootless engine, root inside is the user outside. */
async function userFor(socket: string): Promise<string> {
  if (!rootless.has(socket)) {
    const { SecurityOptions } = await callEngine<{ SecurityOptions?: string[] }>(socket, 'GET', '/info').catch(
      (error) => {
        const fix = hasCode(error, 'EACCES')
          ? 'Add yourself to the docker group, or use a rootless engine.'
          : 'Start Docker or `podman system service`, or set DOCKER_HOST.';
        throw new PaddockError('refused', `No container engine answers at ${socket} (${messageOf(error)}). ${fix}`);
      },
    );
    rootless.set(socket, `${SecurityOptions}`.includes('rootless'));
  }
  return rootless.get(socket) ? '0:0' : `${process.getuid?.()}:${process.getgid?.()}`;
}

function containerFor(
  { name, labels, image, cwd, limits, terminal }: SandboxSpec,
  mounts: Mount[],
  User: string,
  bridge: Bridge | null,
): Description['container'] {
  const forSockets = bridge?.sockets.map(({ at }) => dirname(at)) ?? [];
  const Memory = limits.memoryMb * 2 ** 20;
  return {
    Image: image,
    Labels: labels,
    Hostname: name,
    User,
    WorkingDir: cwd,
    Tty: terminal,
    OpenStdin: true,
    StdinOnce: !terminal,
    AttachStdin: true,
    AttachStdout: true,
    AttachStderr: true,
    HostConfig: {
      CapDrop: ['ALL'],
      SecurityOpt: ['no-new-privileges'],
      ReadonlyRootfs: true,
      NetworkMode: 'none',
      Memory,
      MemorySwap: Memory,
      PidsLimit: limits.pids,
      LogConfig: { Type: 'none' },
      Tmpfs: {
        '/tmp': `rw,exec,mode=1777,size=${Memory}`,
        ...Object.fromEntries(forSockets.map((at) => [at, 'rw,mode=1777,size=64k'])),
      },
      Mounts: mounts
        .filter(({ path }) => !forSockets.includes(path))
        .map(({ path, at = path, writable }) => ({
          Type: 'bind',
          Source: path,
          Target: at,
          ReadOnly: !writable,
        })),
    },
  };
}

export const docker: Sandbox<Handle> = {
  kind: 'docker',
  isolated: true,
  sharesPrograms: false,

  async make(box) {
    const handle = { socket: engineSocket(box.hostEnv), name: box.name, memoryMark: join(box.folder, 'out-of-memory') };
    const { mounts, node } = box.networked ? hostNode() : { mounts: [], node: [] };
    const bridge = box.networked && inVirtualMachine(box) ? bridgeFor(box, node) : null;
    const container = containerFor(box, [...box.mounts, ...mounts], await userFor(handle.socket), bridge);
    const file = join(box.folder, 'container.json');
    writeFileSync(file, JSON.stringify({ ...handle, container, bridge } satisfies Description));
    return {
      handle,
      node,
      proxy: bridge?.sockets.at(-1)?.at,
      env: { ...(inVirtualMachine(box) && { [NO_PIPES_VARIABLE]: '1' }) },
      enter: [process.execPath, join(import.meta.dirname, 'box-docker.js'), file],
    };
  },

  async probe({ image, limits }, { enter, env, handle: { socket } }) {
    rootless.delete(socket);
    await userFor(socket);
    await callEngine(socket, 'GET', `/images/${encodeURI(image)}/json`).catch((error) => {
      const fix = `Build it with \`docker build -t ${image} - < ${join(import.meta.dirname, 'Dockerfile')}\`, or name another as tasks.image in config.toml.`;
      throw new PaddockError(
        'refused',
        error instanceof EngineError && error.status === 404 ? `There is no image ${image}. ${fix}` : messageOf(error),
      );
    });
    const printed = await printedBy(
      [...enter, '/bin/sh', '-c', `git --version >/dev/null || exit\n${READ_LIMITS}`],
      env,
    ).catch((error) => {
      throw new PaddockError(
        'refused',
        `The image ${image} did not start, and must have sh and git: ${messageOf(error)}`,
      );
    });
    return enforcedBy(printed, limits);
  },

  async pause({ socket, name }, paused) {
    await callEngine(socket, 'POST', `/containers/${name}/${paused ? 'pause' : 'unpause'}`);
  },

  killedForMemory: ({ memoryMark }) => existsSync(memoryMark),

  async remove({ socket, name }) {
    await removeContainer(socket, name);
  },
};
