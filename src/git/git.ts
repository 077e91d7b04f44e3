import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { type FileHandle, open, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isTaskFile, TASK_FILES_REFUSAL } from '../platform/paths.ts';
import { processesEnded, signal } from '../platform/processes.ts';
import type { Environment } from '../platform/programs.ts';
import { SYSTEM } from '../platform/system.ts';
import { withTemporaryFolder } from '../platform/temporary.ts';
import { hasCode, PaddockError } from '../protocol/errors.ts';
import { runGit } from './helper/helper.ts';

// Looking must not take the lock that an agent's git needs, or start a command that the repository's config names.
const JUST_LOOKING = [
  '--no-optional-locks',
  '--literal-pathspecs',
  ...['core.fsmonitor=false', 'core.hooksPath=/dev/null', 'core.splitIndex=false', 'core.quotePath=false'].flatMap(
    (setting) => ['-c', setting],
  ),
];

/** Variables by which a parent git would choose the repository. */
const CHOOSES_REPOSITORY =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|NAMESPACE|.*OBJECT_DIRECTOR.*|.*_PATHSPECS|DIFF_OPTS)$/;

/** An agent's own git holds the index for moments at a time. */
export const LOCK_WAIT = { tries: 20, everyMs: 100 };

const SHOWN_OUTPUT = 4000;

/** This says nothing of the repository, so it must not pass for git's answer. */
const TOO_MANY_FILES = new PaddockError(
  'limit',
  'Git could not be started, since the server has as many files open as `ulimit -n` allows. Stop some panes, or raise that limit.',
);

export const lockHeld = (lock: string) =>
  new PaddockError(
    'refused',
    `Another git holds ${lock}, so nothing was changed. Try again, or if no git is running, delete that file.`,
  );

interface Options {
  input?: string | Uint8Array;
  /** Exit codes besides 0 that are an answer. */
  accept?: number[];
  timeoutMs?: number;
}

/** Arguments that mark a git as part of an operation, so that a later server can wait for it with `gitsEnded`. */
export const partOf = (operation: string): string[] => ['-c', `paddock.operation=${operation}`];

export const gitsEnded = (operation: string): Promise<void> => processesEnded(`paddock.operation=${operation}`);

/** The system's git, in one directory. */
export class Git {
  private constructor(
    readonly cwd: string,
    readonly env: Environment,
  ) {}

  static at(cwd: string, env = process.env as Environment): Git {
    const own = Object.entries(env).filter(([name]) => !CHOOSES_REPOSITORY.test(name));
    return new Git(cwd, { ...Object.fromEntries(own), LANGUAGE: 'en', GIT_TERMINAL_PROMPT: '0', GIT_EDITOR: 'true' });
  }

  in(cwd: string): Git {
    return new Git(cwd, this.env);
  }

  with(env: Environment): Git {
    return new Git(this.cwd, { ...this.env, ...env });
  }

  /** A command that changes no working copy, index or ref of the user's. Paths in it are literal. */
  async look(args: string[], options?: Options): Promise<Buffer> {
    return (await this.outcome(args, options)).output;
  }

  /** Like `look`, with the exit code. */
  async outcome(args: string[], { input, accept = [] }: Options = {}): Promise<{ code: number; output: Buffer }> {
    this.#assertOwn();
    const { cwd, env } = this;
    const { output, stderr, failure } = await runGit({ args: [...JUST_LOOKING, ...args], cwd, env, input });
    if (!failure || accept.includes(Number(failure.code))) return { code: Number(failure?.code ?? 0), output };
    throw this.#failure('git', Object.assign(new Error(), failure), stderr);
  }

  /** Like `look`, as text without its last line end. */
  async text(args: string[], options?: Options): Promise<string> {
    return `${await this.look(args, options)}`.replace(/\n$/, '');
  }

  /** Like `text`, but null if it fails, as it does outside a repository. */
  ask(...args: string[]): Promise<string | null> {
    return this.text(args).catch((error) => (error === TOO_MANY_FILES ? Promise.reject(error) : null));
  }

