// All of this is loaded before the package is replaced under it.

import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { versionAt } from '../../platform/builds.ts';
import { asProgram } from '../../platform/programs.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { connectIfRunning } from './connect.ts';
import { print } from './output.ts';
import { PACKAGE_ROOT } from './package.ts';

/** What npm is given, or a clone to pack. */
type Origin = { spec: string } | { clone: string };

const ORIGIN = join(PACKAGE_ROOT, 'origin.json');

function npm(cwd: string, ...args: string[]): void {
  const command = ['npm', '--no-audit', '--no-fund', '--loglevel=error', ...args];
  const { program, args: words, options } = asProgram(command, process.env);
  const { status, error } = spawnSync(program, words, {
    ...options,
    cwd,
    stdio: ['inherit', 2, 2],
  });
  if (status !== 0)
    throw new PaddockError(
      'refused',
      `\`npm ${args[0]}\` failed${error ? ` (${error.message})` : ''}. The server and its panes were not touched.`,
    );
}

function originOf(from: string | undefined): Origin {
  const stats = from === undefined ? undefined : statSync(from, { throwIfNoEntry: false });
  if (from !== undefined)
    return stats?.isDirectory() ? { clone: resolve(from) } : { spec: stats ? resolve(from) : from };
  if (!existsSync(ORIGIN))
    throw new PaddockError('refused', 'This copy has no record of where it came from. Name that with --from.');
  const origin: Origin = JSON.parse(readFileSync(ORIGIN, 'utf8'));
  if ('clone' in origin && !existsSync(join(origin.clone, 'package.json')))
    throw new PaddockError(
      'refused',
      `This copy was packed in ${origin.clone}, which is not here. Name a source with --from.`,
    );
  return origin;
}

/** npm 12 takes a git URL or a tarball's only when told to. Earlier ones pass over flags that they do not know. */
const FROM_ANYWHERE = ['--allow-git=all', '--allow-remote=all'];

/** Gives the path of the tarball. `folder` is empty. Before 12, npm cannot install a git URL over an earlier install. */
function pack(origin: Origin, folder: string): string {
  if ('clone' in origin) npm(origin.clone, 'pack', '--pack-destination', folder);
  else npm(folder, 'pack', ...FROM_ANYWHERE, '--', origin.spec);
  const [tarball] = readdirSync(folder);
  if (!tarball) throw new PaddockError('refused', '`npm pack` made no package.');
  return join(folder, tarball);
}

function globalPrefix(): string {
  const prefix = /^(.*?)(?:[\\/]lib)?[\\/]node_modules[\\/]paddock[\\/]?$/.exec(PACKAGE_ROOT)?.[1];
  // A project that depends on Paddock has the same folders, and a manifest beside them.
  if (prefix && !existsSync(join(prefix, 'package.json'))) return prefix;
  throw new PaddockError(
    'refused',
    `${PACKAGE_ROOT} is no global install. Upgrade it as it was installed: from another machine, that is \`paddock host upgrade\` there.`,
  );
}

function reinstall(prefix: string, origin: Origin): void {
  const folder = mkdtempSync(join(tmpdir(), 'paddock-upgrade-'));
  try {
    npm(folder, 'install', '--global', '--prefix', prefix, '--', pack(origin, folder));
    writeFileSync(ORIGIN, JSON.stringify(origin));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function upgrade({ from }: { from?: string }): Promise<void> {
  const [before, running] = [versionAt(PACKAGE_ROOT), await connectIfRunning()];
  const isClone = existsSync(join(PACKAGE_ROOT, 'scripts', 'build.ts'));
  const prefix = isClone ? null : globalPrefix();
  if (isClone && from !== undefined)
    throw new PaddockError('invalid', 'This runs from a clone, so it takes no --from. Pull, and run this again.');
  const origin = isClone ? { clone: PACKAGE_ROOT } : originOf(from);
  print(
    'clone' in origin
      ? `Building ${origin.clone} as it is now. Pulling it is up to you.`
      : `Installing from ${origin.spec}.`,
  );
  if (prefix === null) npm(PACKAGE_ROOT, 'run', 'build');
  else reinstall(prefix, origin);
  print(`Installed ${versionAt(PACKAGE_ROOT)}, in place of ${before}.`);
  if (running)
    process.exitCode =
      spawnSync(process.execPath, [join(PACKAGE_ROOT, 'dist', 'paddock.js'), 'server', 'restart'], { stdio: 'inherit' })
        .status ?? 1;
}
