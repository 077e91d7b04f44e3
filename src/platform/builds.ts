// The server runs from a private copy of the package, so that installing another version changes nothing under it.
// Two links name the copies that matter: `next` is the one to try, and `good` the last one that started.

import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { cp, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { pointLink } from './symlink.ts';
import { SYSTEM } from './system.ts';

/** Packages that are loaded and not bundled, each with the package that depends on it. */
const NATIVE_PACKAGES = [
  ['koffi'],
  [`@koromix/koffi-${process.platform}-${process.arch}`, 'koffi'],
  ['@photostructure/sqlite'],
  ['node-gyp-build', '@photostructure/sqlite'],
] as const;

/** Parking frees memory by collecting it, and the engine is optimised early since a restart restores many at once. */
export const NODE_FLAGS = ['--expose-gc', '--wasm-tiering-budget=50000'];

/** The folder that a link leads to. On Windows, where links need a privilege, it is a file that holds the name. */
export function buildAt(builds: string, link: string): string {
  const path = join(builds, link);
  return SYSTEM.posix || !existsSync(path) ? path : join(builds, readFileSync(path, 'utf8'));
}

/** The Node that runs a build. */
export const nodeOf = (build: string): string => (SYSTEM.posix ? join(build, 'node') : process.execPath);

/** Has those builds whose Node has been removed run on this one. */
export function replaceMissingNode(builds: string, node: string): void {
  for (const build of ['next', 'good'].map((link) => buildAt(builds, link)))
    if (existsSync(build) && !existsSync(nodeOf(build))) pointLink(nodeOf(build), node);
}

/** This Node, by a path that outlasts `brew upgrade`. */
export const lastingNode = (node = process.execPath): string =>
  node.replace(/\/Cellar\/(node[^/]*)\/[^/]+\//, '/opt/$1/');

export const versionAt = (packageFolder: string): string =>
  JSON.parse(readFileSync(join(packageFolder, 'package.json'), 'utf8')).version;

/** The package that a build is a copy of. */
export const sourceOf = (build: string): string =>
  JSON.parse(readFileSync(join(build, 'package.json'), 'utf8')).installedAt;

function packageFolder(name: string, from: string): string {
  const candidates = createRequire(join(from, 'package.json')).resolve.paths(name) ?? [];
  const found = candidates.map((folder) => join(folder, name)).find(existsSync);
  if (!found) throw new Error(`The package ${name} is missing. Install Paddock again.`);
  return realpathSync(found);
}

function isNeededToRun(path: string): boolean {
  // Those of other platforms are for installing on other hosts.
  if (basename(dirname(path)) === 'prebuilds')
    return !basename(path).startsWith('win32') || process.platform === 'win32';
  return statSync(path).isDirectory() || /\.(c?js|mjs|json|node)$/.test(path);
}

function fingerprint(folder: string): string {
  let sum = 0;
  for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
    if (statSync(join(folder, file)).isFile()) sum = crc32(readFileSync(join(folder, file)), sum);
  }
  return sum.toString(16);
}

/** Copies the installed package, unless that was done before, and makes it the next to run. Returns its name. */
export function installBuild(packageRoot: string, builds: string): string {
  const dist = join(packageRoot, 'dist');
  const source = join(dist, 'server');
  const version = versionAt(packageRoot);
  const name = `${version}-${fingerprint(dist)}`;
  const build = join(builds, name);
  if (!existsSync(build)) {
    const draft = join(builds, `.${process.pid}`);
    mkdirSync(draft, { recursive: true, mode: 0o700 });
    cpSync(source, draft, { recursive: true });
    cpSync(dist, join(draft, 'clients'), { recursive: true, filter: (path) => path !== source });
    for (const [native, dependent] of NATIVE_PACKAGES) {
      const from = packageFolder(native, dependent ? packageFolder(dependent, packageRoot) : packageRoot);
      cpSync(from, join(draft, 'node_modules', native), { recursive: true, filter: isNeededToRun });
    }
    const manifest = {
      version,
      installedAt: packageRoot,
      type: 'module',
      imports: { '#engine.wasm': './engine.wasm' },
    };
    writeFileSync(join(draft, 'package.json'), JSON.stringify(manifest));
    if (existsSync(build)) rmSync(draft, { recursive: true });
    else renameSync(draft, build);
  }
  if (SYSTEM.posix) pointLink(nodeOf(build), process.execPath);
  pointLink(join(builds, 'next'), name);
  return name;
}

/** Makes of a build the package that it came from, for a platform. `fetch` gives the folder of a package that it lacks. */
export async function exportBuild(
  build: string,
  target: string,
  platform: string,
  fetch: (name: string, version: string) => Promise<string>,
): Promise<void> {
  const added = ['clients', 'node', 'node_modules', 'package.json'].map((name) => join(build, name));
  const [modules, native] = [join(build, 'node_modules'), `@koromix/koffi-${platform}`];
  const isWanted = (path: string) =>
    basename(dirname(path)) === 'prebuilds' ? basename(path) === platform : basename(path) !== '@koromix';
  await cp(join(build, 'clients'), join(target, 'dist'), { recursive: true });
  await cp(build, join(target, 'dist', 'server'), { recursive: true, filter: (path) => !added.includes(path) });
  await writeFile(join(target, 'package.json'), JSON.stringify({ version: versionAt(build), type: 'module' }));
  await cp(modules, join(target, 'node_modules'), { recursive: true, filter: isWanted });
  const from = existsSync(join(modules, native))
    ? join(modules, native)
    : await fetch(native, versionAt(join(modules, 'koffi')));
  await cp(from, join(target, 'node_modules', native), { recursive: true });
}

/** Records that `build` serves, and removes the others. Returns the name of one that was tried before it and failed. */
export function markBuildGood(build: string): string | null {
  const builds = dirname(build);
  const name = basename(build);
  const pointsAt = (link: string) =>
    existsSync(buildAt(builds, link)) ? basename(realpathSync(buildAt(builds, link))) : name;
  const tried = pointsAt('next');
  for (const link of ['good', 'next']) {
    if (!existsSync(join(builds, link)) || pointsAt(link) !== name) pointLink(join(builds, link), name);
  }
  for (const other of readdirSync(builds)) {
    if (/^\d/.test(other) && other !== name) rmSync(join(builds, other), { recursive: true, force: true });
  }
  replaceMissingNode(builds, process.execPath);
  return tried === name ? null : tried;
}
