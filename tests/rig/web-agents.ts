// Stand-ins for agents, for tests of the page that need states and requests but no model.

import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { untilEntered } from './stand-in.ts';

/** Prints what a test writes to the pipe in its folder, and what it is sent, which it also records there. */
const PUPPET = `#!/bin/sh
stty raw -echo opost
[ -n "$PUPPET" ] || { echo "arguments: $*" | tail -c 200; exec cat; }
printf '\\033[?2004h'
cat "$PUPPET/pipe" &
exec tee -a "$PUPPET/input"
`;

export const report = (fields) => `\x1b]7501;${fields}\x07`;

/** Puts a stand-in for each of `commands` on the instance's login PATH. */
export function installStandIns(paddock, commands = ['claude']) {
  writeFileSync(join(paddock.home, '.profile'), `PATH=${paddock.bin}:/usr/bin:/bin`);
  for (const command of commands) writeFileSync(join(paddock.bin, command), PUPPET, { mode: 0o755 });
}

/** An idle stand-in for Claude Code, whose requests are answered by keys: `1` allows, and Escape denies. */
export async function standIn(paddock, client, name, launch = {}) {
  installStandIns(paddock);
  const folder = mkdtempSync(join(paddock.root, 'puppet-'));
  const [pipe, input] = [join(folder, 'pipe'), join(folder, 'input')];
  execFileSync('mkfifo', [pipe]);
  const env = { ...paddock.env, PUPPET: folder };
  const pane = await client.api.panes.create({ cwd: paddock.project, agent: 'claude', name, env, ...launch });
  const writer = await open(pipe, 'w');
  onTestFinished(() => writer.close());

  const now = () => client.getSnapshot().state.panes[pane.id];
  const print = (text) => writer.writeFile(text);
  const received = () => (existsSync(input) ? readFileSync(input, 'utf8') : '');
  const become = async (state, { kind = '', message = '' } = {}) => {
    if (state === 'working') await untilEntered(received);
    const text = message && `:msg=${Buffer.from(message).toString('base64')}`;
    const dialog = state === 'blocked' ? `\n${message}\n` : '';
    await print(dialog + report(`state=${state}${kind && `:kind=${kind}`}:app=claude-code${text}`));
    await expect
      .poll(() => now().stateSince !== null && now().state)
      .toBeOneOf(state === 'error' ? ['failed'] : state === 'done' ? ['done', 'idle'] : [state]);
  };
  await become('idle');
  return {
    ...pane,
    now,
    print,
    become,
    received,
    async ask(command) {
      await become('working');
      await become('blocked', { kind: 'permission', message: `approve Bash: ${command}` });
    },
    async finish(state = 'done', message = '') {
      await become('working');
      await become(state, { message });
    },
  };
}
