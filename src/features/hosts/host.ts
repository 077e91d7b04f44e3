import { EventEmitter, once } from 'node:events';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Connection } from '../../client/connection.ts';
import { newId } from '../../platform/ids.ts';
import type { Environment } from '../../platform/programs.ts';
import type { Table } from '../../platform/store.ts';
import type { Config } from '../../protocol/config.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { Link } from '../../protocol/frames.ts';
import type { Host, HostQuestion, LastKnown } from '../../protocol/host.ts';
import { PROTOCOL_VERSION } from '../../protocol/messages.ts';
import { learn, recall } from './known.ts';
import { findAgents } from './plain.ts';
import { type Asking, type HostRecord, NeedsUser, NotInstalled, type Route, type Start } from './route.ts';
import { Master } from './ssh/master.ts';
import { SshRoute } from './ssh/route.ts';

/** A killed server is back in a fraction of a second, so the first retries are quick. */
const RETRY_MS = { first: 100, longest: 15_000 };

/** What this host brings to each connection. */
export interface LocalHost {
  /** Its own id. */
  id: string;
  /** Holds a folder for each other host. */
  folder: string;
  /** The folder that this server runs from. */
  build: string;
  loginEnvironment(): Promise<Environment>;
  /** Where Node is downloaded from, for a host that lacks it. */
  nodeMirror(): Config['hosts']['node_mirror'];
}

const offline = ({ name, detail }: Pick<Host, 'name' | 'detail'>) => `${name} is offline.${detail ? ` ${detail}` : ''}`;

/** One other host: it keeps connecting, and knows that host's panes and inbox. */
export class OtherHost extends EventEmitter<{ inbox: []; attempted: [error: unknown] }> {
  info: Host;
  known: LastKnown;
  /** For a host that is reached by SSH. */
  readonly ssh: SshRoute | undefined;
  #route: Route | undefined;
  #connection: Connection | undefined;
  /** Cuts the wait for the next attempt short. */
  #wake = new AbortController();
  /** What a caller who waits wants of the next attempt. */
  #demanded: 'start' | 'look' | null = null;
  #closed = false;
  /** Of whoever last asked. It has secrets, and so is never stored. */
  #env: Environment | undefined;
  #answer: ((text: string | null) => void) | undefined;

  constructor(
    private readonly table: Table<HostRecord>,
    private readonly feed: Feed,
    private readonly local: LocalHost,
    public record: HostRecord,
  ) {
    super();
    this.setMaxListeners(0);
    const { name, kind, target, id, version, agents, workspace, known, key } = record;
    const asking: Asking = {
      ask: (...asked) => this.#ask(...asked),
      env: async () => this.#env ?? local.loginEnvironment(),
    };
    this.ssh = kind === 'url' ? undefined : new SshRoute(new Master(join(local.folder, key), record, asking));
    this.known = recall(known);
    this.info = {
      name,
      kind,
      target,
      id,
      version,
      agents,
      workspace,
      outdated: false,
      question: null,
      status: 'connecting',
      statusSince: new Date().toISOString(),
      detail: null,
      retrying: true,
    };
    this.#update({});
  }

  get socket(): string | null {
    return this.record.kind === 'ssh' ? (this.ssh?.socket ?? null) : null;
  }

