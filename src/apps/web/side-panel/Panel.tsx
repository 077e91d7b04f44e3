import { useRef } from 'react';
import type { Workspace } from '../../../protocol/state.ts';
import { useHostSession } from '../app/context.ts';
import { deferred } from '../app/deferred.tsx';
import { useSource } from '../app/store.ts';
import { Browser } from './Browser.tsx';
import { Notes } from './Notes.tsx';
import { SidePanel } from './SidePanel.tsx';
import { sidePanelOf, type Tool } from './state.ts';

const Files = deferred(async () => (await import('../files/Files.tsx')).Files);

const TOOLS = { files: Files, browser: Browser, notes: Notes };

/** A tool that has been shown stays mounted, so that a page, an edit or a place in a file is still there. */
export function Panel({ workspace, inView }: { workspace: Workspace; inView: boolean }) {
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
            <Shown workspace={workspace} active={inView && tool === shown} />
          </div>
        );
      })}
    </SidePanel>
  );
}
