import type { Pane } from '../../../protocol/pane.ts';
import { device } from '../app/device.ts';
import type { HostSession } from '../app/host-session.ts';
import { HeldInput } from './held-input.ts';
import { typing } from './typing.ts';

/** Moves the keyboard to a pane that `start` makes. Keys typed from now on are meant for it, and for no other. */
export async function enterOnceStarted(hostSession: HostSession, start: () => Promise<Pane>): Promise<void> {
  (document.activeElement as HTMLElement | null)?.blur();
  // On a phone that would bring up its keyboard.
  const held = device.getSnapshot().phone ? undefined : new HeldInput();
  const pane = await start().catch((error) => {
    if (held?.discard()) typing.break();
    throw error;
  });
  // A launch can take seconds. If the user has gone elsewhere meanwhile, their keys must not follow it here.
  const inView = hostSession.appWindow.current === hostSession && hostSession.workspace?.id === pane.workspace;
  if (!inView || !(held ? held.focused : document.activeElement === document.body)) {
    if (held?.discard()) hostSession.ui.update({ notice: 'What you typed while the pane started was not sent.' });
    return;
  }
  hostSession.reveal(pane);
  const session = hostSession.sessions.of(pane.id);
  if (held) held.passTo(session.input);
  else void session.requestControl();
}
