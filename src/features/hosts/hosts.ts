import { EventEmitter } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Launcher } from '../../launch/launcher.ts';
import type { Workspaces } from '../../launch/workspaces.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import { newId } from '../../platform/ids.ts';
import type { Table } from '../../platform/store.ts';
import type { NewHost } from '../../protocol/contract/hosts.ts';
import type { Launch } from '../../protocol/contract/panes.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { Link } from '../../protocol/frames.ts';
import { type Host, type LastKnown, THIS_HOST } from '../../protocol/host.ts';
import type { Hello } from '../../protocol/messages.ts';
import type { Workspace } from '../../protocol/state.ts';
import { didYouMean } from '../../protocol/suggest.ts';
import type { LocalHost } from './host.ts';
import { OtherHost } from './host.ts';
import { joinLinks } from './join.ts';
import { plainProgram } from './plain.ts';
import type { HostRecord } from './route.ts';

type Way = Pick<HostRecord, 'kind' | 'target'> & Partial<HostRecord>;

/** A served host would otherwise go on listing a device that nobody has. */
async function giveBack(way: Way): Promise<void> {
  if (way.kind === 'url') (await import('./url-route.ts')).unpair(way);
}

/** The other machines that this host's clients can reach. Each has its own connection, so a dead one holds up no other. */
export class Hosts extends EventEmitter<{ inbox: [host: string] }> {
  readonly #hosts = new Map<string, OtherHost>();

  constructor(
    private readonly table: Table<HostRecord>,
    private readonly feed: Feed,
    private readonly local: LocalHost,
    private readonly launcher: Launcher,
    private readonly panes: Panes,
    private readonly workspaces: Workspaces,
  ) {
    super();
    for (const record of table.all()) this.#add(record);
  }

  get lastKnown(): Record<string, LastKnown> {
    return Object.fromEntries([...this.#hosts.values()].map(({ info, known }) => [info.name, known]));
  }

  start(): void {
    for (const host of this.#hosts.values()) host.keepConnected().catch(console.error);
  }

  /** For a server that is stopping for good. */
  async stop(): Promise<void> {
    await Promise.all([...this.#hosts.values()].map((host) => host.close()));
  }

  find(name: string): OtherHost {
    const host = this.#hosts.get(name.toLowerCase());
    if (host) return host;
    const advice = didYouMean(name, [...this.#hosts.keys()]) || ' `paddock host ls` lists them.';
    throw new PaddockError('not-found', `There is no host "${name}".${advice}`);
  }

  /** A caller that leaves before the host is reached takes the attempt with it. */
  async add({ name, via, env }: NewHost, left: AbortSignal): Promise<Host> {
    const isTaken = () => name.toLowerCase() === THIS_HOST || this.#hosts.has(name.toLowerCase());
    const taken = new PaddockError('refused', `The name "${name}" is taken. Choose another.`);
    if (isTaken()) throw taken;
    const way = await this.#wayOf(via);
    if (isTaken() || left.aborted) {
      await giveBack(way);
      throw left.reason ?? taken;
    }
    const blank = { id: null, version: null, agents: [], workspace: null, known: null };
    const host = this.#add({ ...blank, ...way, name, key: newId(6) });
    const abandon = () => void this.#remove(host);
    left.addEventListener('abort', abandon);
    try {
      const connected = host.connect(env);
      host.keepConnected().catch(console.error);
      await connected;
      this.#assertNew(host);
    } catch (error) {
      const why = host.info.detail;
      await this.#remove(host);
      throw why ? new PaddockError('refused', `${name} was not added. ${why}`) : error;
    } finally {
      left.removeEventListener('abort', abandon);
    }
    host.store({ workspace: host.info.kind === 'plain' ? this.#plainWorkspace(host).id : null });
    return host.info;
  }

  remove(name: string): Promise<void> {
    return this.#remove(this.find(name));
  }

  join(name: string, client: Link, hello: Hello): void {
    void joinLinks(client, () => this.find(name).link(), hello);
  }

  /** `name` is that of the plain host that the workspace is for. */
  async startPlain(
    name: string,
    { id: workspace, path: cwd }: Workspace,
    request: Launch,
    by: Pane | null,
  ): Promise<Pane> {
    const host = this.find(name);
    const { size, scheme, worktree, env = await this.local.loginEnvironment() } = request;
    if (worktree) throw new PaddockError('refused', `${name} is a plain host, which has no checkouts.`);
    const info = await host.connect(request.env);
    const master = host.ssh?.master;
    if (!master) throw new PaddockError('refused', `${name} is not reached by SSH.`);
    const plain = { ...plainProgram(info, master, request, env), plainHost: info.name, startsIn: master.folder };
    const { agent, private: isPrivate } = request;
    return this.launcher.launch({
      by,
      workspace,
      cwd,
      name: request.name,
      agent,
      size,
      scheme,
      private: isPrivate,
      env,
      plain,
    });
  }

  /** A server that was known by two names would have each pane and request listed twice. */
  #assertNew(host: OtherHost): void {
    const { id, name } = host.info;
    if (id === this.local.id) throw new PaddockError('refused', `${name} was not added. It is this host itself.`);
    const twin = [...this.#hosts.values()].find((other) => id && other !== host && other.info.id === id)?.info.name;
    if (twin)
      throw new PaddockError(
        'refused',
        `${name} was not added. You have that host already, as ${twin}. To reach it this way, first run \`paddock host rm ${twin}\`.`,
      );
  }

  async #wayOf(via: NewHost['via']): Promise<Way> {
    const file = 'ssh' in via ? via.config : via.ca;
    if (file && !existsSync(file)) throw new PaddockError('invalid', `${file} does not exist.`);
    if ('ssh' in via) return { kind: via.plain ? 'plain' : 'ssh', target: via.ssh, sshConfig: via.config };
    const ca = via.ca && readFileSync(via.ca, 'utf8');
    return { kind: 'url', ca, ...(await (await import('./url-route.ts')).pairWith(via.url, ca)) };
  }

  #plainWorkspace({ record: { key, name } }: OtherHost): Workspace {
    const path = join(this.local.folder, key, 'panes');
    mkdirSync(path, { recursive: true });
    return this.workspaces.openForPlainHost(name, path);
  }

  #add(record: HostRecord): OtherHost {
    const host = new OtherHost(this.table, this.feed, this.local, record).on('inbox', () =>
      this.emit('inbox', record.name),
    );
    this.#hosts.set(record.name.toLowerCase(), host);
    return host;
  }

  async #remove(host: OtherHost): Promise<void> {
    const { table, feed, local, panes, workspaces } = this;
    const { name, key, workspace } = host.record;
    if (this.#hosts.get(name.toLowerCase()) !== host) return;
    this.#hosts.delete(name.toLowerCase());
    const closed = host.close();
    table.putOrRetry(name.toLowerCase(), null);
    feed.publish('hosts', name.toLowerCase(), null);
    await Promise.all([
      closed,
      giveBack(host.record),
      panes.stop(panes.all.filter(({ record }) => record.plainHost === name)),
    ]);
    if (workspace) workspaces.forget(workspace);
    rmSync(join(local.folder, key), { recursive: true, force: true });
  }
}
