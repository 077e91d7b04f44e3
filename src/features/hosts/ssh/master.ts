import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { processes, signal } from '../../../platform/processes.ts';
import { type Environment, findProgram } from '../../../platform/programs.ts';
import { needsWsl, SYSTEM } from '../../../platform/system.ts';
import { withSocketAddress } from '../../../platform/unix-socket.ts';
import { type Asking, type HostRecord, NeedsUser } from '../route.ts';
import { takeQuestions } from './askpass.ts';

/** By way of the folder that ssh runs in, since the whole path may be too long for a socket. */
export const CONTROL = './control';

const POLL_MS = 20;
const COMMAND_MS = 60_000;

/** What would make the master anything but a connection that others share. */
const AS_MASTER = [
  'ControlPersist=no',
  'RemoteCommand=none',
  'RequestTTY=no',
  'PermitLocalCommand=no',
  'ClearAllForwardings=yes',
  'StreamLocalBindUnlink=yes',
  'StreamLocalBindMask=0177',
  'GatewayPorts=no',
  'Compression=yes',
];

/** For what the user's own config leaves off, which ssh then prints like this. */
const UNLESS_SET = {
  'serveraliveinterval 0': ['ServerAliveInterval=4', 'ServerAliveCountMax=3'],
  'connecttimeout none': ['ConnectTimeout=10'],
};

/** It uses the master or fails. With no config, it sends no variable of this machine. */
const AS_CLIENT = ['-F', '/dev/null', '-S', CONTROL, '-o', 'ProxyCommand=false'];

const REFUSED =
  /Permission denied|Host key verification failed|Too many authentication failures|Bad configuration|Can't open user config/;

const asOptions = (settings: string[]) => settings.flatMap((setting) => ['-o', setting]);

const lastLines = (text: string) => text.trim().split(/\r?\n/).slice(-20).join('\n').slice(-2000);

/** The one SSH connection to a host. It is a process of its own, which outlives the server, as panes do. */
export class Master {
  /** Ends when the master does. */
  #lifeline: Socket | undefined;
  #program = 'ssh';

  constructor(
    readonly folder: string,
    private readonly record: Pick<HostRecord, 'target' | 'sshConfig'>,
    private readonly asking: Asking,
  ) {}

  get isOpen(): boolean {
    return this.#lifeline?.destroyed === false;
  }

  /** What ssh last said. */
  get failure(): string {
    const log = join(this.folder, 'log');
    return (existsSync(log) && lastLines(readFileSync(log, 'utf8'))) || 'The connection ended.';
  }

