import { describeGrants, memoryOf, statusOfGroup } from '../../client/groups.ts';
import type { GroupReport } from '../../protocol/contract/groups.ts';
import type { Api } from '../../protocol/contract/index.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { describeEnforcement, describeWithheld, hasEnded, type Load } from '../../protocol/group.ts';
import { here, offerTrust } from './checkouts.ts';
import { confirm } from './confirm.ts';
import { connect } from './connect.ts';
import { offerGrants } from './grants.ts';
import { fromHome, show, sparseTable, table, warn } from './output.ts';
import { describeState, titleCell } from './pane-text.ts';
import { findProject } from './tui/project.ts';

interface Options {
  json?: boolean;
  yes?: boolean;
}

interface LaunchOptions extends Options {
  agent?: string;
  prompt?: string;
  model?: string;
  name?: string;
  config?: string;
}

async function groupOf(api: Api, id: string | undefined): Promise<string> {
  const found = id ?? (await api.groups.find({ path: here().checkout }))?.id;
  if (!found) throw new PaddockError('not-found', 'This workspace has no group. `paddock group start` starts one.');
  return found;
}

const loadCells = (load: Load | null | undefined) =>
  load ? [memoryOf(load), `${load.cpuPercent}%`, `${load.processes}`] : ['-', '-', '-'];

function describe(group: GroupReport): string {
  const { id, enforcement, members } = group;
  const summary = table([
    ['Group', `${id}, ${statusOfGroup(group)}`],
    ...describeGrants(group),
    ['Budget', describeEnforcement(enforcement)],
  ]);
  const rows = members.map(({ pane, role, reservedMb, enforced, memoryKills, load }) => [
    pane.name,
    role,
    describeState(pane),
    `${reservedMb} MB${enforced ? '' : ', not enforced'}`,
    ...loadCells(load),
    `${memoryKills}`,
  ]);
  return `${summary}\n\n${table([['NAME', 'ROLE', 'STATE', 'RESERVED', 'MEMORY', 'CPU', 'PROCESSES', 'MEMORY KILLS'], ...rows])}`;
}

export async function start(args: string[], { json, resume, ...options }: LaunchOptions & { resume?: boolean }) {
  const { path, config } = findProject(options.config);
  const { api } = await connect();
  const running = await api.groups.find({ path });
  if (running?.main && !hasEnded(running.main))
    throw new PaddockError(
      'refused',
      `The main agent of group ${running.id} is still running. \`paddock group stop\` ends it.`,
    );
  if (!resume) await offerGrants(api, { path, config });
  const agent =
    options.agent ??
    (resume || args.length > 0 ? undefined : (await api.groups.choices({ path, config })).preferred?.id);
  const { id: workspace } = await api.workspaces.open({ path });
  const how = resume ? 'resume' : 'new';
  const group = await api.groups.start({ ...options, workspace, how, agent, args, config, env: here().env });
  show(group, { json }, ({ id }) => id);
  if (group.withheld.length > 0) warn(describeWithheld(group));
  if (!group.enforcement.memory) warn(`The budget is ${describeEnforcement(group.enforcement)}.`);
}

interface WorkerOptions extends LaunchOptions {
  worktree?: string;
  base?: string;
  memoryMb?: number;
  group?: string;
}

export async function startWorker(args: string[], { json, worktree: branch, base, ...options }: WorkerOptions) {
  const { path, config } = findProject(options.config);
  const { api } = await connect();
  const named = options.group && (await api.groups.list({})).find(({ id }) => id === options.group?.toLowerCase());
  const workspace = (named || (await api.groups.find({ path })))?.workspace ?? (await api.workspaces.open({ path })).id;
  const worktree = branch === undefined ? undefined : { branch, base };
  if (worktree) await offerTrust(api, here(path));
  const pane = await api.groups.startWorker({ ...options, workspace, args, config, worktree, env: here().env });
  show(pane, { json }, ({ name }) => name);
}

export async function list(options: Options): Promise<void> {
  const { api } = await connect();
  const [groups, workspaces] = await Promise.all([api.groups.list({}), api.workspaces.list({})]);
  const paths = new Map(workspaces.map(({ id, path }) => [id, fromHome(path)]));
  const rows = groups.map((group) => [
    group.id,
    statusOfGroup(group),
    group.main?.agent ?? '-',
    `${group.workers.length}`,
    group.enforcement.memory ? 'enforced' : 'not enforced',
    paths.get(group.workspace) ?? '',
  ]);
  show(groups, options, () =>
    rows.length > 0
      ? table([['ID', 'STATE', 'MAIN', 'WORKERS', 'BUDGET', 'WORKSPACE'], ...rows])
      : 'No groups. `paddock group start` starts one.',
  );
}

export async function inspect(id: string | undefined, options: Options): Promise<void> {
  const { api } = await connect();
  const report = await api.groups.inspect({ group: await groupOf(api, id) });
  show(report, options, describe);
  if (report.withheld.length > 0) warn(describeWithheld(report));
}

export async function pause(id: string | undefined, paused: boolean, options: Options): Promise<void> {
  const { api } = await connect();
  show(await api.groups.pause({ group: await groupOf(api, id), paused }), options, () => '');
}

export async function stop(id: string | undefined, options: Options): Promise<void> {
  const { api } = await connect();
  const group = await groupOf(api, id);
  await confirm(`End the main agent and every worker of group ${group}?`, options);
  await api.groups.stop({ group });
}

export async function top(options: Options): Promise<void> {
  const { api } = await connect();
  const [loads, panes] = await Promise.all([api.panes.loads({}), api.panes.list({})]);
  const loaded = panes.map((pane) => ({ ...pane, load: loads[pane.id] ?? null }));
  loaded.sort((a, b) => (b.load?.memoryBytes ?? 0) - (a.load?.memoryBytes ?? 0));
  const rows = loaded.map((pane) => [pane.name, describeState(pane), ...loadCells(pane.load), titleCell(pane)]);
  show(loaded, options, () =>
    rows.length > 0 ? sparseTable(['NAME', 'STATE', 'MEMORY', 'CPU', 'PROCESSES', 'TITLE'], rows) : 'No panes.',
  );
}
