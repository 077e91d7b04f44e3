// Projects for the rows that make checkouts and merge: Paddock's own, and a generated one with the same dependencies.

import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { CHECKOUT } from '../checkout.ts';
import type { Paddock } from '../multiplexers/paddock.ts';
import type { Scratch } from '../rig/scratch.ts';
import type { Random } from './random.ts';

/** With no build, and from the cache, which is the least that it can take. */
export const INSTALL = 'npm ci --ignore-scripts --prefer-offline --no-audit --no-fund';

const FILES_PER_FOLDER = 25;

export class Project {
  private constructor(
    private readonly paddock: Paddock,
    readonly scratch: Scratch,
    readonly path: string,
    readonly label: string,
  ) {}

  /** Starts an instance too. With no count of `files` to generate, it is a clone of Paddock's repository. */
  static async create(paddock: Paddock, scratch: Scratch, random: Random, files?: number): Promise<Project> {
    const { npm_config_cache = join(homedir(), '.npm'), NODE_EXTRA_CA_CERTS } = process.env;
    Object.assign(scratch.env, { npm_config_cache }, NODE_EXTRA_CA_CERTS && { NODE_EXTRA_CA_CERTS });
    scratch.env.PATH = `${scratch.path('bin')}:${dirname(process.execPath)}:${scratch.env.PATH}`;
    writeFileSync(scratch.path('.gitconfig'), '[user]\nname = B\nemail = b@example.com\n[gc]\nauto = 0\n');
    await paddock.openDetached(scratch, 0);
    const label = files ? `${files.toLocaleString('en')} files` : "Paddock's repository";
    const project = new Project(paddock, scratch, scratch.path('project'), label);
    if (files) await project.#generate(random, files);
    else await scratch.run('git', 'clone', '-q', '--no-local', '--single-branch', CHECKOUT, project.path);
    await project.sh('git checkout -q -B main');
    return project;
  }

  /** Runs a line in the main checkout, with its arguments from `$1`. */
  sh(line: string, ...args: string[]): Promise<string> {
    return this.scratch.run('sh', '-ec', `cd "$0"; ${line}`, this.path, ...args);
  }

  cli(...args: string[]): Promise<string> {
    return this.sh('exec "$@"', this.paddock.cli, ...args);
  }

  /** Commits and trusts these lines of `[worktrees]`. */
  async configure(...settings: string[]): Promise<void> {
    writeFileSync(join(this.path, 'paddock.toml'), `[worktrees]\n${settings.join('\n')}\n`);
    await this.sh('git add paddock.toml; git commit -q --allow-empty -m Settings');
    if (settings.length > 0) await this.cli('trust', '--yes');
  }

  async #generate(random: Random, files: number): Promise<void> {
    for (let index = 0; index < files; index++) {
      const number = Math.floor(index / FILES_PER_FOLDER);
      const folder = join(this.path, `package-${number % 40}`, `part-${number}`);
      if (index % FILES_PER_FOLDER === 0) mkdirSync(folder, { recursive: true });
      const lines = Array.from({ length: 5 + random.below(60) }, () => `export const v${random.below(2 ** 30)} = 1;\n`);
      writeFileSync(join(folder, `module-${index}.ts`), lines.join(''));
    }
    for (const name of ['package.json', 'package-lock.json', '.gitignore'])
      copyFileSync(join(CHECKOUT, name), join(this.path, name));
    await this.sh('git init -q; git add .; git commit -qm Start; git gc -q');
  }
}