  /** Words for the user's own ssh, up to its target. */
  get command(): string[] {
    const { sshConfig } = this.record;
    return [this.#program, ...(sshConfig ? ['-F', sshConfig] : []), '-S', CONTROL];
  }

  async closed(): Promise<void> {
    if (this.#lifeline && this.isOpen) await once(this.#lifeline, 'close').catch(() => {});
  }

  async open(): Promise<void> {
    if (!SYSTEM.posix) throw new NeedsUser(needsWsl('Hosts over SSH, which share one connection,'));
    const env = await this.asking.env();
    const program = findProgram('ssh', env);
    if (!program) throw new NeedsUser('`ssh` is not installed, or not on your PATH.');
    this.#program = program;
    if (await this.#adopt()) return;
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    await this.close();
    let cancelled = false;
    const questions = await takeQuestions(this.folder, async (...asked) => {
      const answer = await this.asking.ask(...asked);
      // Otherwise ssh would try an empty password.
      cancelled ||= answer === null && !asked[1].aborted;
      if (cancelled) await this.close();
      return answer;
    });
    try {
      const ended = await this.#spawn({ ...env, ...questions.env });
      while (!(await this.#adopt())) {
        if (cancelled) throw new NeedsUser("ssh's question was not answered.");
        if (ended()) throw new (REFUSED.test(this.failure) ? NeedsUser : Error)(this.failure);
        await sleep(POLL_MS);
      }
    } finally {
      questions.close();
    }
    writeFileSync(join(this.folder, 'log'), '');
    // An older sshd holds small packets back, unless the first session of a connection has a terminal.
    await this.#client(['-tt', 'host', 'exit']).catch(() => {});
  }

  /** Runs a script with the host's `sh`, whatever the user's shell is there, and gives what it printed. */
  async run(script: string, input?: Readable): Promise<string> {
    // Start-up files print what they like.
    const printed = await this.#client(['-T', 'host', throughAnyShell(`echo; echo ${FENCE}\n${script}`)], input);
    return printed.split(`\n${FENCE}\n`)[1] ?? '';
  }

  /** As `ssh -L` takes it. */
  async forward(spec: string): Promise<void> {
    await this.#client(['-O', 'forward', '-L', spec, 'host']);
  }

  async close(): Promise<void> {
    const file = join(this.folder, 'master');
    const [pid = 0, started] = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8') || '[]') : [];
    // Its group has any jump host's ssh too.
    if (pid && processes.one(pid)?.started === started) signal(-pid, 'SIGTERM');
    this.#lifeline?.destroy();
    for (const name of ['master', 'control']) rmSync(join(this.folder, name), { force: true });
  }

  async #adopt(): Promise<boolean> {
    if (!existsSync(join(this.folder, CONTROL))) return false;
    const socket = withSocketAddress(join(this.folder, CONTROL), (path) => connect(path));
    this.#lifeline = socket.on('error', () => {}).resume();
    return once(socket, 'connect').then(
      () => true,
      () => false,
    );
  }

  /** Gives whether it has ended. */
  async #spawn({ PADDOCK_PANE, PADDOCK_CREDENTIAL, ...env }: Environment): Promise<() => boolean> {
    const [program = '', ...args] = this.command;
    const target = ['--', this.record.target];
    const inForce = await this.#execute([...args, '-G', ...target], env).catch(({ message }) => {
      throw new NeedsUser(message);
    });
    const added = Object.entries(UNLESS_SET).flatMap(([off, settings]) =>
      inForce.split('\n').includes(off) ? settings : [],
    );
    rmSync(join(this.folder, 'log'), { force: true });
    const log = openSync(join(this.folder, 'log'), 'a', 0o600);
    const master = spawn(program, [...args, '-M', '-N', ...asOptions([...AS_MASTER, ...added]), ...target], {
      cwd: this.folder,
      env,
      detached: true,
      stdio: ['ignore', 'ignore', log],
    });
    closeSync(log);
    await once(master, 'spawn');
    master.unref();
    writeFileSync(join(this.folder, 'master'), JSON.stringify([master.pid, processes.one(master.pid ?? 0)?.started]));
    return () => master.exitCode !== null || master.signalCode !== null;
  }

  #client(args: string[], input?: Readable): Promise<string> {
    return this.#execute([...AS_CLIENT, ...args], { PATH: '/usr/bin:/bin', TERM: 'dumb' }, input);
  }

  #execute(args: string[], env: Environment, input?: Readable): Promise<string> {
    return new Promise((resolve, reject) => {
      const options = { cwd: this.folder, env, timeout: input ? 0 : COMMAND_MS };
      const child = execFile(this.#program, args, options, (error, stdout, stderr) =>
        error ? reject(new Error(lastLines(stderr) || 'The host did not answer.')) : resolve(stdout),
      );
      child.stdin?.on('error', () => {});
      if (input && child.stdin) input.pipe(child.stdin);
      else child.stdin?.end();
    });
  }
}

const FENCE = 'paddock-says';

/** A command for `sh` that any login shell passes on unchanged, though each has its own rules for quotes. */
export function throughAnyShell(script: string): string {
  const octal = (byte: string) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
  const encoded = Buffer.from(script)
    .toString('latin1')
    .replace(/^-|[^\w ./=:,+-]/g, octal);
  return `exec /bin/sh -c 'eval "$(printf "${encoded}")"'`;
}
