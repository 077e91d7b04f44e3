import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const cache = fileURLToPath(new URL('../../../.cache', import.meta.url));
// Launchers name absolute paths, which must be the same from every checkout that links to one cache.
const root = join(existsSync(cache) ? realpathSync(cache) : cache, 'agents');

/** Node keeps compiled code here, so that a CLI does not compile itself again in each test. */
export const compileCache = join(root, 'compiled');

export const launchers = join(root, 'bin');
export const launcherOf = (cli) => join(launchers, cli.id);
export const directoryOf = (program) => join(root, program.id);
export const entryOf = (program) => join(directoryOf(program), 'node_modules', program.entry);

// Each runtime is the platform package that npm's `node` or `bun` would fetch from an install script.
export const node = {
  id: 'node',
  package: `node-linux-${process.arch}`,
  version: '24.24.0',
  entry: `node-linux-${process.arch}/bin/node`,
};

const bunPackage = `@oven/bun-linux-${process.arch === 'arm64' ? 'aarch64' : process.arch}`;
export const bun = { id: 'bun', package: bunPackage, version: '1.5.0', entry: `${bunPackage}/bin/bun` };

/** The launcher names every version it runs and is written last, so its text tells whether an install is current. */
export function launcherText(cli) {
  const programs = cli.runtime ? [cli.runtime, cli] : [cli];
  const versions = programs.map((program) => `${program.package}@${program.version}`);
  const paths = programs.map((program) => `'${entryOf(program)}'`);
  return `#!/bin/sh\n# ${versions.join(' ')}\nexec ${paths.join(' ')} "$@"\n`;
}

export const isInstalled = (cli) =>
  existsSync(launcherOf(cli)) && readFileSync(launcherOf(cli), 'utf8') === launcherText(cli);
