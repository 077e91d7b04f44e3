import { memo, useEffect, useState } from 'react';
import type { Workspace } from '../../protocol/state.ts';
import { useDevice, useHost } from '../app/context.ts';
import { deferred } from '../app/deferred.tsx';
import { spareMoment } from '../app/idle.ts';
import { Beside } from '../beside/index.tsx';
import { SinglePane } from '../phone/SinglePane.tsx';

const Dock = deferred(async () => (await import('./Dock.tsx')).Dock);
export const preloadDock = Dock.preload;

/** While `covered`, by a view or a phone's inbox, no pane is shown. */
export function Stages({ current, covered }: { current: Workspace; covered: boolean }) {
  const phone = useDevice(({ phone }) => phone);
  const workspaces = useHost(({ state }) => state.workspaces);
  if (phone) return <SinglePane workspace={current} covered={covered} />;
  return Object.values(workspaces).map((workspace) => (
    <Stage key={workspace.id} workspace={workspace} current={workspace.id === current.id} covered={covered} />
  ));
}

/** A dock is laid out ahead of its first visit, in a spare moment, and then kept. */
const Stage = memo(({ workspace, current, covered }: { workspace: Workspace; current: boolean; covered: boolean }) => {
  const inView = current && !covered;
  const [visited, setVisited] = useState(current);
  const [prepared, setPrepared] = useState(false);
  if (current && !visited) setVisited(true);
  useEffect(() => void spareMoment().then(() => setPrepared(true)), []);
  return (
    <div className="stage" inert={!inView}>
      {(visited || prepared) && <Dock workspace={workspace} current={current} inView={inView} />}
      {visited && <Beside workspace={workspace} inView={inView} />}
    </div>
  );
});
