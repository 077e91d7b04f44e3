import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { assertMayCall } from '../server/rights.ts';
import { listenersInNetstat } from './ports.ts';
import { withUsualNames } from './programs.ts';
import { serviceFor } from './service.ts';
import { systemOf } from './system.ts';
import { watchArrivals } from './watch.ts';

test('only Windows refuses what needs POSIX, and it points to WSL', () => {
  const assertSupported = (path, system) => assertMayCall({ rights: 'full', isPerson: () => true }, path, {}, system);
  for (const path of ['tasks.create', 'groups.pause', 'transfer.pack'].map((name) => name.split('.'))) {
    expect(() => assertSupported(path, systemOf('win32'))).toThrow(/cannot work on Windows.*WSL/);
    for (const platform of ['linux', 'darwin']) expect(() => assertSupported(path, systemOf(platform))).not.toThrow();
  }
  expect(() => assertSupported(['tasks', 'list'], systemOf('win32'))).not.toThrow();
  expect(() => serviceFor({ platform: 'win32', command: [], env: {}, uid: -1 })).toThrow('WSL');
});

test('on Windows an environment gains HOME, and has one PATH', () => {
  const env = { Path: 'old', PATH: 'new', UserProfile: 'C:\\me' };
  expect(withUsualNames(env, systemOf('win32'))).toEqual({ HOME: 'C:\\me', PATH: 'new', UserProfile: 'C:\\me' });
  expect(withUsualNames(env, systemOf('darwin'))).toEqual(env);
});

test('where watches can miss a change, a folder is looked at as well', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'paddock-'));
  const names = [];
  const stop = watchArrivals(folder, (name) => names.push(name), systemOf('darwin'));
  onTestFinished(() => {
    stop();
    rmSync(folder, { recursive: true });
  });
  await expect
    .poll(() => writeFileSync(join(folder, `${names.length}`), '') ?? names, { timeout: 10_000 })
    .toContain(null);
});

test("Windows's listeners are read in any language", () => {
  const rows = [
    '  TCP    0.0.0.0:3000           0.0.0.0:0              ABHÖREN         41',
    '  TCP    127.0.0.1:3000         127.0.0.1:50           HERGESTELLT     41',
    '  TCP    [::1]:5173             [::]:0                 LISTENING       42',
    '  UDP    0.0.0.0:53             *:*                                    43',
  ];
  expect(listenersInNetstat(rows.join('\r\n'))).toEqual([
    { pid: 41, port: 3000 },
    { pid: 42, port: 5173 },
  ]);
});
