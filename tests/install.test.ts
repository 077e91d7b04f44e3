import { execFile } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { createInstance } from './rig/instance.ts';
import { CHECKOUT } from './rig/package.ts';
import { testWith } from './rig/programs.ts';

const run = async (cwd, command, ...args) =>
  (await promisify(execFile)(command, args, { cwd, env: process.env })).stdout;

const commitAll = (folder) =>
  run(
    folder,
    'sh',
    '-c',
    'git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm source',
  );

/** A scratch folder with a git repository of the source as it is now, committed or not. */
async function scratchWithSource() {
  const scratch = mkdtempSync(join(tmpdir(), 'paddock-install-'));
  onTestFinished(() => rmSync(scratch, { recursive: true, force: true }));
  const source = join(scratch, 'source');
  const files = (await run(CHECKOUT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')).split(
    '\0',
  );
  for (const file of files)
    if (file && existsSync(join(CHECKOUT, file))) cpSync(join(CHECKOUT, file), join(source, file));
  await commitAll(source);
  return { scratch, source };
}

/** Installing them takes longer than all the rest, and the install from a git URL covers it. */
function lendDependencies(source) {
  // A link for each, since `npm ci` would empty a folder that it reached through one.
  mkdirSync(join(source, 'node_modules'));
  for (const name of readdirSync(join(CHECKOUT, 'node_modules')))
    symlinkSync(join(CHECKOUT, 'node_modules', name), join(source, 'node_modules', name));
}

async function expectInstallToWork(scratch, what) {
  const [prefix, noCompiler] = [join(scratch, 'prefix'), join(scratch, 'no-compiler')];
  mkdirSync(noCompiler);
  for (const tool of ['cc', 'c++', 'gcc', 'g++', 'make', 'cmake'])
    writeFileSync(join(noCompiler, tool), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  await run(
    scratch,
    'env',
    `PATH=${noCompiler}:${process.env.PATH}`,
    'npm',
    'install',
    '--global',
    '--allow-git=all',
    '--prefix',
    prefix,
    what,
  );
  renameSync(join(scratch, 'source'), join(scratch, 'away'));

  const instance = createInstance({ packageRoot: join(prefix, 'lib', 'node_modules', 'paddock') });
  expect(await run(scratch, join(prefix, 'bin', 'paddock'), '--version')).toMatch(/^\d+\.\d+/);
  const pane = await instance.script('echo installed; cat');
  await instance.kill();
  await instance.waitForText(pane, 'installed');
  const { url } = await instance.json('web', '--no-open');
  expect(await (await fetch(url)).text()).toContain('<title>Paddock');
  return { instance, pane };
}

const CONSUMER = `import { connect, type Pane } from 'paddock';
const { api, events } = await connect();
const panes: Pane[] = await api.panes.list();
await api.panes.send({ pane: 'a', bytes: 'text' });
// @ts-expect-error: it needs a pane.
await api.panes.send({ bytes: 'text' });
// @ts-expect-error: a name is no number.
const name: number = (await api.panes.get({ pane: 'a' })).name;
for await (const event of events()) if (event.collection === 'mail' && event.type === 'added') event.value.thread.toFixed();
`;

/** In a project that has the installed package, and nothing else but Node's types. The examples are checked too. */
async function expectTypesToCheck(scratch) {
  const [project, installed] = [join(scratch, 'consumer'), join(scratch, 'prefix/lib/node_modules/paddock')];
  cpSync(join(installed, 'examples'), project, { recursive: true });
  mkdirSync(join(project, 'node_modules'));
  symlinkSync(installed, join(project, 'node_modules/paddock'));
  writeFileSync(join(project, 'script.mts'), CONSUMER);
  const compilerOptions = {
    module: 'nodenext',
    strict: true,
    noEmit: true,
    checkJs: true,
    types: ['node'],
    typeRoots: [join(CHECKOUT, 'node_modules/@types')],
  };
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  expect(await run(project, join(CHECKOUT, 'node_modules/.bin/tsc')).catch(({ stdout }) => stdout || 'failed')).toBe(
    '',
  );
}

testWith('git', 'npm')('the packed tarball installs without a compiler, and works', { timeout: 600_000 }, async () => {
  const { scratch, source } = await scratchWithSource();
  lendDependencies(source);
  const tarball = (await run(source, 'npm', 'pack', '--silent', '--pack-destination', scratch))
    .trim()
    .split('\n')
    .at(-1);
  const { instance, pane } = await expectInstallToWork(scratch, join(scratch, tarball));
  await expectTypesToCheck(scratch);

  const upgrade = () => instance.run('upgrade', { env: { ...process.env, PADDOCK_HOME: instance.data } });
  expect(await upgrade()).toMatchObject({ code: 1, stderr: expect.stringContaining('which is not here') });
  renameSync(join(scratch, 'away'), source);
  // A new version, which is built already.
  await run(source, 'npm', 'pkg', 'set', 'version=9.9.9', 'scripts.prepare=true');
  expect(await upgrade()).toMatchObject({ code: 0, stdout: expect.stringContaining('Paddock 9.9.9 is running') });
  expect(await instance.pane(pane)).toMatchObject({ pid: pane.pid, exitCode: null });
});

testWith('git', 'npm')('a git URL installs without a compiler, and works', { timeout: 600_000 }, async () => {
  const { scratch, source } = await scratchWithSource();
  const { instance } = await expectInstallToWork(scratch, `git+file://${source}`);
  const installed = join(scratch, 'prefix/lib/node_modules/paddock');
  expect(JSON.parse(readFileSync(join(installed, 'origin.json'), 'utf8'))).toEqual({ spec: `git+file://${source}` });

  // A new version at that URL, which is built already.
  for (const name of ['dist', 'package.json']) cpSync(join(installed, name), join(source, name), { recursive: true });
  await run(source, 'npm', 'pkg', 'set', 'version=9.9.9', 'scripts.prepare=true');
  await run(source, 'npm', 'pkg', 'delete', 'devDependencies');
  await commitAll(source);
  const upgrade = await instance.run('upgrade', { env: { ...process.env, PADDOCK_HOME: instance.data } });
  expect(upgrade).toMatchObject({ code: 0, stdout: expect.stringContaining('Paddock 9.9.9 is running') });
});
