import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { testUnless } from '../programs.ts';
import { ccusage } from './ccusage.ts';
import { clis } from './clis/index.ts';
import { compileCache, isInstalled, launchers } from './installation.ts';
import { startModel } from './model.ts';

const NAMESPACE = 'a network with loopback alone (tests/rig/offline.sh)';

const isOffline = () =>
  Object.values(networkInterfaces())
    .flat()
    .every((address) => address.internal);

/** Vitest's `test`, for tests that run the named CLIs. */
export function agentTest(...ids) {
  const missing = ids
    .filter((id) => ![...clis, ccusage].some((cli) => cli.id === id && isInstalled(cli)))
    .map((id) => `${id} (tests/rig/agents/install.ts)`);
  return testUnless(isOffline() ? missing : [...missing, NAMESPACE]);
}

/** Starts the mock model and configures every installed CLI in `home` to use it and to trust `project`. They call it by `origin`, if that is given. */
export async function startAgentWorld({ home, project }, { origin = '' } = {}) {
  if (!isOffline()) throw new Error(`Agent CLIs run only in ${NAMESPACE}`);
  const model = await startModel();
  const env = { HOME: home, PATH: `${launchers}:/usr/bin:/bin`, LANG: 'C.UTF-8', NODE_COMPILE_CACHE: compileCache };
  const flags = {};
  for (const cli of clis.filter(isInstalled)) {
    const setup = cli.setup({
      url: `${origin || model.url}/${cli.id}`,
      key: 'sk-made-up',
      project: realpathSync(project),
    });
    for (const [path, content] of Object.entries(setup.files)) {
      mkdirSync(dirname(join(home, path)), { recursive: true });
      writeFileSync(join(home, path), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
    }
    Object.assign(env, setup.env);
    flags[cli.id] = setup.flags ?? [];
  }
  return { env, model, flags, close: model.close };
}
