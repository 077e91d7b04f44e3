// A state folder that is deleted takes the socket, the lock and this server's own code with it, and would leave the panes
// running where nobody could reach them. So the server makes the folder again from what it holds, and hands over.

import { existsSync, mkdirSync, rmSync, watch } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { reportsFolder } from '../agents/listening/hooks.ts';
import { installBuild, sourceOf } from '../platform/builds.ts';
import type { Paths } from '../platform/paths.ts';
import type { Services } from './services/index.ts';

/** Whatever deletes the folder gets this long to finish. Much longer, and the next command would start an empty server. */
const DELETION = { looks: 50, everyMs: 10 };

const RETRY_MS = 2000;

const NOTICE = 'deleted-state';

function rebuild({ terminals, panes, store }: Services, paths: Paths, source: string): void {
  installBuild(source, paths.builds);
  const lost = `${paths.state} was deleted, and has been made again. Every running pane is here, but quiet ones may have lost their history, and pinned copies are gone. \`paddock uninstall\` is the way to remove it.`;
  if (!existsSync(paths.database)) {
    store.value<string>(NOTICE).putOrRetry(lost);
    rmSync(`${paths.database}-wal`, { force: true });
    store.copyTo(paths.database);
  }
  for (const { exchangeFolder, screen } of panes.all) {
    mkdirSync(reportsFolder(exchangeFolder), { recursive: true, mode: 0o700 });
    screen.saveAfresh();
  }
  terminals.takeOver();
}

/** `exit` ends this server, after which the keeper starts the next. */
export function guardState(services: Services, paths: Paths, build: string, exit: () => void): void {
  const { terminals, panes, store, feed } = services;
  const source = sourceOf(build);
  const stored = store.value<string>(NOTICE);
  const notice = stored.get();
  if (notice) {
    feed.notify(NOTICE, notice);
    stored.putOrRetry(null);
  }

  const watcher = watch(paths.lock, async () => {
    if (terminals.holdsLock) return;
    watcher.close();
    for (let look = 0; look < DELETION.looks && existsSync(paths.state); look++) await sleep(DELETION.everyMs);
    for (; panes.all.some(({ running }) => running); await sleep(RETRY_MS)) {
      try {
        mkdirSync(paths.state, { recursive: true, mode: 0o700 });
        if (!terminals.holdsLock && !terminals.lockAgain()) continue;
        rebuild(services, paths, source);
        return exit();
      } catch {
        // As when the package has gone too. The panes run on, and it may be installed again.
      }
    }
    terminals.end();
    exit();
  }).on('error', () => {});
}
