// What this server keeps of another host's state. That host is not trusted, so all of it is checked.

import type { LastKnown } from '../../protocol/host.ts';
import type { ServerMessage } from '../../protocol/messages.ts';
import { applyChanges, EMPTY_STATE } from '../../protocol/state.ts';
import { checkMessage, checkState } from '../../protocol/untrusted-state.ts';

const kept = ({ panes, workspaces, inbox }: LastKnown): LastKnown => ({ panes, workspaces, inbox });

/** From what was stored, if anything. Fields that an earlier version lacked get their defaults. */
export const recall = (stored: unknown): LastKnown => kept(checkState(stored));

export function learn(known: LastKnown, unchecked: ServerMessage): LastKnown {
  const message = checkMessage(unchecked);
  if (message.type === 'state') return kept(message.state);
  return message.type === 'changes' ? kept(applyChanges({ ...EMPTY_STATE, ...known }, message.changes)) : known;
}
