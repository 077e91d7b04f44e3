// A workspace is a Durable Object with a container, and its sandboxes run in that. A shell that only inspects gets an
// object of its own, with a copy.

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { type IncomingMessage, request as plainRequest } from 'node:http';
import { type RequestOptions, request as secureRequest } from 'node:https';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { expandHome, instancePaths, isWithin } from '../../platform/paths.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import { printable } from '../../protocol/text.ts';
import { type Engine, IDLE, type Site } from '../remote/engine.ts';
import { dialCommand } from '../remote/socket.ts';
import { type BoxState, type StartBox, WORKER_VERSION } from './requests.ts';

/** A snapshot of a large workspace is slow. */
const TIMEOUT_MS = { look: 30_000, change: 5 * 60_000 };

const DEPLOY = `Deploy the Worker in ${join(import.meta.dirname, 'deploy', 'cloudflare')}`;

interface Account {
  url: string;
  secretFile: string;
}

const pathOf = ({ name, workspace }: Site) =>
  `objects/${workspace && workspace.use !== 'read' ? workspace.name : name}/boxes/${name}`;

async function headersFor({ secretFile }: Account): Promise<Record<string, string>> {
  const secret = (await readFile(secretFile, 'utf8').catch(() => '')).trim();
  if (/^[!-~]+$/.test(secret)) return { authorization: `Bearer ${secret}` };
  throw new PaddockError('refused', `Put the Worker's PADDOCK_SECRET, and nothing else, in ${secretFile}.`);
}

const refusalOf = ({ url, secretFile }: Account, status: number, body: string) =>
  new PaddockError(
    'refused',
    status === 401
      ? `The Worker at ${url} refused the secret. Make ${secretFile} the same as its PADDOCK_SECRET, and retry.`
      : `The Worker at ${url} answered ${status}: ${printable(body).slice(0, 500)}`,
  );

async function ask(url: string, options: RequestOptions, body?: object): Promise<{ status: number; said: string }> {
  const asking = (url.startsWith('https:') ? secureRequest : plainRequest)(url, { ...options, agent: false });
  asking.on('error', () => {}).end(body && JSON.stringify(body));
  const [response] = (await once(asking, 'response')) as [IncomingMessage];
  return { status: response.statusCode ?? 500, said: await text(response) };
}

async function call<T>(account: Account, method: string, path: string, body?: object, given?: AbortSignal): Promise<T> {
  const headers = await headersFor(account);
  const signal = given ?? AbortSignal.timeout(method === 'GET' ? TIMEOUT_MS.look : TIMEOUT_MS.change);
  const { status, said } = await ask(`${account.url}/${path}`, { method, headers, signal }, body).catch((error) => {
    throw new PaddockError(
      'refused',
      `No Worker answers at ${account.url} (${messageOf(error.cause ?? error)}). Check tasks.cloudflare.url in config.toml.`,
    );
  });
  if (status !== 200) throw refusalOf(account, status, said);
  if (!said.startsWith('{')) throw new PaddockError('refused', `${account.url} is not Paddock's Worker. ${DEPLOY}.`);
  return JSON.parse(said);
}

export const cloudflare: Engine<Account> = {
  locate({ cloudflare: { url, secret_file: file = 'cloudflare-secret' } = {} }) {
    if (!url)
      throw new PaddockError('refused', `${DEPLOY}, and give its address as tasks.cloudflare.url in config.toml.`);
    return { url: url.replace(/\/$/, ''), secretFile: resolve(dirname(instancePaths().config), expandHome(file)) };
  },

  async reach({ place }) {
    if ((await call<{ version: unknown }>(place, 'GET', 'version')).version !== WORKER_VERSION)
      throw new PaddockError(
        'incompatible',
        `The Worker at ${place.url} is for another version of Paddock. ${DEPLOY}.`,
      );
  },

  async start(site, { mounts, direct, labels, settings, signal, waiting }) {
    const { place, workspace, helper } = site;
    const folders = mounts.map(({ path, at = path }) => at);
    const isKept = (folder: string) => !!workspace && isWithin(workspace.root, folder);
    const box: StartBox = {
      files: workspace && (workspace.use === 'read' ? { copyOf: workspace.name } : workspace.use),
      helper,
      internet: direct,
      instance: settings.cloudflare?.instance ?? 'standard-1',
      entrypoint: IDLE,
      labels,
      kept: folders.filter(isKept),
      scratch: folders.filter((folder) => !isKept(folder)),
    };
    waiting?.('Its container is starting.');
    await call(place, 'PUT', pathOf(site), box, signal);
  },

  async exec(site, command) {
    const { place } = site;
    const query = new URLSearchParams(command.map((word) => ['command', word]));
    return dialCommand(`${place.url.replace(/^http/, 'ws')}/${pathOf(site)}/exec?${query}`, {
      headers: await headersFor(place),
      refusal: (status, body) => refusalOf(place, status, body),
    });
  },

  async ending(site) {
    const { ending } = await call<BoxState>(site.place, 'GET', pathOf(site));
    return ending ? { cause: printable(ending), forMemory: /out of memory|\bOOM/i.test(ending) } : null;
  },

  remove: (site) => call(site.place, 'DELETE', pathOf(site)),
  discard: (place, workspace) => call(place, 'DELETE', `objects/${workspace}`),
};
