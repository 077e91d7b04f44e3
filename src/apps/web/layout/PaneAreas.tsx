import { memo, useEffect, useState } from 'react';
import type { State, Workspace } from '../../../protocol/state.ts';
import { useDevice, useHost, useHostList } from '../app/context.ts';
import { deferred } from '../app/deferred.tsx';
import { spareMoment } from '../app/idle.ts';
import { allPanesOf } from '../app/selectors.ts';
import { KEPT } from '../pane/retention.ts';
import { SinglePane } from '../phone/SinglePane.tsx';
import { WorkspaceSidePanel } from '../side-panel/index.tsx';

const Dock = deferred(async () => (await import('./Dock.tsx')).Dock);
export const preloadDock = Dock.preload;

/** The first workspaces, as far as pictures of their panes are kept. Every dock adds to the cost of each change of style. */
function worthPreparing({ workspaces, panes }: State): string[] {
  let room = KEPT.screens;
  return Object.keys(workspaces).filter((id) => {
    const fits = room > 0;
    room -= Math.max(1, allPanesOf(panes, id).length);
    return fits;
  });
}

/** While `covered`, by a view or a phone's inbox, no pane is shown. */
export function PaneAreas({ current, covered }: { current: Workspace; covered: boolean }) {
  const phone = useDevice(({ phone }) => phone);
  const workspaces = useHost(({ state }) => state.workspaces);
  const early = useHostList(({ state }) => worthPreparing(state));
  if (phone) return <SinglePane workspace={current} covered={covered} />;
  return Object.values(workspaces).map((workspace) => (
    <PaneArea
      key={workspace.id}
      workspace={workspace}
      covered={covered}
      current={workspace.id === current.id}
      early={early.includes(workspace.id)}
    />
  ));
}

interface PaneAreaProps {
  workspace: Workspace;
  current: boolean;
  covered: boolean;
  /** Whether its dock is laid out ahead of its first visit, in a spare moment. */
  early: boolean;
}

/** Once made, a dock is kept. */
const PaneArea = memo(({ workspace, current, covered, early }: PaneAreaProps) => {
  const inView = current && !covered;
  const [visited, setVisited] = useState(current);
  const [prepared, setPrepared] = useState(false);
  if (current && !visited) setVisited(true);
  useEffect(() => {
    if (early) void spareMoment().then(() => setPrepared(true));
  }, [early]);
  return (
    <div className="pane-area" inert={!inView}>
      {(visited || prepared) && <Dock workspace={workspace} current={current} inView={inView} />}
      {visited && <WorkspaceSidePanel workspace={workspace} inView={inView} />}
    </div>
  );
});
