import { once } from 'node:events';
import { closeSync, constants, mkdtempSync, openSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished } from 'vitest';
import { findProgram, testWith } from '../../tests/rig/programs.ts';
import { mapFile, openPty } from '../platform/syscalls.ts';
import { readEnding } from './ending.ts';
import { Pty } from './pty.ts';
import { spawnWrapped } from './wrapper.ts';

function startUnder(shell, program) {
  const cwd = mkdtempSync(join(tmpdir(), 'paddock-'));
  const [sh, file] = [join(cwd, 'sh'), join(cwd, 'ending')];
  symlinkSync(findProgram(shell), sh);
  const { master, slavePath } = openPty();
  const slave = openSync(slavePath, constants.O_RDWR | constants.O_NOCTTY);
  const child = spawnWrapped({ cwd, env: { PATH: '/usr/bin:/bin' }, ...program }, { slave, slavePath }, file, sh);
  closeSync(slave);
  const [pty, outputBuffer] = [new Pty(master), mapFile(null, 4096)];
  let output = '';
  pty.onReadable = () => {
    const count = pty.read(outputBuffer.address, outputBuffer.bytes.length);
    if (count < 0) pty.close();
    else output += outputBuffer.bytes.toString('utf8', 0, count);
  };
  onTestFinished(() => {
    pty.close();
    rmSync(cwd, { recursive: true });
  });
  return {
    pty,
    pid: child.pid,
    output: () => output,
    shows: (text) => expect.poll(() => output, { timeout: 10_000, interval: 10 }).toContain(text),
    type: (text) => pty.write(Buffer.from(text)),
    ending: once(child, 'exit').then(() => readEnding(file)),
  };
}

const asking = (name) => ['/bin/sh', '-c', `echo ${name}?; read -r line; echo "${name} got $line" >&2; exit 3`];

// The bash of macOS is too old, and dash is used there.
describe.each(process.platform === 'darwin' ? ['dash'] : ['dash', 'bash'])('where sh is %s', (shell) => {
  const test = testWith(shell);

  test('the agent has the terminal, and after Ctrl-C so has the shell', async () => {
    const pane = startUnder(shell, { command: asking('agent'), fallback: ['/bin/cat'] });
    await pane.shows('agent?');
    expect([0, pane.pid]).not.toContain(pane.pty.foreground);
    pane.type('\x03');
    await pane.shows('7501;paddock');
    await expect
      .poll(() => pane.type('x\n') ?? pane.output(), { timeout: 10_000, interval: 200 })
      .toContain('x\r\nx\r\n');
    pane.type('\x04');
    expect(await pane.ending).toMatchObject({ ended: 'exit', code: 0 });
  });

  test('a job that is suspended goes on, and the wrapper says nothing of it', async () => {
    const pane = startUnder(shell, { command: ['/bin/sh', '-c', 'kill -TSTP $$; echo on; read -r _; exit 3'] });
    await pane.shows('on');
    pane.type('\n');
    expect(await pane.ending).toMatchObject({ ended: 'exit', code: 3 });
    expect(pane.output()).not.toMatch(/Stopped|exec/);
  });

  test('a job that is killed leaves its code, and no message', async () => {
    const pane = startUnder(shell, { command: ['/bin/sh', '-c', 'kill -KILL $$'] });
    expect(await pane.ending).toMatchObject({ ended: 'exit', code: 137 });
    await pane.shows('7501;paddock');
    expect(pane.output()).toBe('\x1b]7501;paddock\x07');
  });
});
