import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { lastingNode } from '../../platform/builds.ts';
import { serviceFor } from '../../platform/service.ts';
import { SYSTEM } from '../../platform/system.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { connectIfRunning } from './connect.ts';
import { fromHome, print, warn } from './output.ts';
import { PACKAGE_ROOT } from './package.ts';

function service() {
  const { PADDOCK_HOME: home, ...env } = process.env as Record<string, string>;
  const command = [lastingNode(), join(PACKAGE_ROOT, 'dist', 'paddock.js')];
  return serviceFor({
    platform: process.platform,
    command,
    env: { ...env, ...(home && { PADDOCK_HOME: resolve(home) }) },
    uid: userInfo().uid,
  });
}

/** Gives why it failed, or null. */
function run([program = '', ...args]: string[]): string | null {
  const { status, stderr, error } = spawnSync(program, args, { encoding: 'utf8' });
  return status === 0 ? null : `\`${[program, ...args].join(' ')}\` failed: ${error?.message ?? stderr.trim()}`;
}

export async function install(): Promise<void> {
  const { path, text, enable, disable } = service();
  const running = await connectIfRunning();
  if (existsSync(path)) disable.forEach(run);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  for (const command of enable) {
    const failure = run(command);
    if (!failure) continue;
    rmSync(path);
    throw new PaddockError('refused', `No service was installed. ${failure}`);
  }
  print(`Wrote ${fromHome(path)}. The server starts when you log in.`);
  if (running) warn('The server that runs now keeps its panes, and comes under the service after its next stop.');
  if (process.platform === 'linux' && !existsSync(`/var/lib/systemd/linger/${userInfo().username}`))
    warn(
      'systemd ends its services, and so your panes, when you log out. `loginctl enable-linger` keeps them, and starts Paddock at boot.',
    );
}

/** The file of the service, if there is one and it starts this instance. */
export function installedService(): string | null {
  if (!SYSTEM.posix) return null;
  const { path, text } = service();
  const instanceIn = (unit: string) => /PADDOCK_HOME.*/.exec(unit)?.[0];
  return existsSync(path) && instanceIn(readFileSync(path, 'utf8')) === instanceIn(text) ? path : null;
}

export function uninstall(): void {
  const { path, disable } = service();
  if (!existsSync(path)) {
    print('No service is installed.');
    return;
  }
  disable.forEach(run);
  rmSync(path);
  print(`Removed ${fromHome(path)}. The server and its panes keep running.`);
}
