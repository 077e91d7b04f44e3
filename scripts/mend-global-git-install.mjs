// `npm install -g GIT-URL` prepares its temporary clone with a second `npm install`, which inherits `-g`. That one
// replaces the folder being installed with a link to the clone, and the clone is then deleted. This puts a real folder
// back, with the dependencies that it held, in time for npm to unpack the package into it.

import { cpSync, existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

const root = realpathSync(join(import.meta.dirname, '..'));
const { npm_config_global_prefix: prefix = '', _PACOTE_NO_PREPARE_: insideSecondInstall } = process.env;
const target = join(prefix, 'lib', 'node_modules', 'paddock');
const isLinkToHere = () => existsSync(target) && lstatSync(target).isSymbolicLink() && realpathSync(target) === root;

if (basename(root).startsWith('git-clone') && !insideSecondInstall && isLinkToHere()) {
  unlinkSync(target);
  mkdirSync(target);
  const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'));
  for (const [path, { dev }] of Object.entries(packages)) {
    if (path && !dev && existsSync(join(root, path))) cpSync(join(root, path), join(target, path), { recursive: true });
  }
}
