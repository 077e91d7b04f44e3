import { Control } from '../../client/control.ts';
import { briefLabel } from '../../client/names.ts';
import type { HostClient } from '../../client/other-hosts.ts';
import { hasCode, messageOf } from '../../protocol/errors.ts';
import type { ViewEvent } from '../../protocol/messages.ts';
import { Display } from './display.ts';
import type { Keymap } from './keymap.ts';
import type { Notices } from './notices.ts';
import type { OuterTerminal } from './outer-terminal.ts';

/** What shows a host's panes, and types into them. */
export interface HostSession extends HostClient {
  display: Display;
  control: Control;
}

interface Owner {
  readonly notices: Notices;
  readonly keys: Keymap;
  /** Whether control goes with the selection, and is not asked for by the user. */
  readonly controlsSelection: boolean;
  changed(): void;
}

/** `drawNow` is for a change of modes, which the next key must find made. */
export function openSession(
  { host, client }: HostClient,
  terminal: OuterTerminal,
  owner: Owner,
  drawNow: () => void,
): HostSession {
  const { notices } = owner;
  const display = new Display(client, terminal, (event: ViewEvent) => {
    if (event.type === 'modes') drawNow();
    else if (event.type === 'clipboard') terminal.copy(event.text);
    else if (event.type === 'bell') terminal.write('\x07');
    else if (event.type === 'input-refused') notices.fail(event.message);
  });
  const control = new Control(client, {
    get waits() {
      return owner.controlsSelection;
    },
    get idle() {
      return owner.controlsSelection;
    },
    changed: () => owner.changed(),
    refused(error) {
      if (!hasCode(error, 'control-held')) notices.fail(messageOf(error));
      else if (!owner.controlsSelection)
        notices.fail(`${messageOf(error)}\n${owner.keys.label('take-control')} takes control.`);
    },
    taken: (pane, by) =>
      notices.fail(
        `Control of ${briefLabel(pane)} was taken by ${by}.\n${owner.keys.label('control')} asks for it again.`,
      ),
  });
  return { host, client, display, control };
}
