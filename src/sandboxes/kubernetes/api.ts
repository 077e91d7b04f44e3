// The few requests that Paddock makes of a cluster. The client library reads the kubeconfig and signs them.

import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type Agent, type IncomingMessage, request as plainRequest } from 'node:http';
import { type RequestOptions, request as secureRequest } from 'node:https';
import { delimiter, join } from 'node:path';
import type { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import type { Environment } from '../../platform/programs.ts';
import type { TaskSettings } from '../../protocol/config.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import { dialCommand } from '../remote/socket.ts';

const TIMEOUT_MS = 30_000;
const MOST_CONNECTIONS = 8;
const BUSY = { status: 429, tries: 10, pauseMs: 1000 };

/** What a kubeconfig's credential plugin needs in order to find the user's sign-in. None of it is secret. */
const FOR_PLUGINS = /^(PATH|HOME|AWS_(PROFILE|REGION|CONFIG_FILE)|CLOUDSDK_CONFIG|AZURE_CONFIG_DIR)$/;

export const MANIFEST = join(import.meta.dirname, 'deploy', 'kubernetes', 'paddock.yaml');

export interface Cluster {
  files: string[];
  context: string;
  namespace: string;
  env: Environment;
}

export class ClusterError extends PaddockError {
  constructor(
    readonly status: number,
    body: string,
  ) {
    const said = /^\{/.test(body) ? JSON.parse(body).message : body.slice(0, 500);
    const fix =
      status === 401
        ? ' Sign in to it again, and retry.'
        : status === 403 && / cannot /.test(said)
          ? ` ${MANIFEST} has the role that Paddock needs.`
          : '';
    super('refused', `The cluster answered ${status}: ${said}.${fix}`);
  }
}

/** For `catch`: that status is no failure. */
export const unless = (status: number) => (error: unknown) =>
  error instanceof ClusterError && error.status === status ? null : Promise.reject(error);

/** As with kubectl, the first file that names something wins. */
function readKubeconfig(files: string[]): KubeConfig {
  const parts = files.filter(existsSync).map((file) => {
    const part = new KubeConfig();
    try {
      part.loadFromFile(file);
    } catch (error) {
      throw new PaddockError('refused', `${file} is no kubeconfig: ${messageOf(error).split('\n')[0]}`);
    }
    return part;
  });
  if (parts.length === 0)
    throw new PaddockError('refused', `There is no kubeconfig at ${files.join(' or ')}. Set KUBECONFIG, and retry.`);
  const config = new KubeConfig();
  config.loadFromOptions({
    clusters: parts.flatMap(({ clusters }) => clusters),
    users: parts.flatMap(({ users }) => users),
    contexts: parts.flatMap(({ contexts }) => contexts),
    currentContext: parts.find(({ currentContext }) => currentContext)?.currentContext,
  });
  return config;
}

export function locateCluster({ kubernetes: own = {} }: TaskSettings, env: Environment): Cluster {
  const files = env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  if (files.length === 0) files.push(join(env.HOME ?? '/', '.kube', 'config'));
  const config = readKubeconfig(files);
  const context = own.context ?? config.currentContext;
  const chosen = config.getContextObject(context);
  if (!chosen)
    throw new PaddockError(
      'refused',
      `Your kubeconfig has no ${context ? `context "${context}"` : 'current context'}. Name one as tasks.kubernetes.context in config.toml.`,
    );
  const kept = Object.entries(env).filter(([name]) => FOR_PLUGINS.test(name));
  return { files, context, namespace: own.namespace ?? chosen.namespace ?? 'default', env: Object.fromEntries(kept) };
}

/** One namespace of one cluster. Paths are relative to it. */
export class Api {
  #config: KubeConfig | undefined;
  #pool: { certificate: string; agent: Agent } | undefined;

  constructor(private readonly cluster: Cluster) {}

  async call<T>(method: string, path: string, body?: object): Promise<T> {
    for (let tries = 1; ; tries++) {
      try {
        return JSON.parse(await text(await this.#request(method, path, { body })));
      } catch (error) {
        if (!(error instanceof ClusterError) || error.status !== BUSY.status || tries === BUSY.tries) throw error;
        await sleep(BUSY.pauseMs);
      }
    }
  }

  /** It has a connection of its own, which stays until `signal` aborts. */
  follow(path: string, signal: AbortSignal): Promise<IncomingMessage> {
    return this.#request('GET', path, { signal });
  }

  async exec(pod: string, command: string[]): Promise<Duplex> {
    const query = new URLSearchParams({ container: 'sandbox', stdin: 'true', stdout: 'true', stderr: 'true' });
    for (const word of command) query.append('command', word);
    const { url, options } = await this.#signed(`pods/${pod}/exec?${query}`);
    const refusal = (status: number, body: string) => new ClusterError(status, body);
    const dial = { ...(options as object), protocol: 'v4.channel.k8s.io', refusal };
    return dialCommand(url.replace(/^http/, 'ws'), dial).catch((error) => this.#failed(error, url));
  }

  async #request(method: string, path: string, { body, signal }: { body?: object; signal?: AbortSignal }) {
    const { url, options } = await this.#signed(path);
    const headers = { ...options.headers, 'content-type': 'application/json' };
    const how = signal ? { signal } : { agent: this.#pooled(options), timeout: TIMEOUT_MS };
    const asking = (url.startsWith('https:') ? secureRequest : plainRequest)(url, {
      ...options,
      ...how,
      method,
      headers,
    });
    asking.on('timeout', () => asking.destroy(new Error('it timed out'))).on('error', () => {});
    try {
      const [response] = (await once(asking.end(body && JSON.stringify(body)), 'response')) as [IncomingMessage];
      if ((response.statusCode ?? 500) < 300) return response;
      throw new ClusterError(response.statusCode ?? 500, await text(response));
    } catch (error) {
      return this.#failed(error, url);
    }
  }

  #failed(error: unknown, url: string): never {
    // The user may mend the kubeconfig before the next try.
    if (!(error instanceof ClusterError) || error.status === 401) [this.#config, this.#pool] = [undefined, undefined];
    if (error instanceof ClusterError) throw error;
    throw new PaddockError(
      'refused',
      `No cluster answers at ${new URL(url).origin} (${messageOf(error)}). Check the context "${this.cluster.context}" with kubectl.`,
    );
  }

  #pooled({ agent, cert }: RequestOptions): Agent {
    if (this.#pool?.certificate !== `${cert}`)
      this.#pool = {
        certificate: `${cert}`,
        agent: Object.assign(agent as Agent, { keepAlive: true, maxSockets: MOST_CONNECTIONS }),
      };
    return this.#pool.agent;
  }

  async #signed(path: string): Promise<{ url: string; options: RequestOptions }> {
    const { context, namespace } = this.cluster;
    this.#config ??= this.#load();
    const [config, options] = [this.#config, {}];
    await config.applyToHTTPSOptions(options).catch((error) => {
      this.#config = undefined;
      throw new PaddockError('refused', `The context "${context}" could not sign in: ${messageOf(error)}`);
    });
    const server = config.getCurrentCluster()?.server.replace(/\/$/, '');
    return { url: `${server}/api/v1/namespaces/${encodeURIComponent(namespace)}/${path}`, options };
  }

  #load(): KubeConfig {
    const { files, context, env } = this.cluster;
    const config = readKubeconfig(files);
    config.setCurrentContext(context);
    if (!config.getCurrentCluster())
      throw new PaddockError('refused', `Your kubeconfig has no cluster for the context "${context}".`);
    const plugin = config.getCurrentUser()?.exec;
    if (plugin) plugin.env = [...Object.entries(env).map(([name, value]) => ({ name, value })), ...(plugin.env ?? [])];
    return config;
  }
}
