import { useEffect, useRef } from 'react';
import type { Workspace } from '../../../protocol/state.ts';
import { useHostSession, usePanes, useUi } from '../app/context.ts';
import { FramedPane } from '../pane/FramedPane.tsx';
import { NoPanes } from '../pane/Launch.tsx';
import { FOOTER_HEIGHT, roomIn } from '../xterm/room.ts';

/** The pane's heading, the control bar, the key bar and the prompt box are each this many pixels high. */
const BAR_HEIGHT = 44;

/** A phone shows one pane at a time, and leaves the saved layout alone. */
export function SinglePane({ workspace, covered }: { workspace: Workspace; covered: boolean }) {
  const hostSession = useHostSession();
  const element = useRef<HTMLDivElement>(null);
  const panes = usePanes(workspace.id);
  const active = useUi(({ activePanes }) => activePanes[workspace.id]);
  const pane = panes.find(({ id }) => id === active) ?? panes.find(({ state }) => state === 'blocked') ?? panes[0];

  useEffect(() => hostSession.setActivePane(workspace.id, pane?.id), [hostSession, workspace.id, pane?.id]);

  useEffect(() => {
    hostSession.paneArea = {
      add(create) {
        const { clientWidth: width, clientHeight: height } = element.current as HTMLElement;
        return create(roomIn({ width, height: height - 4 * BAR_HEIGHT - FOOTER_HEIGHT }));
      },
    };
  }, [hostSession]);

  return (
    <div ref={element} className="pane-area" inert={covered} style={{ '--bar-height': `${BAR_HEIGHT}px` } as object}>
      {!covered && (pane ? <FramedPane pane={pane} /> : <NoPanes />)}
    </div>
  );
}
