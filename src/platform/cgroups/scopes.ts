// Limits by way of the user's systemd: a scope for each command, in a slice for limits that are shared.

import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type Environment, findProgram } from '../programs.ts';
import type { Limits } from './limits.ts';

const SCOPE = ['-q', '--user', '--scope', '--collect'];

/** Versions that know these would otherwise expand a `$` in the command, and end the whole scope at one memory kill. */
const WHERE_KNOWN = ['--expand-environment=no', '--property=OOMPolicy=continue'];

const knownFlags = new Map<string, string[]>();

const succeeds = ([program = '', ...args]: string[]) =>
  promisify(execFile)(program, args, { timeout: 10_000 }).then(
    () => true,
    () => false,
  );

const propertiesOf = ({ memoryMb, pids, cpus }: Limits) => [
  `MemoryMax=${memoryMb}M`,
  'MemorySwapMax=0',
  `TasksMax=${pids}`,
  `CPUQuota=${cpus ? `${Math.floor(cpus * 100)}%` : ''}`,
];

async function flagsOf(run: string[]): Promise<string[] | null> {
  const key = run.join(' ');
  if (!knownFlags.has(key)) {
    const tried = [[], ...WHERE_KNOWN.map((flag) => [flag])];
    const [works, ...known] = await Promise.all(
      tried.map((flags) => succeeds([...run, ...flags, '/bin/sh', '-c', ':'])),
    );
    if (works)
      knownFlags.set(
        key,
        WHERE_KNOWN.filter((_, index) => known[index]),
      );
  }
  return knownFlags.get(key) ?? null;
}

/** Words that run a command in a new scope. Null without a user manager that answers. */
export async function inScope(name: string, limits: Limits, env: Environment): Promise<string[] | null> {
  const { XDG_RUNTIME_DIR: runtime } = env;
  const [program, control] = ['systemd-run', 'systemctl'].map((tool) => findProgram(tool, env));
  if (!program || !control || !runtime || !existsSync(join(runtime, 'systemd', 'private'))) return null;
  const withManager = ['/usr/bin/env', `XDG_RUNTIME_DIR=${runtime}`];
  const run = [...withManager, program, ...SCOPE];
  const flags = await flagsOf(run);
  if (!flags) return null;
  const { within } = limits;
  const slice = within && `${within.name}.slice`;
  if (slice)
    await succeeds([
      ...withManager,
      control,
      '--user',
      'set-property',
      '--runtime',
      slice,
      ...propertiesOf(within.limits),
    ]);
  return [
    ...run,
    ...flags,
    `--description=${name}`,
    ...(slice ? [`--slice=${slice}`] : []),
    ...propertiesOf(limits).map((property) => `--property=${property}`),
    '--',
  ];
}
