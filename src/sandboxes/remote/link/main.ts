// Stands in, on this process's terminal or pipes, for a command in a remote sandbox. It is a process of its own, so it
// outlives the server. Its arguments are a file that describes the sandbox, and the command. With no command, it
// rejoins the one that an earlier link started.

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { messageOf } from '../../../protocol/errors.ts';
import { Channel } from '../channel.ts';
import { ENGINES } from '../engines.ts';
import { Streams } from '../streams.ts';
import { LogArrivals, ReportArrivals } from './arrivals.ts';
import { stayConnected } from './connecting.ts';
import { type Description, LOST, MEMORY_MARK, REJOIN } from './description.ts';

/** The image's own stay. */
const NOT_PASSED = /^(PATH|PWD|OLDPWD|SHLVL|_)$/;

/** All streams' windows together come to less. Only a sandbox that asks and never reads gets here. */
const MOST_BACKLOG = 320 * 2 ** 20;

const [FAILED, KILLED] = [125, 137];

const [file = '', ...command] = process.argv.slice(2);
const description: Description = JSON.parse(readFileSync(file, 'utf8'));
const { kind, folder, cwd, terminal, copies, reports, logs } = description;
const { stdin, stdout, stderr } = process;
const rejoins = command.length === 0;
// The proxy's socket is named from here, since its whole path may be too long for one.
process.chdir(folder);

const channel = new Channel();
const streams = new Streams(channel, 1, (stream) =>
  pipeline(stream, connect({ path: 'net/proxy', allowHalfOpen: true }), stream, () => {}),
);
const stdio = terminal ? null : streams.open({ to: 'stdio' });
const arrivals = {
  reports: reports ? new ReportArrivals(reports, (name, reply) => channel.send({ type: 'reply', name }, reply)) : null,
  logs: logs && new LogArrivals(logs),
};
let exited = false;

const size = () => ({ cols: stdout.columns, rows: stdout.rows });

function end(code: number, forMemory: boolean): void {
  rmSync(REJOIN.due, { force: true });
  if (forMemory) writeFileSync(MEMORY_MARK, '');
  stdout.write('', () => process.exit(code));
}

function fail(cause: string, forMemory = false): void {
  writeFileSync(LOST, cause);
  // It goes below whatever the program had drawn.
  stderr.write(terminal ? `\x1b[0m\x1b[r\x1b[999B\r\nPaddock: ${cause}\r\n` : `${cause}\n`);
  end(forMemory ? KILLED : FAILED, forMemory);
}

async function copyIn({ from, to }: Description['copies'][number]): Promise<void> {
  const names = readdirSync(from, { withFileTypes: true }).flatMap((entry) => (entry.isSocket() ? [] : entry.name));
  if (names.length === 0) return;
  const tar = spawn('tar', ['-cf', '-', '--null', '-T', '-'], { cwd: from, stdio: ['pipe', 'pipe', 'ignore'] });
  tar.stdin.end(names.map((name) => `./${name}\0`).join(''));
  const answer = text(tar.stdout.pipe(streams.open({ to: 'unpack', folder: to })));
  const [[code], complaint] = await Promise.all([once(tar, 'exit'), answer]);
  if (code !== 0 || complaint) throw new Error(`${from} could not be copied in. ${complaint.slice(0, 500)}`);
}

async function start(): Promise<void> {
  await Promise.all(copies.map(copyIn));
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !NOT_PASSED.test(name)));
  channel.send({ type: 'start', command, cwd, env, size: terminal ? size() : null, reports, logs });
  if (stdio) stdin.pipe(stdio).pipe(stdout, { end: false });
}

function passKeysOn(): void {
  if (!rejoins) copyFileSync(REJOIN.script, REJOIN.due);
  stdin.on('data', (keys) => channel.sendOnce({ type: 'input' }, keys));
  stdout.on('resize', () => channel.send({ type: 'resize', size: size() }));
  channel.send({ type: 'resize', size: size() });
}

channel.on('message', (message, body) => {
  if (channel.backlog > MOST_BACKLOG) throw new Error('the sandbox does not read what it is sent');
  if (message.type === 'output') stdout.write(body);
  else if (message.type === 'errors') stderr.write(body);
  else if (message.type === 'started' && terminal && stdin.listenerCount('data') === 0) passKeysOn();
  else if (message.type === 'report') arrivals.reports?.add({ ...message, at: message.at - channel.skewMs }, body);
  else if (message.type === 'log') {
    try {
      arrivals.logs?.add(message, body);
    } catch {
      // A folder there may have become a file. That costs a log, and must not cost the agent.
    }
  } else if (message.type === 'exit') {
    channel.sendOnce({ type: 'bye' });
    exited = true;
    const leave = () => end(Number(message.code) & 255, message.killedForMemory === true);
    if (stdio) finished(stdio, { writable: false }).then(leave, leave);
    else leave();
  }
});

for (const stream of [stdin, stdout]) stream.on('error', () => {});
rmSync(LOST, { force: true });
if (terminal) {
  stdin.setRawMode(true);
  // The terminal there has already done all that is to be done to line ends.
  spawnSync('stty', ['-opost'], { stdio: ['inherit', 'ignore', 'ignore'] });
}
// Keys that are typed before it has rejoined go nowhere.
if (rejoins) passKeysOn();
else start().catch((error) => fail(messageOf(error)));
const { cause, forMemory } = await stayConnected(await ENGINES[kind](), description, channel, { rejoins }).catch(
  (error) => ({ cause: `The link to the sandbox failed: ${messageOf(error)}`, forMemory: false }),
);
if (!exited) fail(cause, forMemory);
