import { useLocal } from '../app/context.ts';
import { Inbox } from '../inbox/Inbox.tsx';
import { WorkspaceList } from '../sidebar/Sidebar.tsx';

/** What a phone opens on: the inbox, and under it every pane. */
export function Home() {
  const empty = useLocal(({ state }) => Object.keys({ ...state.workspaces, ...state.hosts }).length === 0);
  return (
    <div className="home">
      <Inbox />
      <nav className="navigation" aria-label="Workspaces">
        <WorkspaceList />
        {empty && <p className="inbox-empty">No workspace is open. The menu above opens one.</p>}
      </nav>
    </div>
  );
}
