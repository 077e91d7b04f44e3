import { PictureInPicture2, SquareTerminal } from 'lucide-react';
import { useEffect } from 'react';
import { briefLabel } from '../../../client/names.ts';
import { ownerName } from '../../../protocol/assistant.ts';
import { FramedPane } from '../pane/FramedPane.tsx';
import { HideSidePanel, WorkspaceSidePanel } from '../side-panel/index.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { useHost, useHostSession, useOnline, usePane } from './context.ts';

export function Popout({ id }: { id: string }) {
  const hostSession = useHostSession();
  const pane = usePane(id);
  const online = useOnline();
  const { workspace, assistant } = pane ?? {};
  const name = pane ? briefLabel(pane) : 'Closed';
  const owner = useHost(({ state }) => pane && ownerName(state, pane));
  const project = useHost(({ state }) => (workspace ? state.workspaces[workspace] : undefined));

  useEffect(() => {
    document.title = [name, owner, 'Paddock'].filter(Boolean).join(' · ');
  }, [name, owner]);
  useEffect(() => {
    if (workspace) hostSession.ui.update({ workspace, activePanes: { [workspace]: id }, revealing: id });
    else if (assistant) hostSession.ui.update({ assistant, revealing: id });
    else if (online) window.close();
  }, [hostSession, workspace, assistant, id, online]);

  return (
    <main className="main">
      <h1 className="unseen">{name}</h1>
      {pane ? (
        <div className="popout">
          <FramedPane pane={pane}>
            {project && <HideSidePanel workspace={project} />}
            <button type="button" className="button quiet" onClick={() => window.close()}>
              <PictureInPicture2 />
              Merge back
            </button>
          </FramedPane>
          {project && <WorkspaceSidePanel workspace={project} inView />}
        </div>
      ) : (
        online && (
          <EmptyState icon={SquareTerminal} title="This pane has been closed">
            <p>You can close this window.</p>
          </EmptyState>
        )
      )}
    </main>
  );
}
