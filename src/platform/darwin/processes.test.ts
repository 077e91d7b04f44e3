import { expect, test } from 'vitest';
import { darwinProcesses } from './processes.ts';

/** Lays out C fields one after another. Each is `[bytes, value]`, and a missing value is zero. */
function struct(...fields) {
  return Buffer.concat(
    fields.map(([size, value = 0]) => {
      const bytes = Buffer.alloc(size);
      if (typeof value === 'string') bytes.write(value);
      else if (value) bytes.writeUIntLE(value, 0, Math.min(size, 6));
      return bytes;
    }),
  );
}

const ints = (...values) => struct(...values.map((value) => [4, value]));
const vnode = (path) => struct([136], [4], [4], [8], [1024, path]);

const taskAllInfo = (status) =>
  Buffer.concat([
    ints(0, status, 0, 70, 60, 501, 20, 501, 20, 501, 20, 0),
    struct([16, 'node'], [32, 'node']),
    ints(9, 65, 0, 0, 0, 0),
    struct([8, 1_700_000_000], [8, 250_000]),
    struct([8, 2 ** 40], [8, 2 ** 33], [8, 48_000_000], [8, 24_000_000], [64]),
  ]);

const answers = {
  '70 2': taskAllInfo(2),
  '71 2': taskAllInfo(5),
  '60 13': Buffer.concat([ints(60, 50, 60, 2), struct([16, 'sudo'], [32])]),
  '70 9': Buffer.concat([vnode('/private/tmp/é'), vnode('/')]),
  '70 1': ints(1, 2, 5, 1),
};

const tableWith = (strings = '') =>
  darwinProcesses({
    nanosecondsPerTick: 125 / 3,
    listPids: (type, of) => (type === 1 ? ints(71, 70, 60, 0) : of === 70 ? ints(71) : ints(70)),
    pidInfo: (pid, flavor) => answers[`${pid} ${flavor}`] ?? null,
    fdInfo: (_, fd) => Buffer.concat([struct([24]), vnode(`/file-${fd}`)]),
    session: () => 50,
    startingStrings: () => Buffer.concat([ints(3), Buffer.from(`/usr/local/bin/node\0\0\0\0\0${strings}`)]),
  });

test("processes are listed without zombies, and another user's with what little is told", () => {
  expect(tableWith().all()).toMatchObject([
    {
      pid: 70,
      parent: 60,
      group: 65,
      session: 50,
      name: 'node',
      startedAt: 1_700_000_000_250,
      cpuSeconds: expect.closeTo(3),
      residentBytes: 2 ** 33,
    },
    { pid: 60, parent: 50, group: 60, name: 'sudo', cpuSeconds: 0 },
  ]);
  expect([60, 70].map(tableWith().hasChildren)).toEqual([true, false]);
});

test('a directory and open files are read, but not sockets', () => {
  expect([70, 99].map(tableWith().cwd)).toEqual(['/private/tmp/é', '']);
  expect(tableWith().openFiles(70)).toEqual(['/file-5']);
});

test('arguments keep their spaces, and one is never taken for a variable', () => {
  const table = tableWith('node\0my script.js\0PANE=no\0HOME=/Users/a b\0PANE=yes\0');
  expect(table.arguments(70)).toEqual(['node', 'my script.js', 'PANE=no']);
  expect(['HOME', 'PANE', 'PAN'].map((name) => table.variable(70, name))).toEqual(['/Users/a b', 'yes', undefined]);
});

test('a process that has written a title over its arguments keeps its variables', () => {
  const table = tableWith(`claude${'\0'.repeat(20)}PANE=yes\0`);
  expect([table.arguments(70), table.variable(70, 'PANE')]).toEqual([['claude'], 'yes']);
});
