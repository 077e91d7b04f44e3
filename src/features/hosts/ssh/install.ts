// Puts this very build in a user's home on another machine, with all that it needs.

import { spawn } from 'node:child_process';
import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { exportBuild } from '../../../platform/builds.ts';
import type { Environment } from '../../../platform/programs.ts';
import { withTemporaryFolder } from '../../../platform/temporary.ts';
import { messageOf, PaddockError } from '../../../protocol/errors.ts';
import { fetchNode, fetchPackage } from './downloads.ts';
import type { Master } from './master.ts';
import { INSTALLED } from './route.ts';

const PLATFORMS: Record<string, string> = {
  'Linux x86_64': 'linux-x64',
  'Linux aarch64': 'linux-arm64',
  'Darwin x86_64': 'darwin-x64',
  'Darwin arm64': 'darwin-arm64',
};

const NEW_ENOUGH = `-e 'const [a, b] = process.versions.node.split("."); process.exit(a * 1000 + +b >= 20019 ? 0 : 1)'`;

/** Prints the platform, and whether there is a Node to run. One that is installed there is used by way of a link. */
const SURVEY = `umask 077; mkdir -p ${INSTALLED} && cd ${INSTALLED} || exit
uname -sm
works() { "$1" ${NEW_ENOUGH} 2>/dev/null; }
works ./node || { own=$(command -v node) && works "$own" && ln -sf "$own" node; } && echo node || :`;

const TAKE_NODE = `umask 077; cd ${INSTALLED} && cat >node.new && chmod 700 node.new && ./node.new ${NEW_ENOUGH} && mv -f node.new node || { rm -f node.new; exit 1; }`;

/** Its server runs from a copy, so replacing this changes nothing under it. */
const takePackage = (name: string) => `set -e; umask 077; cd ${INSTALLED}
rm -rf package.new; mkdir package.new; tar -xzof - -C package.new
rm -rf package; mv package.new package
printf '%s\\n' '#!/bin/sh' '# Paddock ${name}' 'exec ${INSTALLED}/node ${INSTALLED}/package/dist/paddock.js "$@"' >paddock.new
chmod 700 paddock.new; mv -f paddock.new paddock`;

export interface InstallOptions {
  /** The folder that this server runs from. */
  build: string;
  cache: string;
  mirror: string;
  env: Environment;
  progress(step: string): void;
}

async function sendNode(master: Master, platform: string, { cache, mirror, progress }: InstallOptions): Promise<void> {
  const send = (path: string) => {
    progress('Uploading Node');
    return master.run(TAKE_NODE, createReadStream(path));
  };
  // This machine's own may need libraries that the host lacks.
  if (platform === `${process.platform}-${process.arch}` && (await send(process.execPath).catch(() => null)) !== null)
    return;
  progress(`Fetching Node for ${platform}`);
  await send(await fetchNode(cache, mirror, platform)).catch((error) => {
    throw new PaddockError(
      'refused',
      `Node does not run there (${messageOf(error)}). Install Node 20.19 or later on it, or add it with --plain.`,
    );
  });
}

export async function install(master: Master, options: InstallOptions): Promise<void> {
  const { build, cache, env, progress } = options;
  const [system = '', node] = (await master.run(SURVEY)).split('\n');
  const platform = PLATFORMS[system];
  if (!platform) throw new PaddockError('refused', `Paddock does not run on ${system}. Add the host with --plain.`);
  if (!node) await sendNode(master, platform, options);
  await withTemporaryFolder(async (folder) => {
    await exportBuild(build, folder, platform, (name, version) => {
      progress(`Fetching ${name}`);
      return fetchPackage(cache, name, version, env);
    });
    progress('Uploading Paddock');
    // Without that variable, macOS adds a file of attributes beside each file.
    const tar = spawn('tar', ['-czf', '-', '.'], {
      cwd: folder,
      env: { ...env, COPYFILE_DISABLE: '1' },
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    tar.on('error', () => tar.stdout.destroy());
    await master.run(takePackage(basename(build)), tar.stdout).finally(() => tar.kill());
  });
}
