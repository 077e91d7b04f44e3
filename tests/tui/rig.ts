import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { createInstance } from '../rig/instance.ts';
import { openTerminal } from '../rig/terminal.ts';
import { rowsOf } from '../rig/xterm.ts';

export const PREFIX = '\x07';
export const WIDE = { cols: 120, rows: 32 };

/** It prints what is added to its `say` file, adds what it is sent to its `heard` file, and exits on Ctrl-d. */
const STAND_IN = `#!${process.execPath}
const fs = require('node:fs');
const file = (ending) => process.env.HOME + '/' + process.env.PADDOCK_PANE + '.' + ending;
let said = 0;
process.stdin.setRawMode(true).on('data', (bytes) => bytes[0] === 4 ? process.exit() : fs.appendFileSync(file('heard'), bytes));
fs.appendFileSync(file('say'), '');
const say = () => { const all = fs.readFileSync(file('say')); process.stdout.write(all.subarray(said)); said = all.length; };
fs.watch(file('say'), say);
process.stdout.write('\\x1b[?2004hready\\r\\n');
say();
`;

/** An instance whose login PATH has scripted stand-ins for Claude Code and Codex, and no other agent. */
export function createProject(options = {}) {
  const instance = createInstance(options);
  for (const agent of ['claude', 'codex']) writeFileSync(join(instance.bin, agent), STAND_IN, { mode: 0o755 });
  instance.env.PATH = `${instance.bin}:/usr/bin:/bin`;
  writeFileSync(join(instance.home, '.profile'), `PATH='${instance.env.PATH}'\n`);
  return instance;
}

export function standIn(instance, pane) {
  const file = (ending) => join(instance.home, `${pane.id}.${ending}`);
  const say = (text) => writeFileSync(file('say'), text, { flag: 'a' });
  return {
    ...pane,
    say,
    heard: () => (existsSync(file('heard')) ? readFileSync(file('heard'), 'utf8') : ''),
    report: (state, { kind = '', message = '' } = {}) =>
      say(`\x1b]7501;state=${state}:app=claude-code:kind=${kind}:msg=${Buffer.from(message).toString('base64')}\x07`),
  };
}

export async function startWorker(instance, name) {
  const pane = await instance.json('tui', 'start-worker', '--agent', 'claude', '--name', name);
  await instance.waitForText(pane, 'ready');
  return standIn(instance, pane);
}

/** Outside any group. */
export async function startAgent(instance, name) {
  const pane = await instance.json('new', '--agent', 'claude', '--name', name);
  await instance.waitForText(pane, 'ready');
  return standIn(instance, pane);
}

export function openTui(instance, args = [], options = {}) {
  const terminal = openTerminal(instance, args, { ...WIDE, ...options });
  const tui = {
    ...terminal,
    rows: () => rowsOf(terminal.xterm),
    status: () => tui.rows().at(-1).replace(/\s+/g, ' '),
    command: (key) => terminal.type(PREFIX + key),
    shows: (text) => expect.poll(terminal.text).toContain(text),
    lacks: (text) => expect.poll(terminal.text).not.toContain(text),
    statusIs: (text) => expect.poll(tui.status).toContain(text),
    async control(key = 'c') {
      tui.command(key);
      await tui.statusIs('CONTROL READY INPUT ON');
    },
    /** In cells from 0. */
    mouse: (code, x, y, final = 'M') => terminal.type(`\x1b[<${code};${x + 1};${y + 1}${final}`),
    /** For an inbox item that has just taken another's place, and so takes no key yet. */
    async pressUntil(keys, isDone) {
      const press = async () => {
        if (await isDone()) return true;
        terminal.type(keys);
        return false;
      };
      await expect.poll(press, { interval: 600 }).toBe(true);
    },
    /** On the first place that has the text, once one has. */
    async click(text, button = 0) {
      await tui.shows(text);
      const y = tui.rows().findIndex((row) => row.includes(text));
      for (const final of 'Mm') tui.mouse(button, tui.rows()[y].indexOf(text), y, final);
    },
    copied: () =>
      [...terminal.output().matchAll(/\x1b\]52;c;(.*?)\x07/g)].map(([, text]) =>
        Buffer.from(text, 'base64').toString(),
      ),
  };
  return tui;
}

/** A terminal workspace whose main agent, a stand-in, is ready. */
export async function openWithMain({ config = '', ...options } = {}) {
  const instance = createProject({ config });
  const tui = openTui(instance, ['--agent', 'claude', '--yes'], options);
  await tui.shows('ready');
  const [pane] = await instance.json('ls');
  return { instance, tui, main: standIn(instance, pane) };
}

/** Has a stand-in name its conversation, by its log. */
export async function announce(instance, pane, log) {
  pane.say(`\x1b]1337;SetUserVar=log=${Buffer.from(log.path).toString('base64')}\x07`);
  await expect.poll(() => instance.pane(pane)).toMatchObject({ conversation: log.id });
}
