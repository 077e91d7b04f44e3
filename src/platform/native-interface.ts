import type { ChildProcess } from 'node:child_process';
import type { Paths } from './paths.ts';

/** What a read or a write gives once the other end has gone. */
export const CLOSED = -1;

export interface Mapping {
  address: number;
  bytes: Buffer;
  /** Takes a file's pages out of this process until they are next used. */
  release(): void;
  /** `bytes` must not be touched afterwards. */
  unmap(): void;
}

/** What every system can do, but each by calls of its own. */
export interface Native {
  /** The descriptor that holds the lock, or null if another process has it. */
  tryLock(path: string): number | null;
  makePrivate(folder: string): void;
  /** Starts the process that takes over the lock and starts servers. It exits with a failure if none can start. */
  startServers(paths: Paths, lock: number, env: NodeJS.ProcessEnv): ChildProcess;
  /** Maps a file, so that what is written there survives this process. With null, maps plain memory. */
  mapFile(fd: number | null, length: number): Mapping;
  /** Gives back the pages of a wasm memory that is no longer used, without waiting for it to be collected. */
  discard(memory: ArrayBuffer): void;
  /** Replaces whatever is at `path`, and gives the descriptor and the pid of each of this user's own connections. */
  listen(path: string, accept: (fd: number, pid: number) => void): Promise<void>;
}
