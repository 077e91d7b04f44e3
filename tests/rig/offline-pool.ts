// A Vitest pool that runs each file through `offline.sh`, so that those files can share one run with all the others.

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { PoolRunnerInitializer } from 'vitest/node';

export const offlinePool: PoolRunnerInitializer = {
  name: 'offline',
  createPoolWorker({ distPath, execArgv, env }) {
    const child = fork(join(distPath, 'workers', 'forks.js'), {
      execPath: join(import.meta.dirname, 'offline.sh'),
      execArgv: [process.execPath, ...execArgv],
      env,
      serialization: 'advanced',
    });
    const exited = once(child, 'exit');
    return {
      name: 'offline',
      cacheFs: true,
      on: (event, listener) => child.on(event, listener),
      off: (event, listener) => child.off(event, listener),
      send: (message) => child.send(message),
      deserialize: (message) => message,
      start: async () => {},
      async stop() {
        child.kill('SIGKILL');
        await exited;
      },
    };
  },
};
