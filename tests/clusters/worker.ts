// The Worker as it is shipped, on Miniflare, with a Docker daemon of its own.

import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { join as shellWords } from 'shlex';
import stripComments from 'strip-json-comments';
import { dockerNeeds, startDocker } from '../rig/docker.ts';
import { REMOTE_PROGRAMS } from './image.ts';
import { startLine } from './line.ts';
import { CLOUDFLARE, isInstalled } from './programs.ts';

export const workerNeeds = [
  ...dockerNeeds,
  ...(isInstalled(CLOUDFLARE) ? [] : ['Miniflare (tests/clusters/install.ts)']),
];

/** Cloudflare's tools need a later Node than Paddock does. */
export const TOOLS_NODE = join(CLOUDFLARE.folder, `node_modules/node-linux-${process.arch}/bin/node`);

export const shippedWorker = () => join(process.env.PADDOCK_TEST_PACKAGE, 'dist/server/deploy/cloudflare');

export async function startWorker({ programs = {} } = {}) {
  const daemon = await startDocker({ bridged: true });
  const { folder } = daemon;
  daemon.makeImage('test/sandbox:1', { ...REMOTE_PROGRAMS, ...programs });
  daemon.makeImage(
    'test/egress:1',
    { '/bin/node': process.execPath, '/egress.mjs': join(import.meta.dirname, 'egress-stand-in.mjs') },
    ['ENTRYPOINT ["/bin/node", "/egress.mjs"]'],
  );
  const secret = randomBytes(32).toString('hex');
  const shipped = (name) => readFileSync(join(shippedWorker(), name), 'utf8');
  const config = JSON.parse(stripComments(shipped('wrangler.jsonc')));
  writeFileSync(join(folder, 'secret'), `${secret}\n`);
  writeFileSync(
    join(folder, 'worker.json'),
    JSON.stringify({ tools: CLOUDFLARE.folder, script: shipped(config.main), secret, config }),
  );
  daemon.startBeside(
    shellWords([
      'env',
      `HOME=${folder}`,
      `TMPDIR=${folder}`,
      TOOLS_NODE,
      join(import.meta.dirname, 'miniflare.mjs'),
      folder,
    ]),
  );
  for (let tries = 0; !existsSync(join(folder, 'worker.sock')); await sleep(100))
    if (++tries === 600) throw new Error('Miniflare did not start.');
  const line = await startLine(join(folder, 'worker.sock'));
  return {
    line,
    docker: daemon.docker,
    url: `http://127.0.0.1:${line.port}`,
    secretFile: join(folder, 'secret'),
    async stop() {
      line.close();
      await daemon.stop();
    },
  };
}
