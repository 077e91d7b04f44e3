import { moveAgent } from '../../client/move.ts';
import type { Api } from '../../protocol/contract/index.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { describeInstall, type Host, THIS_HOST } from '../../protocol/host.ts';
import { mentionOf } from '../../protocol/names.ts';
import { age } from '../../protocol/text.ts';
import { here } from './checkouts.ts';
import { confirm } from './confirm.ts';
import { connect, connectHere } from './connect.ts';
import { excerpt, show, table, warn } from './output.ts';
import { attending, bringOnline, connectToHost } from './reaching.ts';
import { otherHost, parseHost, pathThere } from './target.ts';

interface Options {
  json?: boolean;
  yes?: boolean;
}

interface AddOptions extends Options {
  ssh?: string;
  sshConfig?: string;
  plain?: boolean;
  url?: string;
  ca?: string;
}

function noteOn({ name, status, detail, question, outdated, retrying, kind, agents }: Host): string {
  if (question || (status === 'offline' && !retrying)) {
    const cause = question?.text ?? detail;
    return `${cause ? `${excerpt(cause, 80)} ` : ''}Run: paddock host connect ${name}`;
  }
  if (outdated || status === 'uninstalled')
    return `${outdated ? 'It runs another build. ' : ''}Run: paddock host upgrade ${name}`;
  return detail ? excerpt(detail, 100) : kind === 'plain' ? `Agents: ${agents.join(', ') || 'none found'}` : '';
}

const describe = (host: Host) => `${host.name} is ${host.status}. ${noteOn(host)}`.trim();

async function install(api: Api, host: Host, options: Options): Promise<Host> {
  await confirm(describeInstall(host), options);
  return attending(host.name, () => api.hosts.install({ name: host.name }));
}

export async function add(
  name: string,
  { ssh, sshConfig, plain, url = '', ca, ...options }: AddOptions,
): Promise<void> {
  const { api } = await connect();
  const via =
    ssh === undefined ? { url, ca: ca && pathThere(ca) } : { ssh, plain, config: sshConfig && pathThere(sshConfig) };
  let host = await attending(name, () => api.hosts.add({ name, via, env: here().env }));
  if (host.status === 'uninstalled') {
    host = await install(api, host, options).catch(async (error) => {
      await api.hosts.remove({ name });
      throw error;
    });
  }
  show(host, options, describe);
}

export async function list(options: Options): Promise<void> {
  const hosts = await (await connect()).api.hosts.list({});
  const rows = hosts.map((host) => [
    host.name,
    host.kind,
    host.target,
    host.status,
    age(host.statusSince),
    host.version ?? '-',
    noteOn(host),
  ]);
  show(hosts, options, () =>
    rows.length > 0
      ? table([['NAME', 'KIND', 'TARGET', 'STATUS', 'FOR', 'VERSION', ''], ...rows])
      : 'No other hosts. `paddock host add NAME --ssh TARGET` adds one.',
  );
}

export async function reconnect(name: string, options: Options): Promise<void> {
  show((await bringOnline(await connect(), name)).host, options, describe);
}

export async function upgrade(name: string, options: Options): Promise<void> {
  const { api } = await connect();
  const { host } = await api.hosts.reach({ name });
  // One whose server cannot be talked to is still reached, and is what this is for.
  await attending(name, () => api.hosts.connect({ name, env: here().env })).catch(() => {});
  show(await install(api, host, options), options, describe);
}

export async function forward(name: string, port: number, options: Options): Promise<void> {
  const connection = await connect();
  await bringOnline(connection, name);
  show(await connection.api.hosts.forward({ name, port }), options, (local) => `http://127.0.0.1:${local.port}`);
}

export async function remove(name: string, options: Options): Promise<void> {
  const { api } = await connect();
  const { host } = await api.hosts.reach({ name });
  const panes = (await api.panes.list({})).filter(({ plainHost }) => plainHost === host.name);
  if (panes.length > 0) await confirm(`End the panes of ${host.name}: ${panes.map(mentionOf).join(', ')}?`, options);
  await api.hosts.remove({ name });
}

export async function move(pane: string, to: string, options: Options): Promise<void> {
  const { name, directory } = parseHost(to);
  const source = otherHost()?.reach.host.name;
  if (name?.toLowerCase() === source?.toLowerCase())
    throw new PaddockError('invalid', `${pane} is on that host already.`);
  const [from, local] = [await connect(), await connectHere()];
  const destination = name === undefined ? local : await connectToHost(local, name);
  const inHome = directory && !/^[/~]/.test(directory) ? `~/${directory}` : directory;
  const moved = await moveAgent(from.api, destination.api, { pane, directory: inHome });
  show({ ...moved.pane, host: name ?? THIS_HOST }, options, (arrived) => arrived.name);
  for (const note of moved.notes) warn(note);
  const stop = `paddock ${source ? `--host ${source} ` : ''}stop ${pane}`;
  warn(
    `It goes on in ${moved.pane.cwd} on ${name ?? 'this host'}, on the branch ${moved.branch}. It is still where it was too, until \`${stop}\`.`,
  );
}
