// `brew upgrade` and `nvm uninstall` delete the Node that the server runs on, which sandboxes, MCP and the next server need
// too. So the server moves to the Node that the user has now.

import { spawnSync } from 'node:child_process';
import { existsSync, watch } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { replaceMissingNode } from '../platform/builds.ts';
import { isSupportedNode, OLDEST_NODE } from '../platform/node-version.ts';
import type { Paths } from '../platform/paths.ts';
import { type Environment, findProgram } from '../platform/programs.ts';
import type { Services } from './services/index.ts';

const RETRY_MS = 10_000;
const ASK_MS = 5000;

const MISSING = `The Node that the server runs on, ${process.execPath}, has been removed, and your login PATH has no Node ${OLDEST_NODE} or later. Panes run on, but sandboxes and agents' tools cannot start. Install one, or run \`paddock server restart\`.`;

/** What is on PATH may be a version manager's shim, so it is asked for its own path. */
function nodeIn(env: Environment): string | null {
  const program = findProgram('node', env);
  if (!program) return null;
  const ask = ['-p', 'process.versions.node + "\\n" + process.execPath'];
  const [version = '', path] = `${spawnSync(program, ask, { env, timeout: ASK_MS }).stdout}`.split('\n');
  return path && isSupportedNode(version) ? path : null;
}

/** Gives the check, for a Node whose folder is moved, of which no event tells. `restart` ends this server. */
export function guardNode({ login, feed }: Services, paths: Paths, restart: () => void): () => void {
  let moving = false;
  async function move(): Promise<void> {
    for (; !existsSync(process.execPath); await sleep(RETRY_MS)) {
      const node = nodeIn(await login.ask());
      if (node) {
        replaceMissingNode(paths.builds, node);
        return restart();
      }
      feed.report('server-node', MISSING);
    }
    feed.report('server-node', null);
    moving = false;
  }
  function check(): void {
    if (moving || existsSync(process.execPath)) return;
    moving = true;
    void move();
  }
  try {
    watch(process.execPath, check).on('error', () => {});
  } catch {
    // With no watch to be had, the next client's arrival finds it out.
  }
  return check;
}
