import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInstance } from './instance.ts';

const SETTINGS = [
  'user.name=Test',
  'user.email=test@example.com',
  'protocol.file.allow=always',
  'safe.directory=*',
].flatMap((setting) => ['-c', setting]);

export const git = (cwd, ...args) =>
  execFileSync('git', [...SETTINGS, ...args], {
    cwd,
    encoding: 'utf8',
    env: { PATH: process.env.PATH },
    stdio: 'pipe',
  });

export function write(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

export const contentOf = (...path) => readFileSync(join(...path), 'utf8');

export function commit(folder, files, message = `Change ${Object.keys(files)}`) {
  write(folder, files);
  git(folder, '--literal-pathspecs', 'add', '--', ...Object.keys(files));
  git(folder, 'commit', '-q', '--allow-empty', '-m', message);
}

/** Makes a folder a repository, on `main`, with one commit. */
export function initRepository(folder, files = {}) {
  git(folder, 'init', '-q', '-b', 'main');
  commit(folder, files, 'Start');
}

/** The numbers from 1, a line each, but for `changes`, which are by line number. */
export const numbered = (count, changes = {}) =>
  Array.from({ length: count }, (_, index) => `${changes[index + 1] ?? index + 1}\n`).join('');

/** All that a user could lose in a checkout. */
export const stateOf = (folder) =>
  [['status', '--porcelain=v2', '--branch', '--ignored', '-uall'], ['diff'], ['diff', '--cached'], ['stash', 'list']]
    .map((args) => git(folder, ...args))
    .join('');

/** An instance whose project is a repository, and whose user has a git identity. With null `files` it has no commits. */
export function createRepository(files = {}, options = {}) {
  const instance = createInstance(options);
  write(instance.home, { '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n' });
  if (files) initRepository(instance.project, files);
  else git(instance.project, 'init', '-q', '-b', 'main');
  return Object.assign(instance, {
    /** Makes a checkout as a user would, and gives its path. */
    async isolate(branch, ...flags) {
      return (await instance.json('new', '--worktree', branch, ...flags, '--', 'true')).cwd;
    },
  });
}
