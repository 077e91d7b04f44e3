// Which of the host's folders a sandbox needs in order to run the programs on the user's PATH, and no more: a home
// folder holds credentials beside them.

import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { isWithin } from '../platform/paths.ts';
import type { Environment } from '../platform/programs.ts';

export const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'];

const BESIDE_BIN = [
  'lib',
  'lib64',
  'libexec',
  'include',
  'share',
  'pkg',
  'src',
  'conf',
  'pyvenv.cfg',
  'go.env',
  'release',
];

/** Version managers, whose programs on PATH only lead to the real ones: a variable, its default, and what is needed there. */
const MANAGERS: [variable: string, usual: string, parts: string[]][] = [
  ['RUSTUP_HOME', '.rustup', ['toolchains', 'settings.toml']],
  ['PYENV_ROOT', '.pyenv', ['bin', 'libexec', 'plugins', 'pyenv.d', 'versions', 'version']],
  ['RBENV_ROOT', '.rbenv', ['bin', 'libexec', 'plugins', 'rbenv.d', 'versions', 'version']],
  ['ASDF_DATA_DIR', '.asdf', ['bin', 'lib', 'installs', 'plugins']],
  ['MISE_DATA_DIR', '.local/share/mise', ['installs']],
  ['VOLTA_HOME', '.volta', ['tools', 'layout.v4']],
];

const LONGEST_LAUNCHER = 16 * 1024;

const real = (path: string) => (existsSync(path) ? [realpathSync(path)] : []);
const isSystem = (path: string) => SYSTEM.some((folder) => isWithin(folder, path));

/** Variables that keep version managers working under another HOME. */
export const managerVariables = (env: Environment): Environment =>
  Object.fromEntries(
    MANAGERS.map(([name, usual]) => [name, env[name] ?? join(env.HOME ?? '/', usual)]).filter(([, folder]) =>
      existsSync(folder as string),
    ),
  );

function besideBin(bin: string, home: string): string[] {
  const prefix = dirname(bin);
  if (!/^s?bin$/.test(basename(bin)) || prefix === home) return [];
  if (prefix === join(home, '.local')) return [join(prefix, 'lib')];
  // A folder with no libraries is a project or a dotfiles checkout, and no toolchain.
  return ['lib', 'libexec'].some((name) => existsSync(join(prefix, name)))
    ? BESIDE_BIN.map((name) => join(prefix, name))
    : [];
}

/** The paths through which a link leads to a file, where some part of each is a link too. */
function linksAfter(path: string): string[] {
  if (!existsSync(path) || !lstatSync(path).isSymbolicLink() || !statSync(path).isFile()) return [];
  const next = resolve(dirname(path), readlinkSync(path));
  return existsSync(next) && realpathSync(next) !== next ? [next, ...linksAfter(next)] : [];
}

/** What goes with a program: its package, its toolchain, or else nothing. */
function installationOf(program: string, home: string): string[] {
  const modules = /^.*?\/node_modules(?=\/)/.exec(program)?.[0];
  return modules ? [modules] : [program, ...besideBin(dirname(program), home)];
}

/** The programs that a launcher script names by their full paths. */
function namedBy(program: string): string[] {
  if (statSync(program).size > LONGEST_LAUNCHER) return [];
  const script = readFileSync(program, 'utf8');
  const paths = script.startsWith('#!')
    ? (script.match(/(?<=['"])\/[^'"$\n]+(?=['"])|(?<=^#!|\s)\/[^\s'"$;]+/gm) ?? [])
    : [];
  const isProgram = (path: string) => statSync(path).mode & 0o100 || path.includes('/node_modules/');
  return paths.filter((path) => existsSync(path) && statSync(path).isFile() && isProgram(path));
}

export const pathFolders = (env: Environment): string[] =>
  (env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder) && existsSync(folder));

/** Paths to mount read-only, none inside another. None is, or holds, one of `hidden`. */
export function toolchains(env: Environment, programs: string[], hidden: string[]): string[] {
  const [home = '/'] = real(env.HOME ?? '/');
  // One that only leads into the system's folders, as on NixOS, is needed under its own name.
  const folders = pathFolders(env).filter((folder) => !isSystem(folder) || folder.startsWith('/usr/local'));
  const links = folders.flatMap((folder) =>
    readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isSymbolicLink())
      .map(({ name }) => join(folder, name)),
  );
  const named = programs.flatMap(namedBy);
  const roots = managerVariables(env);
  const wanted = [
    ...folders.flatMap((folder) => [folder, ...real(folder).flatMap((path) => [path, ...besideBin(path, home)])]),
    ...[...links, ...programs, ...named]
      .flatMap(real)
      .filter((path) => statSync(path).isFile())
      .flatMap((path) => installationOf(path, home)),
    ...[...links, ...programs].flatMap(linksAfter),
    ...programs,
    ...named,
    ...MANAGERS.flatMap(([name, , parts]) => parts.flatMap((part) => (roots[name] ? join(roots[name], part) : []))),
  ];
  const safe = [...new Set(wanted)].filter(
    (path) =>
      existsSync(path) &&
      !isSystem(path) &&
      ![home, '/tmp', '/run', ...hidden].some((other) => isWithin(realpathSync(path), other)),
  );
  return safe.filter((path) => !safe.some((other) => other !== path && isWithin(other, path)));
}
