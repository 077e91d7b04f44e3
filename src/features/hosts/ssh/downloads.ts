// What a host of another platform needs, which this machine has not got. Each is fetched once, and checked.

import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type Environment, findProgram } from '../../../platform/programs.ts';
import { messageOf, PaddockError } from '../../../protocol/errors.ts';

const run = promisify(execFile);

/** `get` puts an archive in the folder that it is given. The result is that archive's top folder, or `only` of it. */
async function unpacked(cache: string, name: string, get: (folder: string) => Promise<void>, only: string[] = []) {
  const result = join(cache, name);
  if (existsSync(result)) return result;
  await mkdir(cache, { recursive: true, mode: 0o700 });
  const draft = await mkdtemp(join(cache, 'draft-'));
  try {
    await get(draft);
    const [archive = ''] = await readdir(draft);
    await mkdir(join(draft, 'content'));
    await run('tar', ['-xzf', archive, '-C', 'content', '--strip-components=1', ...only], { cwd: draft });
    await rename(join(draft, 'content'), result);
    return result;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function download(url: string): Promise<Buffer> {
  const response = await fetch(url).catch((error) =>
    Promise.reject(new Error(`${url}: ${messageOf(error.cause ?? error)}`)),
  );
  if (!response.ok) throw new Error(`${url} gave status ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

/** The path of that platform's Node, of the version that runs here. */
export async function fetchNode(cache: string, mirror: string, platform: string): Promise<string> {
  const name = `node-${process.version}-${platform}`;
  const release = `${mirror.replace(/\/$/, '')}/${process.version}`;
  const get = async (folder: string) => {
    const sums = `${await download(`${release}/SHASUMS256.txt`)}`.split('\n').map((line) => line.trim().split(/\s+/));
    const [sum] = sums.find(([, file]) => file === `${name}.tar.gz`) ?? [];
    if (!sum) throw new Error(`${release} lists no ${name}.tar.gz`);
    const archive = await download(`${release}/${name}.tar.gz`);
    if (createHash('sha256').update(archive).digest('hex') !== sum)
      throw new Error(`${name}.tar.gz does not match its checksum`);
    await writeFile(join(folder, 'node.tar.gz'), archive);
  };
  const folder = await unpacked(cache, name, get, [`${name}/bin/node`]).catch((error) => {
    throw new PaddockError(
      'refused',
      `Could not fetch Node for ${platform} (${messageOf(error)}). Install Node 20.19 or later there, or set hosts.node_mirror in config.toml.`,
    );
  });
  return join(folder, 'bin', 'node');
}

/** The folder of a package, by the user's own npm, which knows their registry and checks what it gets. */
export function fetchPackage(cache: string, name: string, version: string, env: Environment): Promise<string> {
  const get = async (cwd: string) => {
    await run(
      findProgram('npm', env) ?? 'npm',
      ['pack', '--ignore-scripts', '--loglevel=error', `${name}@${version}`],
      { cwd, env },
    );
  };
  return unpacked(cache, `${name.replace(/\W+/g, '-')}-${version}`, get).catch((error) => {
    throw new PaddockError('refused', `Could not fetch ${name} ${version} with npm: ${messageOf(error)}`);
  });
}
