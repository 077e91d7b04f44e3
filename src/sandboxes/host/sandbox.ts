import { type Cgroup, createCgroup, killedForMemory, removeCgroup } from '../../platform/cgroups/create.ts';
import { enforcedBy, READ_LIMITS } from '../../platform/cgroups/limits.ts';
import { printedBy } from '../run.ts';
import type { Sandbox } from '../sandbox.ts';
import { managerVariables } from '../toolchains.ts';

/** No isolation: only the limits. */
export const host: Sandbox<Cgroup> = {
  kind: 'host',
  isolated: false,
  sharesPrograms: true,

  async make({ name, cwd, limits, hostEnv }) {
    const handle = await createCgroup(name, limits, hostEnv);
    const enter = [...handle.enter, '/bin/sh', '-c', 'cd "$0" && exec "$@"', cwd];
    return { handle, enter, env: { ...managerVariables(hostEnv), PATH: hostEnv.PATH ?? '' }, node: [process.execPath] };
  },

  probe: async ({ limits }, { enter, env }) =>
    enforcedBy(await printedBy([...enter, '/bin/sh', '-c', READ_LIMITS], env), limits),
  killedForMemory,
  remove: removeCgroup,
};
