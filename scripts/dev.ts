// `npm run dev`: a separate instance under `.cache/dev`. The page reloads in place, and a change to any other source
// restarts the server, which keeps its panes.

import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, symlinkSync, watch } from 'node:fs';
import { join } from 'node:path';
import { createServer } from 'vite';

const root = join(import.meta.dirname, '..');
const home = join(root, '.cache', 'dev');
const cli = join(home, 'package', 'dist', 'paddock.js');
const env = { ...process.env, PADDOCK_HOME: home };
const node = (...args: string[]) => execFileSync(process.execPath, args, { cwd: root, env, encoding: 'utf8' });

function rebuild(): void {
  node('--import', 'tsx', 'scripts/build.ts', '--skip-web', '--out', join(cli, '..'));
  process.stdout.write(node(cli, 'server', 'restart', '--yes'));
}

mkdirSync(join(home, 'package'), { recursive: true });
cpSync(join(root, 'package.json'), join(home, 'package', 'package.json'));
const modules = join(home, 'package', 'node_modules');
if (!existsSync(modules)) symlinkSync(join(root, 'node_modules'), modules, 'junction');
rebuild();

const link = new URL(JSON.parse(node(cli, 'web', '--no-open', '--json')).url);
process.env.PADDOCK_DEV_TARGET = link.origin;
const vite = await (await createServer({ configFile: join(root, 'vite.config.ts') })).listen();
console.log(`Web: ${vite.resolvedUrls?.local[0]}${link.hash}\nCLI: PADDOCK_HOME=${home} ${cli}`);

let pending: NodeJS.Timeout | undefined;
watch(join(root, 'src'), { recursive: true }, (_, file) => {
  if (!file?.endsWith('.ts') || file.startsWith('web') || file.endsWith('.test.ts')) return;
  clearTimeout(pending);
  pending = setTimeout(() => {
    try {
      rebuild();
    } catch {
      // The build has printed its error, and the last good server carries on.
    }
  }, 100);
});
