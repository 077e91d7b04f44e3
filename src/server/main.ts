// The server's entry point. Only the keeper runs it: with the instance lock, and the ids of the panes that it holds.

import { dirname, join } from 'node:path';
import { enableGitHelper } from '../git/helper/helper.ts';
import { instancePaths } from '../platform/paths.ts';
import { keepTemporaryFoldersIn } from '../platform/temporary.ts';
import { compileEagerly } from '../platform/warm.ts';
import type { Link } from '../protocol/frames.ts';
import { createWeb } from './http/index.ts';
import { Lifecycle } from './lifecycle.ts';
import { relieveMemoryPressure } from './memory-pressure.ts';
import { guardNode } from './node-guard.ts';
import { createCallHandler } from './router.ts';
import { createServices } from './services/index.ts';
import { startServices } from './services/start.ts';
import { type Peer, Session } from './session.ts';
import { listenOnSocket } from './socket.ts';
import { guardState } from './state-guard.ts';
import { createUpkeep } from './upkeep.ts';

if (process.platform === 'darwin') (await import('../platform/darwin/bootstrap.ts')).leaveLoginSession();

const build = dirname(import.meta.filename);
const paths = instancePaths();
const abandoned = keepTemporaryFoldersIn(paths.temporary);
const services = createServices(paths, build, process.argv.slice(2));
const recovered = startServices(services, abandoned);
process.title = 'paddock-server';

const lifecycle = new Lifecycle(services, paths, build);
const web = createWeb(services, build, accept);
const upkeep = createUpkeep(services.settings, services.feed);
const checkNode = guardNode(services, paths, () => lifecycle.restart());
const host = {
  services,
  version: lifecycle.version,
  greeted() {
    upkeep();
    checkNode();
  },
  call: createCallHandler(services, lifecycle, web, recovered),
};

function accept(link: Link, peer: Peer): void {
  new Session(host, link, peer);
}

await listenOnSocket(paths.toolSocket, (link) => accept(link, { rights: 'pane' }));
await listenOnSocket(paths.socket, (link, pid) => accept(link, { rights: 'full', pid }));
lifecycle.takeOver();

// From here on a fault in one call or one pane is logged, and the rest carry on.
process.on('uncaughtException', (error) => console.error(new Date().toISOString(), error));
process.stderr.on('error', () => {});
process.on('SIGTERM', () => lifecycle.exit());
guardState(services, paths, build, () => lifecycle.exit());
compileEagerly();
enableGitHelper(join(build, 'git-helper.js'));
relieveMemoryPressure(services);
services.hosts.start();
// Not awaited: what these load waits for this module to end.
void web.local.resume();
void web.served.resume();
