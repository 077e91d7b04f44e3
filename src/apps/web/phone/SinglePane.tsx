import { useEffect, useRef } from 'react';
import type { Workspace } from '../../../protocol/state.ts';
import { usePanes, useUi, useWorkbench } from '../app/context.ts';
import { FramedPane } from '../pane/FramedPane.tsx';
import { NoPanes } from '../pane/Launch.tsx';
import { FOOTER_HEIGHT, roomIn } from '../xterm/room.ts';

/** The pane's heading, the control bar, the key bar and the prompt box are each this many pixels high. */
const BAR_HEIGHT = 44;

/** A phone shows one pane at a time, and leaves the saved layout alone. */
export function SinglePane({ workspace, covered }: { workspace: Workspace; covered: boolean }) {
  const workbench = useWorkbench();
  const element = useRef<HTMLDivElement>(null);
  const panes = usePanes(workspace.id);
  const active = useUi(({ activePanes }) => activePanes[workspace.id]);
  const pane = panes.find(({ id }) => id === active) ?? panes.find(({ state }) => state === 'blocked') ?? panes[0];

  useEffect(() => workbench.setActivePane(workspace.id, pane?.id), [workbench, workspace.id, pane?.id]);

  useEffect(() => {
    workbench.stage = {
      add(create) {
        const { clientWidth: width, clientHeight: height } = element.current as HTMLElement;
        return create(roomIn({ width, height: height - 4 * BAR_HEIGHT - FOOTER_HEIGHT }));
      },
    };
  }, [workbench]);

  return (
    <div ref={element} className="stage" inert={covered} style={{ '--bar-height': `${BAR_HEIGHT}px` } as object}>
      {!covered && (pane ? <FramedPane pane={pane} /> : <NoPanes />)}
    </div>
  );
}
