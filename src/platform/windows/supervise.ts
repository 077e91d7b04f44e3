// What is left of the keeper on Windows, where no pane can be handed on. The supervisor holds the instance lock, and
// starts a server whenever there is none. It also gives the server a hidden console, without which every git would
// open a window.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { buildAt, NODE_FLAGS } from '../builds.ts';
import { NO_BUILD_STARTED } from '../log.ts';
import type { Paths } from '../paths.ts';

/** What a server prints for its supervisor. */
export const SAYS = { serving: 'serving\n', retire: 'retire\n' };

type SupervisorPaths = Pick<Paths, 'builds' | 'log'>;

/** Runs a build until it exits. Gives what it printed. */
async function run({ builds, log }: SupervisorPaths, build: string): Promise<string> {
  const main = join(buildAt(builds, build), 'main.js');
  if (!existsSync(main)) return '';
  const server = spawn(process.execPath, [...NODE_FLAGS, main], {
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  let said = '';
  server.stdout.on('data', (text) => {
    said += text;
  });
  server.stderr.on('data', (text) => appendFileSync(log, text));
  await once(server, 'close');
  return said;
}

/** Resolves to an exit code, once a server has been stopped for good or none can start. */
export async function supervise(places: SupervisorPaths): Promise<number> {
  for (;;) {
    const said = (await run(places, 'next')) || (await run(places, 'good'));
    if (said.includes(SAYS.retire)) return 0;
    if (said.includes(SAYS.serving)) continue;
    appendFileSync(places.log, `${NO_BUILD_STARTED}\n`);
    return 1;
  }
}