  /** Like `look`, for output that NULs divide. A path need not be UTF-8, so each field is its bytes as Latin-1. */
  async fields(args: string[], options?: Options): Promise<string[]> {
    return (await this.look(args, options)).toString('latin1').split('\0').slice(0, -1);
  }

  /** The id of a commit, or null if the name means none. */
  commit(name: string): Promise<string | null> {
    return this.ask('rev-parse', '-q', '--verify', '--end-of-options', `${name}^{commit}`);
  }

  /** Like `commit`, for several names that have no line end, at the cost of one. */
  async commits(names: string[]): Promise<(string | null)[]> {
    const input = names.map((name) => `${name}^{commit}\n`).join('');
    const lines = (await this.text(['cat-file', '--batch-check=%(objectname)'], { input })).split('\n');
    return names.map((_, index) => /^[0-9a-f]+$/.exec(lines[index] ?? '')?.[0] ?? null);
  }

  async isAncestor(older: string, newer: string): Promise<boolean> {
    return older === newer || (await this.ask('merge-base', '--is-ancestor', older, newer)) !== null;
  }

  /** A command that the user asked for, with their hooks. It waits a little for a locked index. */
  async run(args: string[], options: Options = {}): Promise<string> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.runProgram('git', args, options);
      } catch (error) {
        const lock = /^(?:fatal|error): Unable to create '(.*index\.lock)': File exists/m.exec(
          (error as Error).message,
        )?.[1];
        if (!lock) throw error;
        if (tries === LOCK_WAIT.tries) throw lockHeld(lock);
        await sleep(LOCK_WAIT.everyMs);
      }
    }
  }

  /** It reads and writes files and not pipes, so it finishes its work whole even if the server dies. */
  runProgram(program: string, args: string[], { input = '', timeoutMs }: Options = {}): Promise<string> {
    return withTemporaryFolder(async (folder) => {
      this.#assertOwn();
      const [given, printed] = [join(folder, 'input'), join(folder, 'output')];
      await writeFile(given, input);
      const files: [FileHandle, FileHandle] = [await open(given, 'r'), await open(printed, 'a')];
      try {
        const stdio = [files[0].fd, files[1].fd, files[1].fd];
        const child = spawn(program, args, { cwd: this.cwd, env: this.env, stdio, detached: SYSTEM.posix });
        const timer = timeoutMs && setTimeout(() => child.pid && signal(-child.pid, 'SIGKILL'), timeoutMs);
        child.on('exit', () => timer && clearTimeout(timer));
        const [code] = await once(child, 'exit').catch((error) => Promise.reject(this.#failure(program, error, '')));
        const output = await readFile(printed, 'utf8');
        if (code !== 0)
          throw this.#failure(
            program,
            new Error(code === null ? 'it was stopped, or took too long' : `exit code ${code}`),
            output,
          );
        return output.trim();
      } finally {
        await Promise.all(files.map((file) => file.close()));
      }
    });
  }

  #assertOwn(): void {
    if (existsSync(this.cwd) && isTaskFile(realpathSync.native(this.cwd)))
      throw new PaddockError('refused', TASK_FILES_REFUSAL);
  }

  #failure(program: string, error: Error, output: string): PaddockError {
    if (hasCode(error, 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER'))
      return new PaddockError('limit', 'That is over the limit of 256 MB of output from git.');
    if (hasCode(error, 'EMFILE', 'ENFILE')) return TOO_MANY_FILES;
    if (hasCode(error, 'ENOENT'))
      return new PaddockError(
        'refused',
        existsSync(this.cwd) ? `\`${program}\` is not installed, or not on your login PATH.` : `${this.cwd} is gone.`,
      );
    return new PaddockError('refused', `${program} failed:\n${output.trim().slice(-SHOWN_OUTPUT) || error.message}`);
  }
}

/** A field of `Git.fields` as text, and back. */
export const asText = (field: string): string => Buffer.from(field, 'latin1').toString();
export const asField = (text: string): string => Buffer.from(text).toString('latin1');

/** Input for a command that reads fields. */
export const joined = (fields: string[]): Buffer => Buffer.from(fields.map((field) => `${field}\0`).join(''), 'latin1');
