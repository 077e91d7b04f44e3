import { useState } from 'react';
import type { OfHost } from '../../../client/all-hosts.ts';
import type { Pane } from '../../../protocol/pane.ts';
import type { HostSession } from '../app/host-session.ts';
import { OnHost } from '../app/OnHost.tsx';
import { FramedPane } from '../pane/FramedPane.tsx';

export type Spreading = 'tile' | 'cascade';

/** Selected panes as full terminals, from any workspace, side by side or overlapping. No saved layout changes. */
export function Spread({ panes, how }: { panes: OfHost<Pane, HostSession>[]; how: Spreading }) {
  const [raised, setRaised] = useState<string[]>([]);
  const raise = (id: string) => setRaised((before) => [...before.filter((other) => other !== id), id]);
  return (
    <div
      className="spread"
      data-how={how}
      style={{ '--columns': Math.ceil(Math.sqrt(panes.length)), '--last': panes.length - 1 } as object}
    >
      {panes.map((pane, index) => (
        // biome-ignore lint/a11y/noStaticElementInteractions: it follows the focus of the controls in it.
        <div
          key={pane.key}
          style={{ '--index': index, zIndex: raised.indexOf(pane.key) + 1 } as object}
          onFocus={() => raise(pane.key)}
          onPointerDown={() => raise(pane.key)}
        >
          <OnHost hostSession={pane.source}>
            <FramedPane pane={pane} />
          </OnHost>
        </div>
      ))}
    </div>
  );
}
