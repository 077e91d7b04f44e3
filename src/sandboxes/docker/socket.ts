// Finds the engine that the user's `docker` command would talk to.

import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { homeIn } from '../../platform/paths.ts';
import type { Environment } from '../../platform/programs.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';

const USUAL_SOCKET = '/var/run/docker.sock';

function readJson<T>(path: string): T | undefined {
  try {
    return existsSync(path) ? JSON.parse(new TextDecoder().decode(readFileSync(path)).trim() || '{}') : undefined;
  } catch (error) {
    throw new PaddockError('refused', `Docker's ${path} cannot be read: ${messageOf(error)}`);
  }
}

/** Colima, OrbStack and Docker Desktop each make a context, and choose it. */
function chosenEngine(env: Environment): { address: string; source: string } | null {
  if (env.DOCKER_HOST) return { address: env.DOCKER_HOST, source: 'DOCKER_HOST' };
  const folder = env.DOCKER_CONFIG || join(homeIn(env), '.docker');
  const context =
    env.DOCKER_CONTEXT || readJson<{ currentContext?: string }>(join(folder, 'config.json'))?.currentContext;
  if (!context || context === 'default') return null;
  const file = join(folder, 'contexts/meta', createHash('sha256').update(context).digest('hex'), 'meta.json');
  const address = readJson<{ Endpoints?: { docker?: { Host?: string } } }>(file)?.Endpoints?.docker?.Host;
  if (address) return { address, source: `The engine of Docker's context "${context}"` };
  throw new PaddockError('refused', `Docker has no context "${context}". Choose one with \`docker context use\`.`);
}

export function engineSocket(env: Environment): string {
  const chosen = chosenEngine(env);
  if (chosen?.address.startsWith('unix://')) return chosen.address.slice('unix://'.length);
  if (chosen)
    throw new PaddockError(
      'refused',
      `${chosen.source} is ${chosen.address}. A sandbox mounts this machine's files, so it needs an engine on a unix:// socket.`,
    );
  const runtime = env.XDG_RUNTIME_DIR ?? '/run';
  const usual = [
    join(runtime, 'docker.sock'),
    USUAL_SOCKET,
    join(homeIn(env), '.docker/run/docker.sock'),
    join(runtime, 'podman/podman.sock'),
  ];
  return usual.find(existsSync) ?? USUAL_SOCKET;
}
