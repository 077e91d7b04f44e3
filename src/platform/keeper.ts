// The keeper is a shell process that holds the instance lock and a copy of every pty master, so that panes outlive
// the server. It waits on a pipe. A line there retires it. End of file means that the server died, and it starts
// another, handing on its descriptors, and is retired in the same way once that server has a keeper of its own.
//
// A successor writes the line itself, and holds the pipe open until then. So however the server dies during a
// handover, exactly one keeper starts the next.

import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { NODE_FLAGS } from './builds.ts';
import { NO_BUILD_STARTED } from './log.ts';
import type { Paths } from './paths.ts';
import { scriptShell } from './programs.ts';
import { afterHandingOn, duplicate } from './syscalls.ts';

/** Where the keeper and the server find what they inherit. Pty masters follow, in the order of their pane ids. */
export const INHERITED = { lock: 3, predecessor: 4, firstMaster: 5 };

const SCRIPT = `
trap '' HUP PIPE
{ echo retire >&4; } 2>/dev/null
exec 4>&-
read -r _ && exit 0
pause=1
while :; do
  for build in next good; do
    [ -e "builds/$build" ] || continue
    node=builds/$build/node
    [ -e "$node" ] || node=node
    [ -n "$("$node" ${NODE_FLAGS.join(' ')} "builds/$build/main.js" $1 4>&1 >&2 &)" ] && exit 0
  done
  [ -n "$1" ] && [ -e lock ] || exit 1
  echo '${NO_BUILD_STARTED}' >&2
  sleep $pause
  [ $pause -ge 4 ] || pause=$((pause * 2))
done`;

export interface KeeperSpec {
  lock: number;
  /** Pty masters by pane id. */
  masters: ReadonlyMap<string, number>;
  /** The reading end of its pipe. Without one, it starts a server at once. */
  pipe?: number;
  /** The writing end of the pipe of the keeper that it replaces. */
  predecessor?: number;
  env: NodeJS.ProcessEnv;
}

export function spawnKeeper(paths: Paths, { lock, masters, pipe, predecessor, env }: KeeperSpec): ChildProcess {
  const log = openSync(paths.log, 'a', 0o600);
  const given = [pipe, undefined, log, lock, predecessor, ...masters.values()];
  const opened = [log];
  // With `posix_spawn`, libuv mixes up descriptors whose numbers are among the slots that it fills.
  const aboveSlots = (fd: number) => {
    if (fd >= given.length) return fd;
    const copy = duplicate(fd, given.length);
    opened.push(copy);
    return copy;
  };
  try {
    const keeper = spawn(scriptShell(), ['-c', SCRIPT, 'paddock-keeper', [...masters.keys()].join(' ')], {
      cwd: paths.state,
      env,
      detached: true,
      stdio: given.map((fd) => (fd === undefined ? 'ignore' : aboveSlots(fd))),
    });
    keeper.unref();
    return keeper;
  } finally {
    for (const fd of opened) closeSync(fd);
    afterHandingOn(masters.values());
  }
}
