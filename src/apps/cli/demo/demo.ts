import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { join as joinWords } from 'shlex';
import { stringify } from 'smol-toml';
import { openInBrowser } from '../../../platform/browser.ts';
import { findProgram } from '../../../platform/programs.ts';
import { assertPosix } from '../../../platform/system.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import { connect, connectIfRunning } from '../connect.ts';
import { show, warn } from '../output.ts';
import { PACKAGE_ROOT } from '../package.ts';
import { endInstance } from '../server-actions.ts';
import { PROJECTS, SCENES } from './scenes.ts';

const AGENT = 'scripted';

function write(folder: string, files: Record<string, string>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** The user's own agents are hidden, and asked nothing: in this home they would be signed out. */
function configuration(): string {
  const real = Object.keys(JSON.parse(readFileSync(join(PACKAGE_ROOT, 'dist', 'agents.json'), 'utf8')));
  const command = joinWords([process.execPath, join(PACKAGE_ROOT, 'dist', 'demo-agent.js')]);
  const hidden = real.map((id) => [id, { visible: false, quota: false }]);
  return stringify({
    agent: AGENT,
    agents: {
      ...Object.fromEntries(hidden),
      [AGENT]: { extends: 'pi', name: 'Scripted demo', command, home: '~/.scripted' },
    },
  });
}

/** From here on this process, and the server that it starts, know only the throwaway home. */
function moveInto(home: string): void {
  const { PATH = '', LANG = 'C.UTF-8' } = process.env;
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, { PATH, LANG, HOME: home, SHELL: '/bin/sh', PADDOCK_HOME: join(home, 'paddock') });
  write(home, {
    '.gitconfig': '[user]\nname = Demo\nemail = demo@example.com\n',
    'paddock/config.toml': configuration(),
  });
  for (const [name, files] of Object.entries(PROJECTS)) {
    write(join(home, name), files);
    for (const args of [
      ['init', '-q', '-b', 'main'],
      ['add', '.'],
      ['commit', '-qm', 'Start'],
    ])
      execFileSync('git', args, { cwd: join(home, name) });
  }
}

export async function demo({ open, json, tui }: { open: boolean; json?: boolean; tui?: boolean }): Promise<void> {
  assertPosix('The demo');
  if (tui && !(process.stdin.isTTY && process.stdout.isTTY))
    throw new PaddockError('refused', '--tui needs a terminal.');
  if (!findProgram('git', process.env))
    throw new PaddockError('refused', 'The demo needs git, which is not on your PATH.');
  const [own, home] = [{ ...process.env }, realpathSync(mkdtempSync(join(tmpdir(), 'paddock-demo-')))];
  const over = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });
  try {
    moveInto(home);
    const { api } = await connect();
    for (const { name, project, branch, prompt } of SCENES)
      await api.panes.create({
        name,
        agent: AGENT,
        prompt,
        cwd: join(home, project),
        worktree: branch ? { branch } : undefined,
      });
    if (tui) {
      process.chdir(join(home, SCENES[0].project));
      await (await import('../tui/open.ts')).openTui({});
      return;
    }
    const { url } = await api.web.link({ path: join(home, SCENES[0].project) });
    const { PADDOCK_HOME: instance } = process.env;
    show({ url, instance }, { json }, () => url);
    const failure = open && openInBrowser(url, { env: own });
    if (failure) warn(`${failure} Open the link yourself.`);
    warn(`Every agent here is a script. Commands reach it with PADDOCK_HOME=${instance}. Ctrl-C removes it all.`);
    // Waiting for a signal does not keep a process alive.
    const alive = setInterval(() => {}, 2 ** 30);
    await over.finally(() => clearInterval(alive));
  } finally {
    const connection = process.env.HOME === home && (await connectIfRunning());
    if (connection) await endInstance(connection);
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}
