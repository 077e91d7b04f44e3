import { useEffect, useRef } from 'react';
import type { Workspace } from '../../protocol/state.ts';
import { usePanes, useUi, useWorkbench } from '../app/context.ts';
import { NoPanes } from '../pane/Launch.tsx';
import { PaneActions } from '../pane/PaneActions.tsx';
import { PaneLabel } from '../pane/PaneLabel.tsx';
import { PaneView } from '../pane/PaneView.tsx';
import { needsYou } from '../pane/status.ts';
import { roomIn } from '../xterm/room.ts';

/** The pane's heading above the screen and the control bar below it are each this many pixels high. */
const BAR_HEIGHT = 44;

/** A phone shows one pane at a time, and leaves the saved layout alone. */
export function SinglePane({ workspace }: { workspace: Workspace }) {
  const workbench = useWorkbench();
  const element = useRef<HTMLDivElement>(null);
  const panes = usePanes(workspace.id);
  const active = useUi(({ activePanes }) => activePanes[workspace.id]);
  const covered = useUi(({ sidebarOpen }) => sidebarOpen);
  const pane = panes.find(({ id }) => id === active) ?? panes.find(needsYou) ?? panes[0];

  useEffect(() => workbench.setActivePane(workspace.id, pane?.id), [workbench, workspace.id, pane?.id]);

  useEffect(() => {
    workbench.stage = {
      add(create) {
        const { clientWidth: width, clientHeight: height } = element.current as HTMLElement;
        return create(roomIn({ width, height: height - 2 * BAR_HEIGHT }));
      },
    };
  }, [workbench]);

  return (
    <div ref={element} className="single-pane" style={{ '--bar-height': `${BAR_HEIGHT}px` } as object}>
      {pane ? (
        <>
          <div className="single-pane-heading">
            <PaneLabel pane={pane} withTitle />
            <PaneActions pane={pane} />
          </div>
          {!covered && <PaneView key={pane.id} pane={pane} />}
        </>
      ) : (
        <NoPanes />
      )}
    </div>
  );
}
