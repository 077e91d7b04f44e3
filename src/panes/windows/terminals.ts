import { EventEmitter } from 'node:events';
import { writeSync } from 'node:fs';
import { join } from 'node:path';
import { invocationOf } from '../../platform/windows/command-line.ts';
import { ConPty } from '../../platform/windows/conpty.ts';
import { SAYS } from '../../platform/windows/supervise.ts';
import { prepareEnding } from '../ending.ts';
import { DEFAULT_SIZE } from '../record.ts';
import type { OpenTerminals, Start } from '../terminals.ts';
import { planned } from './plan.ts';
import { StreamTerminal } from './stream-terminal.ts';

function open() {
  const console = new ConPty(DEFAULT_SIZE);
  const start = (wanted: Start) => {
    const env = planned(wanted);
    prepareEnding(wanted.endingFile);
    const wrapper = invocationOf([process.execPath, join(import.meta.dirname, 'pane-wrapper.js')], env);
    const { pid, exited } = console.start(wrapper, wanted.program.cwd, env);
    const events = Object.assign(new EventEmitter(), { pid });
    const allRead = new Promise((resolve) => console.output.on('close', resolve));
    void Promise.all([exited, allRead]).then(([code]) => events.emit('exit', code, null));
    return events;
  };
  return { pty: new StreamTerminal(console), start };
}

/** A console cannot be handed to another server, so there is no keeper, and nothing to inherit. */
export const openTerminals: OpenTerminals = () => ({
  open,
  keeperPid: null,
  // It cannot be deleted while the supervisor has it open.
  holdsLock: true,
  lockAgain: () => true,
  inherited: () => new Map(),
  drop: () => {},
  takeOver: () => writeSync(1, SAYS.serving),
  end: () => writeSync(1, SAYS.retire),
});