  async keepConnected(): Promise<void> {
    this.#route = this.ssh ?? (await import('./url-route.ts')).urlRoute(this.record);
    for (let pause = RETRY_MS.first; !this.#closed; pause = Math.min(2 * pause, RETRY_MS.longest)) {
      let failure: unknown;
      try {
        const { ended } = await this.#attempt(this.#route);
        const since = performance.now();
        this.#update({ status: 'online', detail: null, retrying: true });
        this.emit('attempted', undefined);
        await ended;
        // One that hangs up at once is not tried ever faster.
        if (performance.now() - since > RETRY_MS.longest) pause = RETRY_MS.first;
        else pause = Math.min(pause, 10 * RETRY_MS.first);
      } catch (error) {
        failure = error;
      }
      if (this.#closed) break;
      this.#wake = new AbortController();
      const retrying = !(failure instanceof NeedsUser || failure instanceof NotInstalled);
      this.#wentOffline(failure, retrying);
      const { signal } = this.#wake;
      await (retrying ? sleep(pause, undefined, { signal }).catch(() => {}) : signal.aborted || once(signal, 'abort'));
    }
    // It may have been closed while it was connecting.
    await this.#route.close();
  }

  /** Tries now, and returns or fails with the attempt. */
  async connect(env?: Environment, { start = true } = {}): Promise<Host> {
    this.#env = env ?? this.#env;
    while (this.info.status !== 'online') {
      this.#demanded = start ? 'start' : (this.#demanded ?? 'look');
      this.#wake.abort();
      const [error] = await once(this, 'attempted');
      if (error instanceof NotInstalled) break;
      // One that was under way has not seen this demand, and would not have started a server.
      if (error && (!this.#demanded || this.#closed))
        throw new PaddockError('refused', `${this.info.name} is offline. ${messageOf(error)}`);
    }
    return this.info;
  }

  answer(question: string, text: string | null): void {
    if (this.info.question?.id !== question)
      throw new PaddockError('stale', 'ssh is no longer asking that. Nothing was sent.');
    this.#answer?.(text);
  }

  async install(): Promise<Host> {
    const { ssh, local } = this;
    const before = this.info.status;
    if (!ssh || this.record.kind !== 'ssh')
      throw new PaddockError(
        'refused',
        'Paddock installs itself only on a host that was added with --ssh, and not --plain.',
      );
    if (before === 'installing')
      throw new PaddockError('refused', `Paddock is being installed on ${this.info.name} already.`);
    if (!ssh.master.isOpen) throw new PaddockError('refused', offline(this.info));
    const { install } = await import('./ssh/install.ts');
    try {
      // A host that is online stays so, and in use, while the files go up.
      const progress = (detail: string) =>
        this.#update({ detail, ...(before !== 'online' && { status: 'installing' }) });
      progress('Looking at the host');
      const [env, mirror] = [this.#env ?? (await local.loginEnvironment()), local.nodeMirror()];
      await install(ssh.master, { build: local.build, cache: join(local.folder, 'downloads'), mirror, env, progress });
      progress('Starting its server');
      await ssh.start('restart');
    } catch (error) {
      this.#update({ detail: null, ...(this.info.status === 'installing' && { status: before }) });
      throw new PaddockError('refused', `Paddock was not installed on ${this.info.name}. ${messageOf(error)}`);
    }
    if (this.info.status === 'installing') this.#update({ status: 'offline' });
    this.#update({ detail: null });
    return this.connect();
  }

  link(): Promise<Link> {
    const { name, status, detail, kind } = this.info;
    if (kind === 'plain') throw new PaddockError('refused', `${name} is a plain host, with no server of its own.`);
    if (status !== 'online' || !this.#route) throw new PaddockError('disconnected', offline({ name, detail }));
    return this.#route.link();
  }

  async forward(port: number): Promise<number> {
    const { name, status } = this.info;
    if (!this.ssh)
      throw new PaddockError('refused', `Ports are forwarded only over SSH, and ${name} is a served host.`);
    if (status !== 'online') throw new PaddockError('refused', `${name} is offline.`);
    return this.ssh.forward(port).catch((error) => {
      throw new PaddockError('refused', `Port ${port} of ${name} could not be forwarded. ${messageOf(error)}`);
    });
  }

  store(fields: Partial<HostRecord>): void {
    this.record = { ...this.record, ...fields };
    const { id, version, agents, workspace, name } = this.record;
    if (!this.#closed) this.table.putOrRetry(name.toLowerCase(), this.record);
    this.#update({ id, version, agents, workspace });
  }

  async close(): Promise<void> {
    if (this.info.status === 'online') this.store({ known: this.known });
    this.#closed = true;
    this.#answer?.(null);
    this.#wake.abort();
    this.#connection?.close();
    this.emit('attempted', new Error('It has been removed.'));
    await this.ssh?.close();
  }

  /** Gives what resolves when the host is lost again. */
  async #attempt(route: Route): Promise<{ ended: Promise<void> }> {
    if (this.#demanded && this.info.status === 'offline') this.#update({ status: 'connecting' });
    let how: Start | null = null;
    try {
      const fresh = await route.open();
      how = this.#demanded === 'start' ? 'start' : fresh ? 'revive' : null;
    } finally {
      this.#demanded = null;
    }
    if (this.ssh && this.record.kind === 'plain') {
      this.store({ agents: await findAgents(this.ssh.master) });
      return { ended: this.ssh.master.closed() };
    }
    const greet = async () => Connection.open(await route.link(), 'another host', { distant: true });
    const connection = await greet().catch(async (error) => {
      if (!route.start) throw error;
      // A server that the user has stopped stays so, until they ask for it.
      if (!how || !(await route.start(how)))
        throw new Error(
          route.failure ?? `Its server is not running. \`paddock host connect ${this.info.name}\` starts it.`,
        );
      return greet().catch(() => {
        throw new Error(
          route.failure ??
            'Its server runs, and sshd does not forward its socket. That needs AllowStreamLocalForwarding and AllowTcpForwarding.',
        );
      });
    });
    this.#connection = connection;
    const ended = new Promise<void>((resolve) => {
      connection.onClose = resolve;
    });
    await this.#follow(connection).catch((error) => {
      connection.close();
      throw error;
    });
    return { ended };
  }

  async #follow(connection: Connection): Promise<void> {
    const { host: id, version, protocol } = connection.welcome;
    if (protocol !== PROTOCOL_VERSION) {
      this.#update({ outdated: true });
      throw new NeedsUser(
        `It runs a version that this one cannot talk to. \`paddock host upgrade ${this.info.name}\` fixes that.`,
      );
    }
    connection.onMessage = (message) => {
      const before = this.known.inbox;
      this.known = learn(this.known, message);
      if (this.known.inbox !== before) this.emit('inbox');
    };
    connection.send({ type: 'watch' });
    // Its answer follows the state.
    const status = await connection.api.server.status({});
    this.#update({ outdated: this.record.kind === 'ssh' && status?.build !== basename(this.local.build) });
    this.store({ id: `${id}`, version: `${version}`, known: this.known });
  }

  #wentOffline(failure: unknown, retrying: boolean): void {
    if (this.info.status === 'online') this.store({ known: this.known });
    if (this.info.status !== 'installing') {
      const detail = failure ? messageOf(failure) : (this.#route?.failure ?? 'The connection ended.');
      this.#update(
        failure instanceof NotInstalled
          ? { status: 'uninstalled', detail: null, retrying }
          : { status: 'offline', detail, retrying },
      );
    }
    if (failure) this.emit('attempted', failure);
  }

  #ask(question: Omit<HostQuestion, 'id'>, withdrawn: AbortSignal): Promise<string | null> {
    const id = newId(8);
    return new Promise((resolve) => {
      const answer = (text: string | null) => {
        if (this.info.question?.id === id) this.#update({ question: null });
        resolve(text);
      };
      this.#answer = answer;
      withdrawn.addEventListener('abort', () => answer(null));
      this.#update({ question: { ...question, id } });
    });
  }

  #update(fields: Partial<Host>): void {
    const moved = fields.status && fields.status !== this.info.status;
    this.info = { ...this.info, ...fields, ...(moved && { statusSince: new Date().toISOString() }) };
    if (!this.#closed) this.feed.publish('hosts', this.info.name.toLowerCase(), this.info);
  }
}
