import type { ChildProcess } from 'node:child_process';
import { closeSync, existsSync, mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { installBuild, replaceMissingNode } from '../platform/builds.ts';
import { failedRounds, lastFailure } from '../platform/log.ts';
import { native } from '../platform/native.ts';
import type { Paths } from '../platform/paths.ts';
import { PaddockError } from '../protocol/errors.ts';
import type { Connection } from './connection.ts';
import { dialLocal } from './local.ts';

const START_TIMEOUT_MS = 20_000;
const POLL_MS = 15;

/** Whether a server or a keeper holds the instance. */
export function instanceIsHeld(paths: Paths): boolean {
  if (!existsSync(paths.lock)) return false;
  const lock = native.tryLock(paths.lock);
  if (lock !== null) closeSync(lock);
  return lock === null;
}

/** The server outlives its first caller, so it must not count as part of that caller's pane, or take its Node flags. */
function serverEnvironment(): NodeJS.ProcessEnv {
  const { PADDOCK_PANE, PADDOCK_CREDENTIAL, PADDOCK_REPORTS, NODE_OPTIONS, PADDOCK_HOME, ...env } = process.env;
  return PADDOCK_HOME ? { ...env, PADDOCK_HOME: resolve(PADDOCK_HOME) } : env;
}

/** Of any number of callers, only the one that gets the lock starts anything. */
function startKeeper(paths: Paths, packageRoot: string): ChildProcess | undefined {
  mkdirSync(paths.state, { recursive: true, mode: 0o700 });
  const lock = native.tryLock(paths.lock);
  if (lock === null) return undefined;
  try {
    native.makePrivate(paths.state);
    installBuild(packageRoot, paths.builds);
    return native.startServers(paths, lock, serverEnvironment());
  } finally {
    closeSync(lock);
  }
}

/** Waits for a server that is on its way. With `packageRoot`, starts one from there if none is. */
export async function awaitServer(paths: Paths, label: string, packageRoot?: string): Promise<Connection> {
  let keeper: ChildProcess | undefined;
  replaceMissingNode(paths.builds, process.execPath);
  const deadline = Date.now() + START_TIMEOUT_MS;
  // One round may have failed for a cause that has just been mended.
  const hopeless = failedRounds(paths.log) + 2;
  for (; Date.now() < deadline && !keeper?.exitCode && failedRounds(paths.log) < hopeless; await sleep(POLL_MS)) {
    const connection = await dialLocal(paths, label);
    if (connection) return connection;
    if (packageRoot) keeper ??= startKeeper(paths, packageRoot);
  }
  const panes = keeper
    ? ''
    : ' The keeper holds every pane and keeps trying: fix the cause, or install a working version and run `paddock server restart`.';
  throw new PaddockError(
    'refused',
    `The server failed to start (${lastFailure(paths.log)}).${panes} Its log is ${paths.log}.`,
  );
}
