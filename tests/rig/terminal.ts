import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, openSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import { Pty } from '../../src/panes/pty.ts';
import { mapFile, openPty } from '../../src/platform/syscalls.ts';
import { createXterm, textOf } from './xterm.ts';

/** Runs `paddock ARGS` as a person would: on a real pty, shown by a terminal emulator. */
export function openTerminal(instance, args, { cols = 100, rows = 30, command = instance.cli, env = {} } = {}) {
  const { master, slavePath } = openPty();
  const pty = new Pty(master);
  const slave = openSync(slavePath, constants.O_RDWR | constants.O_NOCTTY);
  pty.resize({ cols, rows });
  const child = spawn('/bin/sh', ['-c', 'exec <>"$0"; exec "$@"', slavePath, ...command, ...args], {
    cwd: instance.project,
    env: { ...instance.env, TERM: 'xterm-256color', ...env },
    detached: true,
    stdio: [slave, slave, slave],
  });
  closeSync(slave);

  const xterm = createXterm({ cols, rows });
  const landing = mapFile(null, 65536);
  const chunks = [];
  pty.onReadable = () => {
    const count = pty.read(landing.address, landing.bytes.length);
    if (count < 0) pty.close();
    if (count <= 0) return;
    chunks.push(Buffer.from(landing.bytes.subarray(0, count)));
    xterm.write(chunks.at(-1));
  };
  const exited = once(child, 'exit').then(([code]) => code);
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
    pty.close();
  });

  return {
    xterm,
    pid: child.pid,
    /** Resolves to the exit status. */
    exited,
    text: () => textOf(xterm),
    /** All the bytes that the program has written. */
    output: () => Buffer.concat(chunks).toString(),
    type: (text) => pty.write(Buffer.from(text)),
    resize(size) {
      xterm.resize(size.cols, size.rows);
      pty.resize(size);
    },
    /** Closes the window. */
    hangUp: () => pty.close(),
  };
}
