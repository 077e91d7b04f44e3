import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp, CornerDownLeft } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Pane } from '../../../protocol/pane.ts';
import { useHostSession, useOnline } from '../app/context.ts';
import type { Lookback } from '../pane/lookback.ts';

const ICON_KEYS = { Left: ArrowLeft, Down: ArrowDown, Up: ArrowUp, Right: ArrowRight, Enter: CornerDownLeft };

/** The commonest come first, and the bar scrolls to the rest. */
const CONTROL_LETTERS = [...'CDZLROABEFGHIJKMNPQSTUVWXY'];

/** The keys that a phone's keyboard lacks. Each borrows control for one write, so none sizes the pane. */
export function KeyBar({ pane, lookback }: { pane: Pane; lookback: Lookback }) {
  const hostSession = useHostSession();
  const [ctrl, setCtrl] = useState(false);
  const disabled = !useOnline() || pane.exitCode !== null;

  const key = (name: string, face: ReactNode, label = name) => (
    <button
      key={name}
      type="button"
      aria-label={label}
      disabled={disabled}
      onClick={() => {
        setCtrl(false);
        // These keys act on what the terminal shows, so over the conversation they only bring that back.
        const unseen = lookback.reading && !ctrl;
        lookback.close();
        if (unseen) return;
        hostSession.attempt(() => hostSession.client.api.panes.keys({ pane: pane.id, keys: [name] }));
      }}
    >
      {face}
    </button>
  );
  const ctrlKey = (
    <button type="button" aria-pressed={ctrl} disabled={disabled} onClick={() => setCtrl(!ctrl)}>
      Ctrl
    </button>
  );

  return (
    // A press leaves the focus where it is, or the phone would put its keyboard away.
    <div className="key-bar" role="toolbar" aria-label="Keys" onMouseDown={(event) => event.preventDefault()}>
      {ctrlKey}
      {ctrl
        ? CONTROL_LETTERS.map((letter) => key(`C-${letter}`, letter, `Ctrl+${letter}`))
        : [
            key('Esc', 'Esc'),
            key('Tab', 'Tab'),
            ...Object.entries(ICON_KEYS).map(([name, Icon]) => key(name, <Icon />)),
          ]}
    </div>
  );
}
