// The entry point of the thread that reads logs.

import { setPriority } from 'node:os';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { SYSTEM } from '../../../platform/system.ts';
import type { IndexStatus } from '../../../protocol/conversation.ts';
import { type ErrorCode, messageOf, PaddockError } from '../../../protocol/errors.ts';
import { discardIndex, isCorruption } from './database.ts';
import { Index, type IndexPaths } from './index.ts';

/** The thread sets `hasEnded` to 1, for a server that is exiting and can take no more messages. */
export type IndexSetup = { paths: IndexPaths; hasEnded: Int32Array };
export type ToIndex = { id: number; method: keyof Index; input: unknown };
export type FromIndex =
  | { status: IndexStatus }
  | { id: number; output: unknown }
  | { id: number; code: ErrorCode; message: string }
  /** The thread is ending. With `discarded`, another would start with a new index. */
  | { failure: string; discarded: boolean };

const port = parentPort as MessagePort;
const { paths, hasEnded } = workerData as IndexSetup;
const send = (message: FromIndex) => port.postMessage(message);

/** What is in memory may no longer agree with the file, so nothing more is done with either. */
function fail(error: unknown): never {
  const discarded = isCorruption(error);
  if (discarded) discardIndex(paths.index);
  send({ failure: messageOf(error), discarded });
  process.exit(1);
}

process.on('exit', () => {
  Atomics.store(hasEnded, 0, 1);
  Atomics.notify(hasEnded, 0);
});

// It also answers queries, which at the very lowest priority would wait for seconds behind busy agents.
if (SYSTEM.threadsHavePriorities) setPriority(10);
const index = new Index(paths, (status) => send({ status }), fail);

port.on('message', (message: ToIndex | 'end') => {
  if (message === 'end') process.exit(0);
  const { id, method, input } = message;
  index[method](input as never).then(
    (output) => send({ id, output }),
    (error) => send({ id, code: error instanceof PaddockError ? error.code : 'refused', message: messageOf(error) }),
  );
});
