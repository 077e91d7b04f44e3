// Installs what is missing of Kubernetes, from conda-forge, and of Cloudflare's tools, from npm.

import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../src/platform/programs.ts';
import { CLOUDFLARE, isInstalled, KUBERNETES, stampOf } from './programs.ts';

function install(pinned, program, args) {
  if (isInstalled(pinned)) return;
  if (!findProgram(program, process.env))
    return console.log(`Not installing ${pinned.packages.join(' ')}: that needs ${program}.`);
  console.log(`Installing ${pinned.packages.join(' ')}`);
  execFileSync(program, [...args, ...pinned.packages], { stdio: 'inherit' });
  writeFileSync(stampOf(pinned), `${pinned.packages}`);
}

const verb = existsSync(join(KUBERNETES.folder, 'conda-meta')) ? 'install' : 'create';
install(KUBERNETES, 'micromamba', [verb, '-yq', '-p', KUBERNETES.folder, '--override-channels', '-c', 'conda-forge']);
const quietly = ['--save-exact', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
install(CLOUDFLARE, 'npm', ['install', '--prefix', CLOUDFLARE.folder, ...quietly]);
