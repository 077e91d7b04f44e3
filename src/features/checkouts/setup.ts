// What a project asks for in each new checkout. None of it applies until the user has trusted those very settings.

import { mkdirSync } from 'node:fs';
import { cp, readFile, rename, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { quote } from 'shlex';
import { digestOf } from '../../git/changes.ts';
import { asText, type Git } from '../../git/git.ts';
import { readConfigFile } from '../../platform/config/parse.ts';
import { isThere } from '../../platform/paths.ts';
import type { Environment } from '../../platform/programs.ts';
import { checkoutRoot, PROJECT_CONFIG } from '../../platform/project.ts';
import type { Table } from '../../platform/store.ts';
import { projectConfig, type WorktreeSettings } from '../../protocol/config.ts';
import type { ProjectSetup } from '../../protocol/contract/checkouts.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { CheckoutRecords } from './records.ts';

/** Below the ports that systems hand out by themselves. */
const PORTS = { first: 20_000, last: 32_000 };

export class Setups {
  constructor(
    /** The trusted digest of each project's settings, by its path. */
    private readonly trusted: Table<string>,
    /** Holds a file for each project, with the seconds that its last set-up took. */
    private readonly timesFolder: string,
  ) {}

  of(project: string): Omit<ProjectSetup, 'suggested'> {
    const settings = readConfigFile(join(project, PROJECT_CONFIG), projectConfig).worktrees;
    const digest = digestOf(JSON.stringify(settings));
    return {
      settings,
      untrusted: Object.keys(settings).length === 0 || this.trusted.get(project) === digest ? null : digest,
    };
  }

  inForce(project: string): WorktreeSettings {
    const { settings, untrusted } = this.of(project);
    return untrusted ? {} : settings;
  }

  trust(project: string, digest: string): void {
    const { untrusted } = this.of(project);
    if (untrusted && untrusted !== digest)
      throw new PaddockError('stale', `${PROJECT_CONFIG} has changed since it was shown. Read it again.`);
    if (untrusted) this.trusted.put(project, digest);
  }

  /** A set-up's line that also notes how long it took, since only the shell that runs it knows when it ends. */
  timed(project: string, line: string): string {
    mkdirSync(this.timesFolder, { recursive: true, mode: 0o700 });
    const seconds = '$(($(command -p date +%s) - paddock_began))';
    const note = `{ echo ${seconds} >${quote(this.#timeFile(project))}; } 2>/dev/null || :`;
    return `paddock_began=$(command -p date +%s)\n(\n${line}\n) || exit\n${note}`;
  }

  async lastSeconds(project: string): Promise<number> {
    return Number(await readFile(this.#timeFile(project), 'utf8').catch(() => 0));
  }

  #timeFile(project: string): string {
    return join(this.timesFolder, digestOf(project));
  }
}

/** As git's pathspecs. A folder's name stands for all that is in it. */
export const globsOf = (patterns: string[]): string[] =>
  patterns.flatMap((pattern) => [pattern, `${pattern.replace(/\/$/, '')}/**`]).map((glob) => `:(glob)${glob}`);

/** Those that match, in the project that `git` is in. */
export async function ignoredFiles(git: Git, patterns: string[]): Promise<string[]> {
  if (patterns.length === 0) return [];
  const files = await git.fields([
    '--no-literal-pathspecs',
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--',
    ...globsOf(patterns),
  ]);
  return files.map(asText);
}

/** Copies those to the same project in another checkout. */
export async function copyIgnored(git: Git, patterns: string[], target: string): Promise<void> {
  for (const file of await ignoredFiles(git, patterns)) {
    const [copy, draft] = [join(target, file), join(target, dirname(file), '.paddock-copy')];
    if (isThere(copy)) continue;
    // A copy that a crash cut short must not pass for a whole one.
    await rm(draft, { recursive: true, force: true });
    await cp(join(git.cwd, file), draft, { recursive: true });
    await rename(draft, copy);
  }
}

const isFree = (port: number) =>
  new Promise<boolean>((resolve) => {
    const server = createServer().on('error', () => resolve(false));
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)));
  });

export type Ports = { first: number; count: number };

/** A block that nothing listens on, and that no checkout has. */
export async function freePorts(count: number, records: CheckoutRecords): Promise<Ports> {
  const taken = records.all().flatMap((record) => record.ports ?? []);
  for (let first = PORTS.first; first + count <= PORTS.last; first += count) {
    if (taken.some((other) => other.first < first + count && first < other.first + other.count)) continue;
    const free = await Promise.all(Array.from({ length: count }, (_, index) => isFree(first + index)));
    if (free.every(Boolean)) return { first, count };
  }
  throw new PaddockError('limit', `No ${count} ports in a row are free between ${PORTS.first} and ${PORTS.last}.`);
}

export const portVariables = ({ first, count }: Ports): Environment => ({
  PORT: `${first}`,
  PADDOCK_PORT: `${first}`,
  PADDOCK_PORT_COUNT: `${count}`,
});

/** The variables that name the ports of the checkout that holds a directory. */
export function portsAt(records: CheckoutRecords, directory: string): Environment | undefined {
  const root = checkoutRoot(directory);
  const ports = root ? records.get(root).ports : undefined;
  return ports && portVariables(ports);
}
