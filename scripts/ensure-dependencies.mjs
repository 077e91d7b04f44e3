// Installs the checkout's packages if they are missing or out of date. It is plain JavaScript, since it runs before them.

import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const read = (...path) => JSON.parse(readFileSync(join(root, ...path), 'utf8'));
const { dependencies, devDependencies } = read('package.json');
const { packages: locked } = read('package-lock.json');

const isCurrent = (name) =>
  existsSync(join(root, 'node_modules', name, 'package.json')) &&
  read('node_modules', name, 'package.json').version === locked[`node_modules/${name}`]?.version;

if (!Object.keys({ ...dependencies, ...devDependencies }).every(isCurrent)) {
  // `npm install -g` of a git URL runs this with its own settings, which must not apply here.
  const local = ['--global=false', '--location=project', '--prefix', root, '--dry-run=false', '--include=dev'];
  // On Windows `npm` is a script for cmd.exe, so it is run as it has named itself.
  const [program, ...npm] = process.platform === 'win32' ? [process.execPath, process.env.npm_execpath] : ['npm'];
  execFileSync(program, [...npm, 'ci', ...local, '--ignore-scripts', '--no-audit', '--no-fund'], {
    cwd: root,
    stdio: ['ignore', 2, 2],
  });
}
