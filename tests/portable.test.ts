// One pane's life, with no program but Node and the system's shell, so that it runs on every system.

import { execFile } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { dialLocal } from '../src/client/local.ts';
import { processes } from '../src/platform/processes.ts';
import { SYSTEM } from '../src/platform/system.ts';

const AGENT = `
const child = require('child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { detached: true, stdio: 'ignore' });
console.log('columns', process.stdout.columns, 'child', child.pid, 'told', process.argv.at(-1));
process.stdin.once('data', () => process.exit(0));`;

const PROMPT = 'say "a & b" (é)';

test('an agent gets its prompt, gives way to the shell, is stopped with its daemon, and a crash loses no pane', async () => {
  const cwd = realpathSync.native(mkdtempSync(join(tmpdir(), 'paddock-')));
  writeFileSync(join(cwd, 'agent.cjs'), AGENT);
  writeFileSync(join(cwd, 'claude'), '#!/bin/sh\nexec node agent.cjs "$@"\n', { mode: 0o755 });
  writeFileSync(join(cwd, 'claude.cmd'), '@node agent.cjs %*\r\n');
  const { SystemRoot = '' } = process.env;
  const PATH = [cwd, dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter);
  const env = { HOME: cwd, USERPROFILE: cwd, PADDOCK_HOME: cwd, SHELL: '/bin/sh', LANG: 'C.UTF-8', PATH, SystemRoot };
  const cli = join(process.env.PADDOCK_TEST_PACKAGE, 'dist', 'paddock.js');
  const paddock = (...args) => promisify(execFile)(process.execPath, [cli, ...args], { cwd, env });
  onTestFinished(async () => {
    await paddock('server', 'stop', '--yes');
    rmSync(cwd, { recursive: true, force: true, maxRetries: 10 });
  });
  const connect = async () => (await dialLocal({ socket: join(cwd, 'state', 'server.sock') }, 'a test'))?.api;

  await paddock('new', '--name', 'agent', '--agent', 'claude', '--prompt', PROMPT);
  let api = await connect();
  const screen = async (pane) => (await api.panes.read({ pane })).text;
  const send = (pane, text) => api.panes.send({ pane, bytes: Buffer.from(text), enter: true });
  await expect.poll(() => screen('agent')).toContain(`told ${PROMPT}`);
  const [, columns, daemon] = /columns (\d+) child (\d+)/.exec(await screen('agent')).map(Number);
  expect(columns).toBe(120);

  await send('agent', 'quit');
  await expect.poll(async () => (await api.panes.get({ pane: 'agent' })).agent).toBeNull();
  const sum = () => send('agent', 'node -p 6007*7').then(() => screen('agent'));
  await expect.poll(sum, { interval: 300 }).toContain('42049');
  expect(processes.one(daemon)).toBeDefined();
  await api.panes.stop({ pane: 'agent' });
  expect(processes.one(daemon)).toBeUndefined();

  await api.panes.create({ name: 'shell', cwd, env });
  const { pid } = await api.server.status({});
  process.kill(pid, 'SIGKILL');
  await expect
    .poll(async () => {
      api = await connect();
      return (await api.server.status({})).pid;
    })
    .not.toBe(pid);
  const kept = SYSTEM.posix ? { exitCode: null, restorable: false } : { restorable: true };
  expect(await api.panes.get({ pane: 'shell' })).toMatchObject(kept);
});
