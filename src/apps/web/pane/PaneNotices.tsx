import { ClipboardCopy, Eye, Keyboard, KeyboardOff, Link, SquareTerminal, X } from 'lucide-react';
import type { Pane } from '../../../protocol/pane.ts';
import { useDevice, useHost, useOnline } from '../app/context.ts';
import { useSource } from '../app/store.ts';
import { PANE_COMMANDS } from '../commands/pane-commands.ts';
import { shortcutLabel } from '../commands/shortcuts.ts';
import { PausedNotice } from '../groups/PausedNotice.tsx';
import { RestoreNotice } from '../restore/index.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import type { PaneSession } from './session.ts';

interface Props {
  pane: Pane;
  session: PaneSession;
}

function useControl({ pane, session }: Props) {
  const online = useOnline();
  const held = useHost(() => session.hasControl);
  return { held, otherHolder: online && !held ? pane.control?.label : undefined };
}

function TakeControl({ session, take }: { session: PaneSession; take: boolean }) {
  return (
    <button type="button" className="button" data-changes onClick={() => session.takeControl({ take })}>
      Take control
    </button>
  );
}

export function PaneNotices({ pane, session }: Props) {
  const phone = useDevice(({ phone }) => phone);
  const { hint, uncopied, tapped } = useSource(session.state, (state) => state);
  const { otherHolder } = useControl({ pane, session });
  const raw = useSource(session.lookback, ({ showing }) => showing === 'scrollback');
  return (
    <>
      {pane.restorable && <RestoreNotice pane={pane} />}
      {pane.paused && pane.exitCode === null && <PausedNotice pane={pane} />}
      {raw && (
        <div className="chip">
          <SquareTerminal />
          <span>Raw scrollback</span>
          <button type="button" className="button" onClick={() => session.lookback.toggle()}>
            Conversation
            <kbd>{shortcutLabel(PANE_COMMANDS.conversation.key)}</kbd>
          </button>
        </div>
      )}
      {otherHolder && !phone && pane.exitCode === null && (
        <div className="chip unhurried">
          <Eye />
          <span>Held by {otherHolder}</span>
          <TakeControl session={session} take />
        </div>
      )}
      {uncopied !== null && (
        <div className="chip" role="status">
          <ClipboardCopy />
          <span>The browser needs a click to copy.</span>
          <button type="button" className="button" onClick={() => session.copy(uncopied)}>
            Copy
          </button>
          <IconButton icon={X} label="Dismiss" onClick={() => session.state.update({ uncopied: null })} />
        </div>
      )}
      {tapped && (
        <div className="chip" role="status">
          <Link />
          <span>{tapped.address}</span>
          <button type="button" className="button" onClick={() => session.openTapped()}>
            Open
          </button>
        </div>
      )}
      {hint && (
        <div className="chip" role="status">
          <KeyboardOff data-tone="attention" />
          <span>{hint}</span>
        </div>
      )}
    </>
  );
}

/** On a phone, looking never takes control: this does. */
export function ControlBar({ pane, session }: Props) {
  const { held, otherHolder } = useControl({ pane, session });
  const online = useOnline();
  return (
    <div className="control-bar">
      {held ? <Keyboard /> : <Eye />}
      <span className="truncate">
        {held ? 'You have control' : otherHolder ? `Held by ${otherHolder}` : 'Observing'}
      </span>
      {held && (
        <button type="button" className="button" onClick={() => session.leave()}>
          Release
        </button>
      )}
      {!held && online && pane.exitCode === null && <TakeControl session={session} take={otherHolder !== undefined} />}
    </div>
  );
}
