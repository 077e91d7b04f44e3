import { useState } from 'react';
import type { Workspace } from '../../protocol/state.ts';
import { useDevice, useHost } from '../app/context.ts';
import { Beside } from '../beside/index.tsx';
import { Dock } from './Dock.tsx';
import { SinglePane } from './SinglePane.tsx';

export function Stages({ current }: { current: Workspace }) {
  const phone = useDevice(({ phone }) => phone);
  return <div className="stages">{phone ? <SinglePane workspace={current} /> : <Docks current={current} />}</div>;
}

/** A workspace's dock is made when it is first shown, and then kept. */
function Docks({ current }: { current: Workspace }) {
  const workspaces = useHost(({ state }) => state.workspaces);
  const [visited, setVisited] = useState([current.id]);
  if (!visited.includes(current.id)) setVisited([...visited, current.id]);
  return visited.map(
    (id) =>
      workspaces[id] && (
        <div key={id} className="stage" inert={id !== current.id}>
          <Dock workspace={workspaces[id]} inView={id === current.id} />
          <Beside workspace={workspaces[id]} inView={id === current.id} />
        </div>
      ),
  );
}
