import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFiles } from '../agents/launch.ts';
import { KeyedLock } from '../platform/concurrency.ts';
import { newId } from '../platform/ids.ts';
import type { Environment } from '../platform/programs.ts';
import { PaddockError } from '../protocol/errors.ts';
import type { Enforced, SandboxKind } from '../protocol/task.ts';
import { ownSettings, SANDBOXES } from './kinds.ts';
import { forwardedPorts, type Policy } from './network/policy.ts';
import { Probes } from './probes.ts';
import { AWAY, LOST, REJOIN } from './remote/link/description.ts';
import type { MadeSandbox, RemoteOptions, SandboxSpec } from './sandbox.ts';
import { type InnerScript, innerScript, outerScript, rejoinScript } from './scripts.ts';

/** Where a sandbox finds Paddock's own files. It is short, as the path of a socket must be. */
const INSIDE = '/.paddock';

/** All that an isolated sandbox gets of the user's environment, besides what its task names. */
const HARMLESS = /^(LANG|LANGUAGE|LC_\w+|TZ|USER|LOGNAME|NO_COLOR)$/;

/** Docker Desktop at times shows a mount as root's. Git reads this setting from the user's file, and not a repository's. */
const TRUST_ANY_OWNER = '[safe]\n\tdirectory = *\n';

/** All that decides whether a kind works. */
export interface KindRequest
  extends Pick<SandboxSpec, 'limits' | 'image' | 'settings' | 'hostEnv' | 'place' | 'signal' | 'waiting'> {
  kind: SandboxKind;
}

export interface SandboxRequest extends KindRequest, RemoteOptions, Pick<SandboxSpec, 'cwd' | 'mounts' | 'terminal'> {
  labels: Record<string, string>;
  programs?: string[];
  /** It must be mounted. Without one, the home is its /tmp. */
  home?: string;
  /** Contents by name, written into the home at the start. */
  seed?: Record<string, string>;
  shared?: InnerScript['shared'];
  env?: Environment;
  /** Without one it has no network. */
  policy?: Policy | null;
}

/** Words that run a command in a sandbox, when they are run with that environment. */
export interface SandboxEntry {
  enter: string[];
  env: Environment;
  /** Words that start Node inside, if it has a network. */
  node: string[];
  /** For a remote one: see a pane's record. */
  rejoin: string | undefined;
}

/** The sandboxes of this instance. Each has a folder that says how to remove it, so no other instance's is ever touched. */
export class Sandboxes {
  readonly #probes = new Probes((request) => this.#probe(request));
  readonly #closing = new KeyedLock();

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

