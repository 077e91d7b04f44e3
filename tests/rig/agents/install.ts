// Installs the pinned agent CLIs: all of them, or those whose ids are given as arguments.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { ccusage } from './ccusage.ts';
import { clis } from './clis/index.ts';
import { directoryOf, entryOf, isInstalled, launcherOf, launchers, launcherText } from './installation.ts';

function installPackage(program) {
  const pinned = `${program.package}@${program.version}`;
  console.log(`Installing ${pinned}`);
  // Install scripts stay off because some write to the real home directory.
  const options = ['--save-exact', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  execFileSync(
    'npm',
    ['install', '--prefix', directoryOf(program), ...options, pinned, ...(program.npmArguments ?? [])],
    { stdio: 'inherit' },
  );
  program.unpack?.(entryOf(program));
}

function install(wanted) {
  const missing = wanted.filter((cli) => !isInstalled(cli));
  for (const runtime of new Set(missing.flatMap((cli) => cli.runtime ?? []))) installPackage(runtime);
  mkdirSync(launchers, { recursive: true });
  for (const cli of missing) {
    installPackage(cli);
    writeFileSync(launcherOf(cli), launcherText(cli), { mode: 0o755 });
  }
}

const ids = process.argv.slice(2);
if (process.platform === 'linux') install([...clis, ccusage].filter((cli) => ids.length === 0 || ids.includes(cli.id)));
else console.log('No agent CLIs installed: their tests need a Linux network namespace.');
