import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFiles } from '../agents/launch.ts';
import type { Environment } from '../platform/programs.ts';
import { Turns } from '../platform/turns.ts';
import type { Enforced, SandboxKind } from '../protocol/task.ts';
import { SANDBOXES } from './kinds.ts';
import { forwardedPorts, type Policy } from './network/policy.ts';
import type { Box, Made } from './sandbox.ts';
import { type Inside, innerScript, outerScript } from './scripts.ts';

/** Where a sandbox finds Paddock's own files. It is short, as the path of a socket must be. */
const INSIDE = '/.paddock';

/** A kind that has started this lately is not probed again. */
const PROBED_MS = 60_000;

/** All that an isolated sandbox gets of the user's environment, besides what its task names. */
const HARMLESS = /^(LANG|LANGUAGE|LC_\w+|TZ|USER|LOGNAME|NO_COLOR)$/;

export interface BoxRequest extends Pick<Box, 'cwd' | 'mounts' | 'limits' | 'image' | 'terminal' | 'hostEnv'> {
  kind: SandboxKind;
  labels: Record<string, string>;
  programs?: string[];
  /** It must be mounted. Without one, the home is its /tmp. */
  home?: string;
  /** Contents by name, written into the home at the start. */
  seed?: Record<string, string>;
  shared?: Inside['shared'];
  env?: Environment;
  /** Without one it has no network. */
  policy?: Policy | null;
}

/** Words that run a command in a sandbox, when they are run with that environment. */
export interface Entrance {
  enter: string[];
  env: Environment;
  /** Words that start Node inside, if it has a network. */
  node: string[];
}

/** The sandboxes of this instance. Each has a folder that says how to remove it, so no other instance's is ever touched. */
export class Boxes {
  readonly #probes = new Map<string, Promise<Enforced>>();
  readonly #closing = new Turns();

  constructor(
    private readonly root: string,
    private readonly instance: string,
  ) {}

  get ids(): string[] {
    return existsSync(this.root) ? readdirSync(this.root) : [];
  }

  folder(id: string): string {
    return join(this.root, id);
  }

  /** It starts nothing. `id` is that of the pane that it is for, if it is for one. */
  async open(id: string, request: BoxRequest): Promise<Entrance> {
    const { isolated } = SANDBOXES[request.kind];
    const { hostEnv, home, seed, shared = null } = request;
    const policy = (isolated && request.policy) || null;
    const [folder, net] = [this.folder(id), join(this.folder(id), 'net')];
    const inside = isolated ? INSIDE : net;
    const mounts = [
      ...request.mounts,
      ...(shared ? [{ path: shared.folder, writable: true }] : []),
      { path: net, at: INSIDE },
    ];
    const { made } = await this.#make(id, { ...request, mounts, policy });

    const relay = policy && [
      ...made.node,
      '--v8-pool-size=1',
      `${inside}/relay.mjs`,
      `${inside}/proxy`,
      ...forwardedPorts(policy).map(String),
    ];
    const upstream = hostEnv.https_proxy || hostEnv.HTTPS_PROXY;
    const command = [
      '/usr/bin/env',
      '-i',
      ...(upstream ? [`PADDOCK_UPSTREAM_PROXY=${upstream}`] : []),
      process.execPath,
      join(import.meta.dirname, 'box-proxy.js'),
    ];
    writeFiles(folder, {
      'run.sh': outerScript([...made.enter, '/bin/sh', `${inside}/enter.sh`], policy && { folder, command }),
      'net/enter.sh': innerScript({
        seed: seed ? { folder: `${inside}/home`, files: Object.keys(seed) } : null,
        relay,
        shared,
      }),
      ...(policy && { 'net/relay.mjs': readFileSync(join(import.meta.dirname, 'box-relay.js'), 'utf8'), refused: '' }),
    });
    writeFiles(join(net, 'home'), seed ?? {});
    if (policy) this.setPolicy(id, policy);
    const base = Object.entries(hostEnv).filter(([name]) =>
      isolated ? HARMLESS.test(name) : !/^XDG_\w+_HOME$/.test(name),
    );
    const env = {
      ...Object.fromEntries(base),
      ...made.env,
      HOME: home ?? (isolated ? '/tmp' : folder),
      ...request.env,
    };
    return { enter: ['/bin/sh', join(folder, 'run.sh')], env, node: made.node };
  }