  /** It runs no command. `id` is that of the pane that it is for, if it is for one. */
  async open(id: string, request: SandboxRequest): Promise<SandboxEntry> {
    const { isolated, remote } = SANDBOXES[request.kind];
    const { hostEnv, home, shared = null } = request;
    const seed = isolated
      ? { ...request.seed, '.gitconfig': TRUST_ANY_OWNER + (request.seed?.['.gitconfig'] ?? '') }
      : request.seed;
    const policy = (isolated && request.policy) || null;
    const [folder, net] = [this.folder(id), join(this.folder(id), 'net')];
    const mounts = [
      ...request.mounts,
      ...(shared ? [{ path: shared.folder, writable: true }] : []),
      { path: net, at: this.#inside(id, request.kind), copied: true },
    ];
    const { box, made } = await this.#make(id, { ...request, mounts, policy });
    const { inside, direct } = box;

    const relay = policy && [
      ...made.node,
      '--v8-pool-size=1',
      `${inside}/relay.mjs`,
      made.proxy ?? `${inside}/proxy`,
      ...forwardedPorts(policy).map(String),
      ...(policy.published ?? []).map((port) => `+${port}`),
    ];
    const upstream = hostEnv.https_proxy || hostEnv.HTTPS_PROXY;
    const command = [
      '/usr/bin/env',
      '-i',
      ...(upstream ? [`PADDOCK_UPSTREAM_PROXY=${upstream}`] : []),
      process.execPath,
      join(import.meta.dirname, 'box-proxy.js'),
    ];
    const proxy = policy && { folder, command };
    writeFiles(folder, {
      'run.sh': outerScript([...made.enter, '/bin/sh', `${inside}/enter.sh`], proxy),
      'net/enter.sh': innerScript({
        seed: seed ? { folder: `${inside}/home`, files: Object.keys(seed) } : null,
        relay,
        direct,
        shared,
      }),
      ...(remote && { [AWAY]: '', [REJOIN.script]: rejoinScript(made.enter, proxy, this.awayFile(id)) }),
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
    const rejoin = remote && join(folder, REJOIN.due);
    return { enter: ['/bin/sh', join(folder, 'run.sh')], env, node: made.node, rejoin };
  }

  /** For a sandbox that lasts as long as one piece of work. */
  async with<T>(request: SandboxRequest, use: (entry: SandboxEntry) => Promise<T>): Promise<T> {
    const id = newId(10);
    try {
      return await use(await this.open(id, request));
    } finally {
      await this.close(id);
    }
  }

  /** Throws, with the fix, if that kind cannot be used, or cannot keep a sandbox off the network that must be. */
  async probe(request: KindRequest, { closed = request.settings.network !== 'open' } = {}): Promise<Enforced> {
    const enforced = await this.#probes.get(request);
    if (!closed || enforced.network !== false) return enforced;
    const refusal = (await SANDBOXES[request.kind].remote?.())?.refusalUnsealed?.(request.settings);
    if (!refusal) return enforced;
    this.#probes.forget(enforced);
    throw new PaddockError('refused', refusal);
  }

  /** Like `probe`, but a mere look starts nothing on a cluster that the user has not chosen for tasks. */
  async status(request: KindRequest): Promise<Enforced> {
    const { kind, settings } = request;
    if (!SANDBOXES[kind].remote || settings.sandbox === kind || ownSettings(kind, settings)) return this.probe(request);
    throw new PaddockError('refused', `It is not set up. Add a [tasks.${kind}] table to config.toml.`);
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

  /** For a remote sandbox: the file that says why it is out of reach, and is empty while it is not. */
  awayFile(id: string): string {
    return join(this.folder(id), AWAY);
  }

  /** For a remote sandbox that ended before its command did: why. */
  lost(id: string): string | undefined {
    const file = join(this.folder(id), LOST);
    return existsSync(file) ? readFileSync(file, 'utf8') : undefined;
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
    return this.#closing.hold(id, async () => {
      const saved = this.#saved(id);
      if (saved) await SANDBOXES[saved.kind].remove(saved.handle);
      await rm(this.folder(id), { recursive: true, force: true });
    });
  }

  #saved(id: string): { kind: SandboxKind; handle: unknown } | null {
    const file = join(this.folder(id), 'handle.json');
    return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8') || 'null') : null;
  }

  #inside(id: string, kind: SandboxKind): string {
    const { isolated, remote } = SANDBOXES[kind];
    return remote ? `/tmp${INSIDE}-${id}` : isolated ? INSIDE : join(this.folder(id), 'net');
  }

  async #probe(request: KindRequest): Promise<Enforced> {
    const id = newId(10);
    const labels = { 'paddock.role': 'probe' };
    const { box, made } = await this.#make(id, { ...request, labels, cwd: '/', mounts: [], terminal: false });
    return SANDBOXES[request.kind].probe(box, made).finally(() => this.close(id));
  }

  async #make(
    id: string,
    { kind, labels, programs = [], policy, ...request }: SandboxRequest,
  ): Promise<{ box: SandboxSpec; made: MadeSandbox<unknown> }> {
    const [sandbox, folder, instance] = [SANDBOXES[kind], this.folder(id), this.instance];
    mkdirSync(join(folder, 'net'), { recursive: true, mode: 0o700 });
    const box: SandboxSpec = {
      ...request,
      instance,
      folder,
      programs,
      inside: this.#inside(id, kind),
      name: `paddock-${instance.slice(0, 6)}-${id}`,
      labels: { 'paddock.instance': instance, ...labels },
      networked: !!policy,
      direct: !!sandbox.remote && !!policy?.open,
    };
    try {
      const made = await sandbox.make(box);
      writeFileSync(join(folder, 'handle.json'), JSON.stringify({ kind, handle: made.handle }));
      await sandbox.start?.(box, made).finally(() => box.waiting?.(null));
      return { box, made };
    } catch (error) {
      await this.close(id).catch(() => {});
      throw error;
    }
  }
}
