import { existsSync, mkdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection } from '../../client/connection.ts';
import { dialLocal } from '../../client/local.ts';
import { installBuild, versionAt } from '../../platform/builds.ts';
import { instancePaths } from '../../platform/paths.ts';
import { SYSTEM } from '../../platform/system.ts';
import type { ServerStatus } from '../../protocol/contract/server.ts';
import { hasCode, PaddockError } from '../../protocol/errors.ts';
import { confirm } from './confirm.ts';
import { connectIfRunning, connectToAnyVersion } from './connect.ts';
import { count, show, warn } from './output.ts';
import { PACKAGE_ROOT } from './package.ts';
import { otherHost } from './target.ts';

type Options = { json?: boolean; yes?: boolean };

function report(status: ServerStatus, options: Options): void {
  const { version, pid, keeperPid, panes, problems } = status;
  show(
    status,
    options,
    () =>
      `Paddock ${version} is running: pid ${pid}, ${keeperPid ? `keeper ${keeperPid}` : 'no keeper'}, ${count(panes, 'pane')}.`,
  );
  for (const { message } of problems) warn(message);
}

/** Makes a call after which the server exits, and waits until it has. */
async function endServer(connection: Connection, how: 'restart' | 'stop'): Promise<void> {
  const closed = new Promise<void>((resolve) => {
    connection.onClose = resolve;
  });
  await connection.api.server[how]({}).catch((error) => {
    if (how === 'stop' || !hasCode(error, 'disconnected')) throw error;
  });
  await closed;
}

export async function status(options: Options): Promise<void> {
  const connection = await connectIfRunning();
  if (!connection) throw new PaddockError('refused', 'The server is not running. Any command that needs it starts it.');
  const current = await connection.api.server.status({});
  report(current, options);
  const installed = versionAt(PACKAGE_ROOT);
  if (installed !== current.version && !otherHost())
    warn(`Version ${installed} is installed. \`paddock server restart\` moves to it.`);
}

export async function start(options: Options & { unlessStopped?: boolean }): Promise<void> {
  const { socket } = instancePaths();
  // A stop removes the socket. A crash or a reboot leaves it.
  if (options.unlessStopped && !existsSync(socket) && !(await connectIfRunning()))
    return show({ socket }, options, () => 'The server is not running.');
  report(await (await connectToAnyVersion()).api.server.status({}), options);
}

export async function restart(options: Options): Promise<void> {
  const paths = instancePaths();
  const old = await dialLocal(paths, 'a terminal');
  const panes = old && !SYSTEM.posix ? (await old.api.server.status({})).panes : 0;
  if (panes > 0) await confirm(`On Windows a restart ends what runs in ${count(panes, 'pane')}. Restart?`, options);
  mkdirSync(paths.state, { recursive: true, mode: 0o700 });
  const wanted = installBuild(PACKAGE_ROOT, paths.builds);
  if (old) await endServer(old, 'restart');
  const current = await (await connectToAnyVersion()).api.server.status({});
  report(current, options);
  if (current.build !== wanted || current.problems.some(({ id }) => id === 'config')) process.exitCode = 1;
}

/** Ends the server and every pane. */
export async function endInstance(connection: Connection): Promise<void> {
  await endServer(connection, 'stop');
  // The keeper lets go of the lock a moment later. Until then another command would wait for a server.
  const { instanceIsHeld } = await import('../../client/start-local.ts');
  for (let tries = 0; tries < 100 && !otherHost() && instanceIsHeld(instancePaths()); tries++) await sleep(10);
}

export async function stop(options: Options): Promise<void> {
  const connection = await connectIfRunning();
  if (!connection) {
    show(null, options, () => 'The server is not running.');
    return;
  }
  const last = await connection.api.server.status({});
  await confirm(`Stop the server, and end its ${count(last.panes, 'pane')}?`, options);
  await endInstance(connection);
  show(last, options, () => `Stopped the server and ${count(last.panes, 'pane')}.`);
}
