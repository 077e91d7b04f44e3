// Bundles the CLI, the server and the web workspace into a package's `dist`.

import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, cpSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type BuildOptions, build } from 'esbuild';
import { ADAPTERS } from '../src/agents/adapters.ts';
import { oneStartChunk } from './one-start-chunk.ts';
import { plainBuiltins } from './plain-builtins.ts';

const root = join(import.meta.dirname, '..');

const forNode: BuildOptions = {
  absWorkingDir: root,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  external: ['koffi', '@photostructure/sqlite', 'bufferutil', 'utf-8-validate'],
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  logLevel: 'warning',
  // Bundled CommonJS packages load Node's own modules with `require`.
  banner: {
    js: "import { createRequire as __require_ } from 'node:module'; const require = __require_(import.meta.url);",
  },
};

const { values } = parseArgs({ options: { out: { type: 'string' }, 'skip-web': { type: 'boolean' } } });
const dist = values.out ?? join(root, 'dist');
const server = join(dist, 'server');

rmSync(dist, { recursive: true, force: true });
await build({
  ...forNode,
  entryPoints: { paddock: 'src/apps/cli/bin.ts' },
  plugins: [oneStartChunk('src/apps/cli/main.ts'), plainBuiltins],
  outdir: dist,
  banner: { js: `#!/usr/bin/env node\n${forNode.banner?.js}` },
});
chmodSync(join(dist, 'paddock.js'), 0o755);
await build({
  ...forNode,
  splitting: false,
  entryPoints: { 'demo-agent': 'src/apps/cli/demo/agent.ts' },
  outdir: dist,
});
// Another host gets `dist` alone.
copyFileSync(join(root, 'docs/agent-guide.md'), join(dist, 'agent-guide.md'));
// For completions, which ask no server and load no adapter.
writeFileSync(
  join(dist, 'agents.json'),
  JSON.stringify(Object.fromEntries(ADAPTERS.map(({ id, name }) => [id, name]))),
);
// Bundled apart, since sharing chunks with it would give the CLI more files to load.
await build({ ...forNode, entryPoints: { client: 'src/client/script.ts' }, chunkNames: 'client-[hash]', outdir: dist });
// A build for tests goes elsewhere, and needs no declarations.
if (!values.out)
  execFileSync(
    process.execPath,
    [join(root, 'node_modules/typescript/bin/tsc'), '-p', join(root, 'tsconfig.client.json')],
    { stdio: 'inherit' },
  );
await build({
  ...forNode,
  entryPoints: { main: 'src/server/main.ts' },
  plugins: [oneStartChunk('src/server/main.ts'), plainBuiltins],
  outdir: server,
});
await build({ ...forNode, entryPoints: { history: 'src/features/history/indexing/main.ts' }, outdir: server });
await build({ ...forNode, entryPoints: { scrollback: 'src/features/history/scrollback/main.ts' }, outdir: server });
// Each of these runs as a process of its own, and one inside sandboxes, so each is a single file.
await build({
  ...forNode,
  splitting: false,
  entryPoints: {
    'git-helper': 'src/git/helper/main.ts',
    'box-proxy': 'src/sandboxes/network/proxy.ts',
    'box-relay': 'src/sandboxes/network/relay.ts',
    'box-bridge': 'src/sandboxes/docker/bridge-inside.ts',
    'box-docker': 'src/sandboxes/docker/run.ts',
    supervisor: 'src/platform/windows/supervisor.ts',
    'pane-wrapper': 'src/panes/windows/wrapper.ts',
    'box-resident': 'src/sandboxes/remote/resident/main.ts',
  },
  outdir: server,
});
await build({ ...forNode, entryPoints: { 'box-link': 'src/sandboxes/remote/link/main.ts' }, outdir: server });
for (const kind of readdirSync(join(root, 'src/sandboxes'))) {
  const files = join(root, 'src/sandboxes', kind, 'deploy');
  if (existsSync(files)) cpSync(files, join(server, 'deploy', kind), { recursive: true });
}
await build({
  absWorkingDir: root,
  bundle: true,
  format: 'esm',
  logLevel: 'warning',
  entryPoints: ['src/sandboxes/cloudflare/worker/main.ts'],
  outfile: join(server, 'deploy/cloudflare/worker.js'),
});
copyFileSync(join(root, 'src/sandboxes/docker/Dockerfile'), join(server, 'deploy/cloudflare/Dockerfile'));
await build({ ...forNode, splitting: false, entryPoints: ['src/apps/mcp/main.ts'], outfile: join(server, 'mcp.mjs') });
copyFileSync(join(root, 'src/sandboxes/docker/Dockerfile'), join(server, 'Dockerfile'));
copyFileSync(createRequire(import.meta.url).resolve('ghostty-webgpu/ghostty-vt.wasm'), join(server, 'engine.wasm'));
if (values['skip-web']) mkdirSync(join(server, 'web'));
else {
  const vite = await import('vite');
  await vite.build({
    configFile: join(root, 'vite.config.ts'),
    logLevel: 'warn',
    build: { outDir: join(server, 'web'), emptyOutDir: true },
  });
}
