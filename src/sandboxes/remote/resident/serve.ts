import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Spool } from '../../../agents/signals/spool.ts';
import { announce } from '../../network/announce.ts';
import { Channel } from '../channel.ts';
import type { Start } from '../messages.ts';
import { Streams } from '../streams.ts';
import { runOnPipes, Terminal, wasStarved } from './command.ts';
import { LogSender } from './logs.ts';

const LOG_EVERY_MS = 500;

async function listen(path: string, accept: (socket: Socket) => void): Promise<void> {
  rmSync(path, { force: true });
  await once(createServer({ allowHalfOpen: true }, accept).listen(path), 'listening');
}

/** It answers with what went wrong, if anything did. */
async function unpack(stream: Duplex, folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const tar = spawn('tar', ['-xf', '-'], { cwd: folder });
  stream.pipe(tar.stdin.on('error', () => stream.resume()));
  const [[code], complaint] = await Promise.all([once(tar, 'exit'), text(tar.stderr)]);
  stream.end(code === 0 ? '' : complaint || `tar exited with code ${code}.`);
}

class Resident {
  readonly channel = new Channel();
  readonly streams = new Streams(this.channel, -1, (stream, purpose) => {
    if (purpose.to === 'unpack') unpack(stream, purpose.folder).catch((error) => stream.end(`${error}`));
    else this.#stdio = stream;
  });
  #stdio: Duplex | undefined;
  #terminal: Terminal | undefined;
  #spool: Spool | undefined;
  #logs: LogSender | undefined;

  constructor() {
    const { channel } = this;
    channel.on('message', (message, body) => {
      if (message.type === 'start') void this.#run(message);
      else if (message.type === 'input') this.#terminal?.type(body);
      else if (message.type === 'resize') this.#terminal?.resize(message.size);
      else if (message.type === 'reply') this.#spool?.reply(`${message.name}@`, `${body}`);
      else if (message.type === 'bye') process.exit(0);
    });
  }

  async #run(start: Start): Promise<void> {
    const code = await this.#runCommand(start).catch((error) => {
      this.channel.send({ type: 'errors' }, Buffer.from(`The command could not start: ${error.message}\r\n`));
      this.#stdio?.end();
      return 125;
    });
    this.#sendReports();
    while (this.#logs?.send({ all: true }) === false) await sleep(LOG_EVERY_MS);
    this.channel.send({ type: 'exit', code, killedForMemory: code !== 0 && wasStarved() });
  }

  async #runCommand(start: Start): Promise<number> {
    const { channel } = this;
    const { size, reports, logs } = start;
    if (reports) this.#spool = new Spool(reports, () => this.#sendReports());
    if (logs) {
      this.#logs = new LogSender(channel, logs);
      setInterval(() => channel.connected && this.#logs?.send({ all: true }), LOG_EVERY_MS);
    }
    if (!size) return runOnPipes(start, channel, this.#stdio as Duplex);
    // A title or a status makes the server look at reports and the log, so those must be there first.
    this.#terminal = new Terminal({ ...start, size }, channel, (output) => {
      if (!output.includes('\x1b]')) return;
      this.#logs?.send({ all: false });
      this.#sendReports();
    });
    channel.send({ type: 'started' });
    return this.#terminal.exitCode;
  }

  #sendReports(): void {
    const spool = this.#spool;
    spool?.drain(({ id, at, payload, awaitsReply }) => {
      const name = id.replace(/@.*/, '');
      this.#logs?.send({ all: false });
      this.channel.send({ type: 'report', name, at, awaitsReply }, Buffer.from(JSON.stringify(payload) ?? ''));
    });
  }
}

/** Listens for links, and for the relay, in the current folder. */
export async function serve(socket: string): Promise<void> {
  // The command may do anything to the folders that are read here.
  process.on('uncaughtException', () => {});
  const { channel, streams } = new Resident();
  await listen(socket, (link) => void channel.attach(link).catch(() => {}));
  await listen('proxy', (client) => pipeline(client, streams.open({ to: 'proxy' }), client, () => {}));
  announce(process.pid);
}
