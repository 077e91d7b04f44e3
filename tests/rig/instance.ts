import { execFile, execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { Client } from '../../src/client/client.ts';
import { dialLocal } from '../../src/client/local.ts';
import { processes } from '../../src/platform/processes.ts';

export const isAlive = (pid) => processes.one(pid) !== undefined;

/** Sets the terminal raw, prints `ready`, and appends all that it is sent to a file. `$1` is printed first. */
const RECORDER = 'stty raw -echo; printf "$1"; printf ready; exec cat >> "$0"';

/**
 * A Paddock of its own, with a scratch HOME and an environment built from nothing. It is stopped when the test ends.
 * Its server starts with the first command. Root can give it to another user, by `uid`.
 * `through` is words that run the CLI somewhere else, and that become that user by themselves.
 */
export function createInstance({
  env: extra = {},
  config = '',
  uid = undefined,
  through = [],
  root = realpathSync(mkdtempSync(join(tmpdir(), 'paddock-'))),
  packageRoot = process.env.PADDOCK_TEST_PACKAGE,
} = {}) {
  const [home, project, data, bin] = ['home', 'project', 'data', 'bin'].map((name) => join(root, name));
  for (const folder of [home, project, data, bin]) mkdirSync(folder, { recursive: true });
  if (config) writeFileSync(join(data, 'config.toml'), config);
  const cli = [process.execPath, join(packageRoot, 'dist', 'paddock.js')];
  writeFileSync(join(bin, 'paddock'), `#!/bin/sh\nexec '${cli[0]}' '${cli[1]}' "$@"\n`, { mode: 0o755 });
  const PATH = [bin, dirname(process.execPath), '/usr/bin', '/bin'].join(':');
  const env = { HOME: home, PATH, SHELL: '/bin/sh', LANG: 'C.UTF-8', PADDOCK_HOME: data, ...extra };
  const clients = [];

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

    /** A pane that runs a line of shell. */
    script: (line, ...options) => instance.json('new', ...options, '--', 'sh', '-c', line),

    /** A pane that records its input, after printing `prelude` as `printf` would. `received()` gives the bytes so far. */
    async recorder(prelude = '', ...options) {
      const file = join(mkdtempSync(join(root, 'input-')), 'bytes');
      const pane = await instance.json('new', ...options, '--', 'sh', '-c', RECORDER, file, prelude);
      await instance.waitForText(pane, 'ready');
      return { ...pane, received: () => (existsSync(file) ? readFileSync(file, 'utf8') : '') };
    },

    pane: async ({ id }) => (await instance.json('ls')).find((pane) => pane.id === id),
    read: ({ id }, ...options) => instance.ok('read', id, ...options),
    status: () => instance.json('server', 'status'),

    async waitForText(pane, text, seconds = 30) {
      const { code, stderr } = await instance.run('wait', pane.id, '--text', text, '--timeout', `${seconds}`);
      if (code !== 0) throw new Error(`${stderr}The screen:\n${await instance.read(pane)}`);
    },

    /** Kills the `pid` or the `keeperPid`, and returns once another has taken its place. */
    async kill(which = 'pid') {
      const victim = (await instance.status())[which];
      process.kill(victim, 'SIGKILL');
      await expect.poll(async () => (await instance.status())[which]).not.toBe(victim);
    },

    /** An API client in this process, online, which reconnects as every client does. */
    async client(label = 'a test') {
      await instance.ok('ls');
      const client = new Client(async () => {
        const connection = await dialLocal({ socket: join(instance.state, 'server.sock') }, label);
        if (!connection) throw new Error('No server.');
        return connection;
      });
      clients.push(client);
      await expect.poll(() => client.getSnapshot().status).toBe('online');
      return client;
    },
  };

  onTestFinished(async () => {
    for (const client of clients) client.close();
    const stopped = await instance.run('server', 'stop', '--yes');
    const logFile = join(instance.state, 'server.log');
    const log = existsSync(logFile) ? readFileSync(logFile, 'utf8') : '';
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    expect(stopped.code, stopped.stderr).toBe(0);
    if (!instance.expectsErrors)
      expect(log.split('\n').filter((line) => line && !line.includes(' started: '))).toEqual([]);
  });
  return instance;
}
