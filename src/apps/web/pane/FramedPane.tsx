import type { ReactNode } from 'react';
import type { Pane } from '../../../protocol/pane.ts';
import { useDevice } from '../app/context.ts';
import { PaneActions } from './PaneActions.tsx';
import { PaneLabel } from './PaneLabel.tsx';
import { PaneView } from './PaneView.tsx';

/** A pane outside the dock, under a heading of its own. `children` are more buttons for the heading. */
export function FramedPane({ pane, children }: { pane: Pane; children?: ReactNode }) {
  // A phone's header names the host.
  const phone = useDevice(({ phone }) => phone);
  return (
    <div className="framed-pane">
      <div className="pane-heading">
        <PaneLabel pane={pane} withHost={!phone} withTitle />
        {children}
        <PaneActions pane={pane} />
      </div>
      <PaneView key={pane.id} pane={pane} />
    </div>
  );
}
