import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';

/** It prints what is added to its `say` file, and adds what it is sent to its `heard` file. */
const SCRIPT = `#!/bin/sh
stty raw -echo
printf '\\033[?2004hready\\r\\n'
: >> "$PADDOCK_PANE.say"
tail -s 0.02 -n +1 -f "$PADDOCK_PANE.say" &
[ -e deaf ] && exec cat >> "$PADDOCK_PANE.heard"
tee -a "$PADDOCK_PANE.heard"
`;

const RULE = '─'.repeat(20);

/** An empty prompt box as Claude Code draws it, with the cursor inside. */
const BOX = `\r\n${RULE}\r\n\r\n${RULE}\x1b[A\r❯ `;

/** A turn starts at the Enter that follows a paste, and not before. */
export const untilEntered = (input) => expect.poll(() => input().endsWith('\x1b[201~')).toBe(false);

/** As a hook would. `name` is the adapter, the event and a number, with dots between. */
export function leaveReport(instance, pane, name, payload) {
  const reports = join(instance.state, 'panes', pane.id, 'reports');
  writeFileSync(join(reports, 'draft~'), JSON.stringify(payload));
  renameSync(join(reports, 'draft~'), join(reports, name));
}

/** A scripted stand-in for an agent's CLI, for what a real one cannot be made to do on cue. One that `echoes` shows its input. */
export async function startStandIn(
  instance,
  { agent = 'claude', app = 'claude-code', options = [], echoes = true, drawsBox = false } = {},
) {
  if (!existsSync(join(instance.bin, agent))) writeFileSync(join(instance.bin, agent), SCRIPT, { mode: 0o755 });
  if (!echoes) writeFileSync(join(instance.project, 'deaf'), '');
  const pane = await instance.json('new', '--agent', agent, ...options);
  await instance.waitForText(pane, 'ready');
  const file = (ending) => join(pane.cwd, `${pane.id}.${ending}`);
  const say = (text) => writeFileSync(file('say'), text, { flag: 'a' });
  const heard = () => (existsSync(file('heard')) ? readFileSync(file('heard'), 'utf8') : '');
  let hooks = 0;
  return {
    ...pane,
    say,
    /** So that it does not say everything again when it is restored. */
    forget: () => writeFileSync(file('say'), ''),
    hook: (event, payload) => leaveReport(instance, pane, `${agent}.${event}.${++hooks}`, payload),
    heard,
    /** Sends a program status report, and returns once the server has a state from it. */
    async report(state, { kind = '', message = '', becomes = state } = {}) {
      if (state === 'working') await untilEntered(heard);
      const mark = `<${Math.random().toString(36).slice(2, 8)}>`;
      const shown = state === 'blocked' ? message : '';
      say(
        `\x1b]7501;state=${state}:app=${app}:kind=${kind}:msg=${Buffer.from(message).toString('base64')}\x07\r\n${shown}${mark}${drawsBox ? BOX : ''}`,
      );
      await instance.waitForText(pane, mark);
      return instance.waitForState(pane, becomes);
    },
  };
}
