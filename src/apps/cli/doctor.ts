import { spawnSync } from 'node:child_process';
import { closeSync, statfsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection } from '../../client/connection.ts';
import { notUnderstoodNote } from '../../client/not-understood.ts';
import { readConfigFile } from '../../platform/config/parse.ts';
import { isSupportedNode, OLDEST_NODE } from '../../platform/node-version.ts';
import { instancePaths } from '../../platform/paths.ts';
import { findProgram, userShell } from '../../platform/programs.ts';
import { PROJECT_CONFIG, projectRoot } from '../../platform/project.ts';
import { needsWsl, SYSTEM } from '../../platform/system.ts';
import { projectConfig } from '../../protocol/config.ts';
import { messageOf } from '../../protocol/errors.ts';
import { describeEnforcement } from '../../protocol/group.ts';
import { PROTOCOL_VERSION } from '../../protocol/messages.ts';
import { connectToAnyVersion, incompatible } from './connect.ts';
import { show, table } from './output.ts';
import { otherHost } from './target.ts';

const LEAST_FREE_MB = 100;

/** A first reading of years of logs takes far longer, and goes on in the server. */
const LOGS_MS = 5000;

interface Check {
  name: string;
  /** `absent` is for what Paddock can do without. */
  status: 'ok' | 'absent' | 'failed';
  detail: string;
}

const WITHOUT_POSIX: Check = {
  name: 'posix',
  status: 'absent',
  detail: needsWsl("The keeper, agents' hooks, sandboxes, budgets and SSH hosts"),
};

async function attempt(name: string, probe: () => string | Promise<string>): Promise<Check> {
  try {
    return { name, status: 'ok', detail: await probe() };
  } catch (error) {
    return { name, status: 'failed', detail: messageOf(error) };
  }
}

const optional = (name: string, path: string | null): Check => ({
  name,
  status: path ? 'ok' : 'absent',
  detail: path ?? 'not found on PATH',
});

function checkNode(): string {
  if (!isSupportedNode(process.versions.node))
    throw new Error(`${process.version} is too old. Install Node ${OLDEST_NODE} or later.`);
  return process.version;
}

async function checkPty(): Promise<string> {
  if (!SYSTEM.posix) {
    const { input, output } = new (await import('../../platform/windows/conpty.ts')).ConPty({ cols: 80, rows: 24 });
    for (const pipe of [input, output]) pipe.destroy();
  } else closeSync((await import('../../platform/syscalls.ts')).openPty().master);
  return 'one could be opened';
}

function checkGit(): Check {
  const path = findProgram('git', process.env);
  const [version, major, minor] = (path && /(\d+)\.(\d+)\S*/.exec(`${spawnSync(path, ['--version']).stdout}`)) || [];
  const old = 1000 * Number(major) + Number(minor) < 2038;
  const detail = `${path}, ${version}${old ? '. Checkouts and tasks need 2.38 or later.' : ''}`;
  return version ? { name: 'git', status: old ? 'absent' : 'ok', detail } : optional('git', null);
}

function checkProject(): string {
  const root = projectRoot('.');
  readConfigFile(`${root}/${PROJECT_CONFIG}`, projectConfig);
  return root;
}

function checkDisk(folder: string): string {
  const { bavail, bsize } = statfsSync(folder);
  const freeMb = Math.floor((bavail * bsize) / 2 ** 20);
  if (freeMb < LEAST_FREE_MB) throw new Error(`${folder} has only ${freeMb} MB free. History needs room to be saved.`);
  return `${folder}, ${(freeMb / 1024).toFixed(1)} GB free`;
}

async function checkLogs({ api }: Connection): Promise<Check[]> {
  // A search for nothing gives the state of the index, and no rows.
  const ask = (wait: 'known' | 'indexed') =>
    api.history.search({ query: '', wait, env: process.env as Record<string, string> });
  const read = await Promise.race([ask('indexed'), sleep(LOGS_MS, undefined, { ref: false })]);
  const { warnings, notUnderstood, progress } = read ?? (await ask('known'));
  const notes = [
    ...warnings,
    ...notUnderstood.map((counts) => ({ agent: counts.agent, message: notUnderstoodNote(counts) })),
  ];
  if (notes.length > 0)
    return notes.map(({ agent, message }) => ({ name: `logs ${agent}`, status: 'absent', detail: message }));
  const detail =
    progress === null ? 'all are understood' : `${Math.floor(100 * progress)}% are read so far. Ask again later.`;
  return [{ name: 'logs', status: 'ok', detail }];
}

async function checkServer(): Promise<Check[]> {
  let connection: Connection | undefined;
  const started = await attempt('server', async () => {
    const opened = await connectToAnyVersion();
    if (opened.welcome.protocol !== PROTOCOL_VERSION) throw incompatible();
    connection = opened;
    return `version ${opened.welcome.version}`;
  });
  if (!connection) return [started];
  const agents = await connection.api.agents.list({});
  const budgets = await connection.api.groups.enforcement({ env: process.env as Record<string, string> });
  const { problems } = await connection.api.server.status({});
  return [
    started,
    ...(problems.some(({ id }) => id === 'config')
      ? []
      : [{ name: 'config', status: 'ok', detail: (await connection.api.settings.file({})).path } as const]),
    ...problems.map(({ id, message }): Check => ({ name: id, status: 'failed', detail: message })),
    { name: 'budgets', status: budgets.memory ? 'ok' : 'absent', detail: describeEnforcement(budgets) },
    ...agents.map(({ id, path, warning }) => {
      const check = optional(`agent ${id}`, path);
      return warning ? { ...check, detail: `${check.detail}. ${warning}` } : check;
    }),
    ...(await checkLogs(connection).catch((error): Check[] => [
      { name: 'logs', status: 'failed', detail: messageOf(error) },
    ])),
  ];
}

export async function doctor(options: { json?: boolean }): Promise<void> {
  const paths = instancePaths();
  const checks = otherHost()
    ? await checkServer()
    : [
        await attempt('node', checkNode),
        await attempt('pty', checkPty),
        await attempt('shell', () => userShell(process.env)),
        checkGit(),
        optional('bwrap', findProgram('bwrap', process.env)),
        ...(SYSTEM.posix ? [] : [WITHOUT_POSIX]),
        await attempt('project', checkProject),
        ...(await checkServer()),
        await attempt('disk', () => checkDisk(paths.state)),
      ];
  show(checks, options, () => table(checks.map(({ name, status, detail }) => [status, name, detail])));
  if (checks.some(({ status }) => status === 'failed')) process.exitCode = 1;
}
