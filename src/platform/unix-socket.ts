import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';

/** Not taken from `system.ts`, which would be one more file for every command to load. */
export const OVER_NAMED_PIPES = process.platform === 'win32';

/** The shortest limit on a socket's address among the systems that Paddock runs on. */
const MAX_ADDRESS_BYTES = 103;

/** On Windows the file at `path` holds the pid of a server and the name of its pipe. */
function pipeNamedIn(path: string): string {
  const [pid = '', name = ''] = readFileSync(path, 'utf8').split(' ');
  try {
    // A file that a power cut left names a pipe that any user could make.
    if (name && process.kill(Number(pid), 0)) return name;
  } catch {
    // It is gone, or is another user's.
  }
  throw Object.assign(new Error(`No server listens at ${path}.`), { code: 'ECONNREFUSED' });
}

/** Runs `use`, which must bind or connect before it returns, with an address for `path` that is short enough. */
export function withSocketAddress<T>(path: string, use: (address: string) => T): T {
  if (OVER_NAMED_PIPES) return use(pipeNamedIn(path));
  if (Buffer.byteLength(path) <= MAX_ADDRESS_BYTES) return use(path);
  const previous = process.cwd();
  process.chdir(dirname(path));
  try {
    return use(basename(path));
  } finally {
    process.chdir(previous);
  }
}
