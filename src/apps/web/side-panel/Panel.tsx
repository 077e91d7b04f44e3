import { lazy, Suspense, useRef } from 'react';
import type { Workspace } from '../../../protocol/state.ts';
import { useHostSession } from '../app/context.ts';
import { useSource } from '../app/store.ts';
import { Browser } from './Browser.tsx';
import { Notes } from './Notes.tsx';
import { SidePanel } from './SidePanel.tsx';
import { sidePanelOf, type Tool } from './state.ts';

const TOOLS = { files: lazy(() => import('../files/Files.tsx')), browser: Browser, notes: Notes };

/** A tool that has been shown stays mounted, so that a page, an edit or a place in a file is still there. */
export default function Panel({ workspace, inView }: { workspace: Workspace; inView: boolean }) {
  const store = sidePanelOf(useHostSession().client, workspace.id);
  const shown = useSource(store, ({ tool }) => tool);
  const mounted = useRef(new Set<Tool>()).current;
  if (shown) mounted.add(shown);

  return (
    <SidePanel store={store} label={`Side panel of ${workspace.name}`} hidden={!shown}>
      {[...mounted].map((tool) => {
        const Shown = TOOLS[tool];
        return (
          <div key={tool} className="side-panel-layer" inert={tool !== shown}>
            <Suspense>
              <Shown workspace={workspace} active={inView && tool === shown} />
            </Suspense>
          </div>
        );
      })}
    </SidePanel>
  );
}
