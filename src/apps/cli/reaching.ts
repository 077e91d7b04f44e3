// Brings another host online for a command, and puts ssh's questions to the user on the way.

import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import type { Command } from 'commander';
import { Client } from '../../client/client.ts';
import { type Connection, disconnected } from '../../client/connection.ts';
import { dialLocal } from '../../client/local.ts';
import { dialHost } from '../../client/reach.ts';
import { instancePaths } from '../../platform/paths.ts';
import type { Reach } from '../../protocol/contract/hosts.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { HostQuestion } from '../../protocol/host.ts';
import { printableLines } from '../../protocol/text.ts';
import { connectHere, LABEL, talkTo } from './connect.ts';
import { warn } from './output.ts';
import { aimAt } from './target.ts';

/** These act on this machine's own files. */
const ONLY_HERE = /^(service|completion|mcp|open|tui plan|server restart|upgrade|uninstall|demo)\b/;

const STARTS_NONE = /^server (status|stop)$/;

const WITH_A_PANE = /^(read|send|keys|wait|attach|stop|rename|prompt|explain)$/;

function ask({ text, secret }: HostQuestion): Promise<string | null> {
  process.stderr.write(`${printableLines(text)} `);
  const output = secret ? new Writable({ write: (_, __, done) => done() }) : undefined;
  const lines = createInterface({ input: process.stdin, output, terminal: secret });
  return new Promise<string | null>((resolve) => {
    lines.on('line', resolve).on('close', () => resolve(null));
  }).finally(() => {
    lines.close();
    if (secret) process.stderr.write('\n');
  });
}

/** Runs `work`, and meanwhile shows that host's progress and questions. No flag answers one. */
export async function attending<T>(name: string, work: () => Promise<T>): Promise<T> {
  const client = new Client(async () => (await dialLocal(instancePaths(), LABEL)) ?? Promise.reject(disconnected()));
  const seen = new Set<string>();
  let unanswered: string | undefined;
  const isNew = (id: string) => !seen.has(id) && seen.add(id);
  client.subscribe(async () => {
    const { question, status, detail } = client.getSnapshot().state.hosts[name.toLowerCase()] ?? {};
    if (detail && (status === 'installing' || status === 'online') && isNew(detail)) warn(`${detail}…`);
    if (!question || !isNew(question.id)) return;
    if (!process.stdin.isTTY) unanswered = question.text;
    const text = process.stdin.isTTY ? await ask(question) : null;
    await client.api.hosts.answer({ name, question: question.id, text }).catch(() => {});
  });
  try {
    return await work();
  } catch (error) {
    if (unanswered === undefined) throw error;
    throw new PaddockError('refused', `ssh has a question, and there is no terminal to ask it on:\n${unanswered}`);
  } finally {
    client.close();
  }
}

export async function bringOnline({ api }: Connection, name: string, { start = true } = {}): Promise<Reach> {
  const known = await api.hosts.reach({ name });
  if (known.host.status === 'online') return known;
  const host = await attending(name, () =>
    api.hosts.connect({ name, start, env: process.env as Record<string, string> }),
  );
  if (host.status === 'online') return { ...known, host };
  throw new PaddockError(
    'refused',
    `Paddock is not installed on ${host.name}. \`paddock host upgrade ${host.name}\` installs it.`,
  );
}

/** A connection to that host's own server. */
export async function connectToHost(local: Connection, name: string): Promise<Connection> {
  const reach = await bringOnline(local, name);
  if (reach.host.kind === 'plain')
    throw new PaddockError('refused', `${name} is a plain host, with no server of its own.`);
  return (await dialHost(reach, instancePaths(), LABEL)) ?? Promise.reject(unanswering(name));
}

const unanswering = (name: string) => new PaddockError('refused', `${name} is offline: it has just stopped answering.`);

const pathOf = (command: Command): string =>
  command.parent?.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();

/** Makes `connect` give that host, for the command that is about to run. */
export async function aimCommandAt(name: string, directory: string | undefined, command: Command): Promise<void> {
  const path = pathOf(command);
  if (ONLY_HERE.test(path))
    throw new PaddockError(
      'refused',
      `\`paddock ${path}\` acts on the machine that it runs on, so it takes no --host.${path === 'server restart' ? ` \`paddock host upgrade ${name}\` restarts that one.` : ''}`,
    );
  const local = await connectHere();
  const reach = await bringOnline(local, name, { start: !STARTS_NONE.test(path) });
  if (reach.host.kind !== 'plain') {
    const connection = await dialHost(reach, instancePaths(), LABEL);
    if (!connection) throw unanswering(name);
    aimAt({ reach, directory, home: connection.welcome.home });
    talkTo(connection);
    return;
  }
  aimAt({ reach, directory, home: undefined });
  if (!WITH_A_PANE.test(path) && path !== 'new' && path !== 'ls')
    throw new PaddockError(
      'refused',
      `${name} is a plain host, which has only panes. \`paddock ${path}\` needs Paddock installed there.`,
    );
  if (!WITH_A_PANE.test(path)) return;
  const [operand]: (string | string[])[] = command.processedArgs;
  for (const pane of typeof operand === 'string' ? operand.split(',') : (operand ?? [])) {
    if ((await local.api.panes.get({ pane: pane.trim() })).plainHost !== reach.host.name)
      throw new PaddockError('not-found', `There is no pane "${pane}" on ${name}.`);
  }
}
