import { spawn } from 'node:child_process';
import { closeSync, constants, fstatSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { spawnKeeper } from './keeper.ts';

vi.mock('node:child_process');

test('no descriptor that the keeper is given has the number of a slot, and masters never block afterwards', () => {
  const state = mkdtempSync(join(tmpdir(), 'paddock-'));
  const [lock, pipe, ...masters] = Array.from({ length: 200 }, (_, index) => openSync(join(state, `${index}`), 'w'));
  onTestFinished(() => {
    for (const fd of [lock, pipe, ...masters]) closeSync(fd);
    rmSync(state, { recursive: true });
  });
  // Panes that came and went leave the numbers in no order.
  masters.reverse();
  const fileOf = (fd) => fstatSync(fd).ino;
  let given = [];
  vi.mocked(spawn).mockImplementation((_program, _args, { stdio }) => {
    given = stdio.map((fd) => fd !== 'ignore' && { fd, file: fileOf(fd) });
    return { unref() {} };
  });

  const byPane = new Map(masters.map((fd) => [`pane-${fd}`, fd]));
  spawnKeeper({ state, log: join(state, 'log') }, { lock, pipe, masters: byPane, env: {} });

  expect(given.filter((one) => one && one.fd < given.length)).toEqual([]);
  expect([given[0], given[3], ...given.slice(5)].map(({ file }) => file)).toEqual([pipe, lock, ...masters].map(fileOf));
  const flagsOf = (fd) => Number.parseInt(/flags:\s*(\d+)/.exec(readFileSync(`/proc/self/fdinfo/${fd}`, 'utf8'))[1], 8);
  expect(masters.filter((fd) => !(flagsOf(fd) & constants.O_NONBLOCK))).toEqual([]);
});