  /** For a sandbox that lasts as long as one piece of work. */
  async with<T>(request: BoxRequest, use: (entrance: Entrance) => Promise<T>): Promise<T> {
    const id = randomBytes(5).toString('hex');
    try {
      return await use(await this.open(id, request));
    } finally {
      await this.close(id);
    }
  }

  /** Throws, with the fix, if that kind cannot be used. */
  probe(request: Pick<BoxRequest, 'kind' | 'limits' | 'image' | 'hostEnv'>): Promise<Enforced> {
    const { kind, limits, image, hostEnv } = request;
    const key = JSON.stringify([kind, limits, image, hostEnv.PATH, hostEnv.DOCKER_HOST]);
    const id = randomBytes(5).toString('hex');
    const probe =
      this.#probes.get(key) ??
      this.#make(id, { ...request, labels: {}, cwd: '/', mounts: [], terminal: false })
        .then(({ box, made }) => SANDBOXES[kind].probe(box, made))
        .finally(() => this.close(id));
    if (!this.#probes.has(key))
      probe.then(
        () => setTimeout(() => this.#probes.delete(key), PROBED_MS),
        () => this.#probes.delete(key),
      );
    this.#probes.set(key, probe);
    return probe;
  }

  /** It applies to the next connection. */
  setPolicy(id: string, policy: Policy): void {
    if (!existsSync(join(this.folder(id), 'refused'))) return;
    writeFileSync(join(this.folder(id), 'policy.new'), JSON.stringify(policy));
    renameSync(join(this.folder(id), 'policy.new'), join(this.folder(id), 'policy.json'));
  }

  refused(id: string): string[] {
    const file = join(this.folder(id), 'refused');
    return existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
  }

  async pause(id: string, paused: boolean): Promise<void> {
    const saved = this.#saved(id);
    if (saved) await SANDBOXES[saved.kind].pause?.(saved.handle, paused);
  }

  killedForMemory(id: string): boolean {
    const saved = this.#saved(id);
    return (saved && SANDBOXES[saved.kind].killedForMemory?.(saved.handle)) ?? false;
  }

  /** Ends all that runs in it. If that fails, its folder stays, and a later server tries again. */
  close(id: string): Promise<void> {
    return this.#closing.take(id, async () => {
      const saved = this.#saved(id);
      if (saved) await SANDBOXES[saved.kind].remove(saved.handle);
      await rm(this.folder(id), { recursive: true, force: true });
    });
  }

  #saved(id: string): { kind: SandboxKind; handle: unknown } | null {
    const file = join(this.folder(id), 'handle.json');
    return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8') || 'null') : null;
  }

  async #make(
    id: string,
    { kind, labels, programs = [], policy, ...request }: BoxRequest,
  ): Promise<{ box: Box; made: Made<unknown> }> {
    const folder = this.folder(id);
    mkdirSync(join(folder, 'net'), { recursive: true, mode: 0o700 });
    const all = { 'paddock.instance': this.instance, ...labels };
    const box: Box = {
      ...request,
      name: `paddock-${this.instance.slice(0, 6)}-${id}`,
      labels: all,
      folder,
      programs,
      networked: !!policy,
    };
    const made = await SANDBOXES[kind].make(box).catch(async (error) => {
      await this.close(id);
      throw error;
    });
    writeFileSync(join(folder, 'handle.json'), JSON.stringify({ kind, handle: made.handle }));
    return { box, made };
  }
}
