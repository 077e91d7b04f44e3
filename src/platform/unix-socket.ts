import { basename, dirname } from 'node:path';

/** The shortest limit on a socket's address among the systems that Paddock runs on. */
const MAX_ADDRESS_BYTES = 103;

/** Runs `use`, which must bind or connect before it returns, with an address for `path` that is short enough. */
export function withSocketAddress<T>(path: string, use: (address: string) => T): T {
  if (Buffer.byteLength(path) <= MAX_ADDRESS_BYTES) return use(path);
  const previous = process.cwd();
  process.chdir(dirname(path));
  try {
    return use(basename(path));
  } finally {
    process.chdir(previous);
  }
}
