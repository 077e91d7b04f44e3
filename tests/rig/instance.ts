import { execFile, execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, vi } from 'vitest';
import { Client } from '../../src/client/client.ts';
import { dialLocal } from '../../src/client/local.ts';
import { processes } from '../../src/platform/processes.ts';
import { hasCode } from '../../src/protocol/errors.ts';
import { inboxOrder, isListed } from '../../src/protocol/inbox.ts';
import { lendBuild } from './package.ts';

export const isAlive = (pid) => processes.one(pid) !== undefined;

/** Sets the terminal raw, prints `ready`, and appends all that it is sent to a file. `$1` is printed first. */
const RECORDER = 'stty raw -echo; printf "$1"; printf ready; exec cat >> "$0"';

/**
 * A Paddock of its own, with a scratch HOME and an environment built from nothing. It is stopped when the test ends.
 * Its server starts with the first command. Root can give it to another user, by `uid`.
 * `through` is words that run the CLI somewhere else, and that become that user by themselves.
 * Unless `sharesBuild` is off, its state folder is made before the first command, with a build in it.
 */
export function createInstance({
  env: extra = {},
  config = '',
  uid = undefined,
  through = [],
  root = realpathSync(mkdtempSync(join(tmpdir(), 'paddock-'))),
  packageRoot = process.env.PADDOCK_TEST_PACKAGE,
  sharesBuild = !uid && through.length === 0 && packageRoot === process.env.PADDOCK_TEST_PACKAGE,
} = {}) {
  const [home, project, data, bin] = ['home', 'project', 'data', 'bin'].map((name) => join(root, name));
  for (const folder of [home, project, data, bin]) mkdirSync(folder, { recursive: true });
  if (config) writeFileSync(join(data, 'config.toml'), config);
  const cli = [process.execPath, join(packageRoot, 'dist', 'paddock.js')];
  writeFileSync(join(bin, 'paddock'), `#!/bin/sh\nexec '${cli[0]}' '${cli[1]}' "$@"\n`, { mode: 0o755 });
  const PATH = [bin, dirname(process.execPath), '/usr/bin', '/bin'].join(':');
  const env = { HOME: home, PATH, SHELL: '/bin/sh', LANG: 'C.UTF-8', PADDOCK_HOME: data, ...extra };
  const clients = [];
  let hasRun = false;
  const socket = join(data, 'state', 'server.sock');

  const instance = {
    root,
    home,
    project,
    data,
    bin,
    cli,
    env,
    state: join(data, 'state'),

    /** Runs the CLI. A last argument `{ input, env, cwd }` adjusts that. */
    run(...args) {
      const options = typeof args.at(-1) === 'object' ? args.pop() : {};
      if (uid && !existsSync(instance.state)) execFileSync('chown', ['-R', `${uid}:${uid}`, root]);
      if (sharesBuild && !hasRun) lendBuild(instance.state);
      hasRun = true;
      const [program, ...words] = [...through, ...cli, ...args];
      const user = through.length > 0 ? {} : { uid, gid: uid };
      const how = { ...user, env: { ...env, ...options.env }, cwd: options.cwd ?? project, maxBuffer: 2 ** 28 };
      return new Promise((resolve) => {
        const child = execFile(program, words, how, (error, stdout, stderr) =>
          resolve({ code: error?.code ?? 0, stdout, stderr }),
        );
        child.stdin.on('error', () => {}).end(options.input);
      });
    },

    /** Like `run`, but must succeed. Gives what it printed. */
    async ok(...args) {
      const { code, stdout, stderr } = await instance.run(...args);
      expect(code, `paddock ${args.join(' ').slice(0, 200)}: ${stderr}`).toBe(0);
      return stdout;
    },

    async json(...args) {
      const firstOption = args.findIndex((arg) => typeof arg === 'object' || arg.startsWith('-'));
      return JSON.parse(
        await instance.ok(...args.toSpliced(firstOption === -1 ? args.length : firstOption, 0, '--json')),
      );
    },

    /**
     * Asks a running server directly, which saves starting a process. `byCli` asks where that cannot be done, since
     * the CLI starts a server or waits for the next one, and can run as another user.
     */
    async query(byApi, byCli) {
      const connection = uid ? null : await dialLocal({ socket }, 'a test').catch(() => null);
      if (!connection) return byCli();
      try {
        return await byApi(connection.api);
      } catch (error) {
        if (!hasCode(error, 'disconnected')) throw error;
        return await byCli();
      } finally {
        connection.close();
      }
    },

    /** A pane that runs a line of shell. */
    script: (line, ...options) => instance.json('new', ...options, '--', 'sh', '-c', line),

    /** A pane that records its input, after printing `prelude` as `printf` would. `received()` gives the bytes so far. */
    async recorder(prelude = '', ...options) {
      const file = join(mkdtempSync(join(root, 'input-')), 'bytes');
      const pane = await instance.json('new', ...options, '--', 'sh', '-c', RECORDER, file, prelude);
      await instance.waitForText(pane, 'ready');
      return { ...pane, received: () => (existsSync(file) ? readFileSync(file, 'utf8') : '') };
    },

    panes: () =>
      instance.query(
        (api) => api.panes.list({}),
        () => instance.json('ls'),
      ),
    inbox: () =>
      instance.query(
        async (api) => inboxOrder(await api.inbox.list({})).filter(isListed),
        () => instance.json('inbox'),
      ),
    tasks: () =>
      instance.query(
        (api) => api.tasks.list({ path: project }),
        () => instance.json('task', 'ls'),
      ),
    queuedPrompts: () =>
      instance.query(
        (api) => api.prompts.list({}),
        () => instance.json('queue'),
      ),
    pane: async ({ id }) => (await instance.panes()).find((pane) => pane.id === id),
    status: () =>
      instance.query(
        (api) => api.server.status({}),
        () => instance.json('server', 'status'),
      ),

    /** What `paddock read` prints. */
    read({ id }, ...options) {
      const byCli = () => instance.ok('read', id, ...options);
      if (options.some((option) => option !== '--history')) return byCli();
      return instance.query(async (api) => {
        const { text } = await api.panes.read({ pane: id, history: options.length > 0 });
        return text && `${text}\n`;
      }, byCli);
    },

    waitForText: (pane, text, seconds = 30) => waitFor(pane, { text }, ['--text', text], seconds),
    waitForState: (pane, state, seconds = 20) =>
      waitFor(pane, { states: state.split(',') }, ['--state', state], seconds),

    /** Kills the `pid` or the `keeperPid`, and returns once another has taken its place. */
    async kill(which = 'pid') {
      const victim = (await instance.status())[which];
      process.kill(victim, 'SIGKILL');
      await expect.poll(async () => (await instance.status())[which]).not.toBe(victim);
    },

    /** An API client in this process, online, which reconnects as every client does. */
    async client(label = 'a test') {
      await instance.panes();
      const client = new Client(async () => {
        const connection = await dialLocal({ socket }, label);
        if (!connection) throw new Error('No server.');
        return connection;
      });
      clients.push(client);
      await expect.poll(() => client.getSnapshot().status).toBe('online');
      return client;
    },
  };

  /** Gives the pane once the condition holds. `flags` is that condition as the CLI takes it. */
  function waitFor(pane, until, flags, seconds) {
    const timeOut = async () => {
      await sleep(1000 * seconds, null, { ref: false });
      throw new Error(`Timed out after ${seconds} s waiting for ${JSON.stringify(until)}.`);
    };
    const byApi = (api) => Promise.race([api.panes.wait({ pane: pane.id, until }), timeOut()]);
    const byCli = () => instance.json('wait', pane.id, ...flags, '--timeout', `${seconds}`);
    return instance.query(byApi, byCli).catch(async (error) => {
      throw new Error(`${error.message}\nThe screen:\n${await instance.read(pane)}`);
    });
  }

  async function stopByApi(api) {
    const { pid, keeperPid } = await api.server.status({});
    await api.server.stop({});
    await vi.waitUntil(() => ![pid, keeperPid].some(isAlive), { timeout: 20_000, interval: 10 });
    return { code: 0, stderr: '' };
  }

  onTestFinished(async () => {
    for (const client of clients) client.close();
    const stopped = await instance.query(stopByApi, () => instance.run('server', 'stop', '--yes'));
    const logFile = join(instance.state, 'server.log');
    const log = existsSync(logFile) ? readFileSync(logFile, 'utf8') : '';
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    expect(stopped.code, stopped.stderr).toBe(0);
    if (!instance.expectsErrors)
      expect(log.split('\n').filter((line) => line && !line.includes(' started: '))).toEqual([]);
  });
  return instance;
}
