// A sandbox whose files live elsewhere. Its words start a link, which stands in on this machine for the command there.

import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { enforcedBy, READ_LIMITS } from '../../platform/cgroups/limits.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import { REMOTE_KINDS, type RemoteKind } from '../../protocol/task.ts';
import type { Sandbox } from '../sandbox.ts';
import type { Site } from './engine.ts';
import { ENGINES } from './engines.ts';
import { type Description, MEMORY_MARK } from './link/description.ts';

const NEEDED = ['node', 'git', 'tar', 'script', 'stty'];

const CHECK_PROGRAMS = `for name in ${NEEDED.join(' ')}; do command -v $name >/dev/null || { echo "$name is missing" >&2; exit 1; }; done`;

interface Handle {
  site: Site;
  folder: string;
}

function remoteSandbox(kind: RemoteKind): Sandbox<Handle> {
  const load = ENGINES[kind];
  return {
    kind,
    isolated: true,
    sharesPrograms: false,
    remote: load,

    async make(box) {
      const { instance, name, folder, inside, cwd, terminal, workspace = null, reports = null, logs = null } = box;
      const engine = await load();
      const place = box.place ?? engine.locate(box.settings, box.hostEnv);
      const site = { place, instance, name, workspace, helper: !terminal };
      await engine.reach(site);
      const copies = box.mounts.filter(({ copied }) => copied).map(({ path, at = path }) => ({ from: path, to: at }));
      const description: Description = { kind, site, folder, inside, cwd, terminal, copies, reports, logs };
      const file = join(folder, 'link.json');
      writeFileSync(file, JSON.stringify(description));
      const link = [process.execPath, '--v8-pool-size=1', join(import.meta.dirname, 'box-link.js'), file];
      return { handle: { site, folder }, enter: link, env: {}, node: ['node'] };
    },

    start: async (box, { handle }) => (await load()).start(handle.site, box),

    async probe(box, { handle: { site } }) {
      const [engine, { printedOn }] = [await load(), await import('./socket.ts')];
      const running = await engine.exec(site, ['/bin/sh', '-c', `${CHECK_PROGRAMS}\n${READ_LIMITS}`]);
      const printed = await printedOn(running).catch((error) => {
        throw new PaddockError('refused', `The image must have sh, ${NEEDED.join(', ')}: ${messageOf(error)}`);
      });
      const network = await engine.isSealed?.(site, box);
      return { ...enforcedBy(printed, box.limits), ...(network !== undefined && { network }) };
    },

    killedForMemory: ({ folder }) => existsSync(join(folder, MEMORY_MARK)),
    remove: async ({ site }) => (await load()).remove(site),
  };
}

export const REMOTE_SANDBOXES = Object.fromEntries(REMOTE_KINDS.map((kind) => [kind, remoteSandbox(kind)])) as Record<
  RemoteKind,
  Sandbox<Handle>
>;
