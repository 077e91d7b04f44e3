import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { git, initRepository } from './rig/git.ts';
import { createInstance } from './rig/instance.ts';
import { CHECKOUT } from './rig/package.ts';
import { testWith } from './rig/programs.ts';

const run = async ({ project, env }, command, ...args) =>
  (await promisify(execFile)(command, args, { cwd: project, env, timeout: 60_000 })).stdout;

const SCRIPT = `
import { connect } from 'paddock';
const failure = (work) => work.then(() => 'none', ({ code, message }) => code + ': ' + message);
console.log(await failure(connect({ start: false })));

const paddock = await connect();
const { api } = paddock;
const events = paddock.events()[Symbol.asyncIterator]();
const nextOfPanes = async (wanted) => {
  for (;;) {
    const { type, collection, value } = (await events.next()).value;
    if (collection === 'panes' && wanted(value)) return type;
  }
};
const { id: pane } = await api.panes.create({ cwd: process.cwd(), args: ['cat'], name: 'one' });
console.log(await nextOfPanes(({ name }) => name === 'one'));
const waiting = paddock.insist(() => api.panes.wait({ pane, until: { text: 'héllo' } }));
process.kill((await api.server.status()).pid, 'SIGKILL');
await paddock.insist(() => api.panes.rename({ pane, name: 'two' }));
console.log(await nextOfPanes(({ name }) => name === 'two'));
await api.panes.send({ pane, bytes: 'héllo', enter: true });
console.log((await waiting).name);
console.log(await failure(api.panes.get({ pane: 'nobody' })));

const forever = failure(paddock.insist(() => api.panes.wait({ pane, until: { exit: true } })));
const drained = (async () => { for await (const _ of paddock.events()); })();
await paddock.close();
await drained;
console.log(await forever);
`;

test('a script starts the server, follows it through a kill, and exits once it has closed', async () => {
  const instance = createInstance();
  mkdirSync(join(instance.project, 'node_modules'));
  symlinkSync(process.env.PADDOCK_TEST_PACKAGE, join(instance.project, 'node_modules', 'paddock'));
  writeFileSync(join(instance.project, 'script.mjs'), SCRIPT);
  expect((await run(instance, process.execPath, 'script.mjs')).trimEnd().split('\n')).toEqual([
    "refused: Paddock's server is not running.",
    'added',
    'changed',
    'two',
    expect.stringMatching(/^not-found: .*nobody/),
    'refused: This client has been closed.',
  ]);
  expect(await instance.ok('guide')).toBe(readFileSync(join(CHECKOUT, 'docs/agent-guide.md'), 'utf8'));
});

testWith('bash', 'git')('bash completes agents with no server, and the names of panes with one', async () => {
  const instance = createInstance();
  const script = `eval "$(paddock completion bash)"; COMP_WORDS=(paddock "$@"); COMP_CWORD=$#
    _paddock paddock "\${!#}"; printf '%s\n' "\${COMPREPLY[@]}"`;
  const offered = async (...words) => (await run(instance, 'bash', '-c', script, 'bash', ...words)).trim().split('\n');
  expect(await offered('new', '--agent', '=', 'c')).toEqual(['claude', 'codex']);
  expect(await offered('attach', '')).toEqual(['']);
  expect(existsSync(instance.state)).toBe(false);

  await instance.ok('new', '--name', 'web one', '--', 'cat');
  expect(await offered('attach', '--control', 'W')).toEqual([String.raw`web\ one`]);
  initRepository(instance.project, { 'a.txt': 'a' });
  git(instance.project, 'branch', 'x$(id)');
  expect(await offered('new', '--base', 'x')).toEqual([String.raw`x\$\(id\)`]);
});
